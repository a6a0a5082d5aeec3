//! The pages of a PDF, drawn as a viewer draws them.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning};
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::RgbaImage;

use super::Content;

/// Pixels to a point. It is 180 to an inch, so a leg of 5 mm has 35 pixels.
const USUAL_SCALE: f32 = 2.5;
/// A very small or very large page is drawn with about this many pixels.
const PIXELS: [f32; 2] = [5e5, 2e7];
/// Viewers look this far into a file for its first line, and for its last.
const MARK_REACH: usize = 1024;

fn has(bytes: &[u8], mark: &[u8]) -> bool {
    bytes.windows(mark.len()).any(|it| it == mark)
}

pub(super) fn is_pdf(bytes: &[u8]) -> bool {
    let start = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    start.trim_ascii_start().starts_with(b"%PDF-")
}

#[derive(Clone)]
pub struct Document(Arc<Pdf>);

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a PDF of {} pages", self.len())
    }
}

impl Document {
    pub(super) fn new(bytes: Vec<u8>) -> Result<Self, &'static str> {
        // Without this, the pages that are left would be read as if they were all.
        if !has(&bytes[bytes.len().saturating_sub(MARK_REACH)..], b"%%EOF") {
            return Err("the PDF is cut short: it has no end mark");
        }
        match Pdf::new(bytes) {
            Ok(pdf) => Ok(Self(Arc::new(pdf))),
            Err(LoadPdfError::Decryption(_)) => {
                Err("the PDF needs a password; save it without one")
            }
            Err(LoadPdfError::Invalid) => Err("the PDF is damaged"),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.0.pages().len()
    }

    pub(super) fn render(&self, index: usize) -> Result<Content, &'static str> {
        let page = &self.0.pages()[index];
        let (width, height) = page.render_dimensions();
        let [least, most] = PIXELS.map(|count| (count / (width * height)).sqrt());
        let scale = USUAL_SCALE
            .max(least)
            .min(most)
            .min(16_000.0 / width.max(height));
        if !scale.is_normal() || width.min(height) * scale < 1.0 {
            return Err("the page has no area");
        }
        let has_lost_image = Arc::new(AtomicBool::new(false));
        let flag = has_lost_image.clone();
        let interpreting = InterpreterSettings {
            warning_sink: Arc::new(move |warning| {
                flag.fetch_or(
                    matches!(warning, InterpreterWarning::ImageDecodeFailure),
                    Relaxed,
                );
            }),
            ..Default::default()
        };
        // Enlarged pixels would give a scan's edges steps.
        let rendering = RenderSettings {
            force_image_interpolation: true,
            ..Default::default()
        };
        let size = PixmapSettings {
            x_scale: scale,
            y_scale: scale,
            bg_color: WHITE,
        };
        let draw = || hayro::render(page, &RenderCache::new(), &interpreting, &rendering, &size);
        let drawn = catch_unwind(AssertUnwindSafe(draw)).or(Err("the page cannot be drawn"))?;
        if has_lost_image.load(Relaxed) {
            return Err("an image on the page cannot be decoded");
        }
        let bytes = drawn.data_as_u8_slice().to_vec();
        let pixels = RgbaImage::from_raw(drawn.width().into(), drawn.height().into(), bytes);
        Ok(Content::Image {
            pixels: pixels.ok_or("the page cannot be drawn")?,
            pixel_size: f64::from(scale).recip(),
        })
    }
}
