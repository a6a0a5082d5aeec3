//! Image files as pixels.

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{
    AnimationDecoder, DynamicImage, GrayImage, ImageDecoder, ImageError, ImageFormat, ImageReader,
    RgbImage, RgbaImage,
};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

/// A photograph's worth, and under 1 GB to decode and trace at any colour depth.
const MAX_PIXELS: u64 = 50_000_000;

/// Whether the bytes are an image. One of a kind that is not read is an error.
pub(super) fn is_image(bytes: &[u8]) -> Result<bool, String> {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, Tiff, WebP};
    // Some signatures are only two letters, which a table may well start with.
    let is_binary = bytes.iter().take(32).any(|&byte| byte == 0);
    let refusal = |kind: &str| {
        Err(format!(
            "{kind} images are not read; save it as PNG or JPEG"
        ))
    };
    match image::guess_format(bytes) {
        Ok(Png | Jpeg | Gif | WebP | Tiff) => Ok(true),
        Ok(Bmp) => Ok(is_binary),
        Ok(other) if is_binary => refusal(&format!("{other:?}").to_uppercase()),
        _ if bytes.get(4..10) == Some(b"ftyphe") => refusal("HEIC"),
        _ => Ok(false),
    }
}

/// The image the way up that a viewer shows it.
pub(super) fn decode(bytes: &[u8], note: &dyn Fn(&str)) -> Result<RgbaImage, String> {
    let (mut image, orientation) = match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) => jpeg(bytes)?,
        _ => any_other(bytes)?,
    };
    if is_animated(bytes) == Some(true) {
        note("only the first frame of the animation is read");
    }
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

fn is_animated(bytes: &[u8]) -> Option<bool> {
    let file = Cursor::new(bytes);
    Some(match image::guess_format(bytes).ok()? {
        ImageFormat::Png => PngDecoder::new(file).ok()?.is_apng().ok()?,
        ImageFormat::WebP => WebPDecoder::new(file).ok()?.has_animation(),
        ImageFormat::Gif => GifDecoder::new(file).ok()?.into_frames().nth(1)?.is_ok(),
        _ => false,
    })
}

#[derive(Debug)]
pub struct TiffPage {
    pub index: usize,
    /// Where its directory is in the file.
    offset: u32,
}

/// Up to `limit` pages, if the bytes are a TIFF.
pub(super) fn tiff_pages(bytes: &[u8], limit: usize) -> Result<Option<Vec<TiffPage>>, String> {
    if !bytes.starts_with(b"II*\0") && !bytes.starts_with(b"MM\0*") {
        return Ok(None);
    }
    let damaged = |error: tiff::TiffError| damaged(&error.to_string());
    let mut decoder = tiff::decoder::Decoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut pages = Vec::new();
    for index in 0..limit {
        let offset = decoder.ifd_pointer().map_or(0, |it| it.0 as u32);
        pages.push(TiffPage { index, offset });
        if !decoder.more_images() {
            break;
        }
        decoder.next_image().map_err(damaged)?;
    }
    Ok(Some(pages))
}

impl TiffPage {
    /// The file with its header pointing at this page, since `image` decodes only the first.
    pub(super) fn first_in(&self, file: &[u8]) -> Vec<u8> {
        let offset = match file[0] {
            b'I' => self.offset.to_le_bytes(),
            _ => self.offset.to_be_bytes(),
        };
        [&file[..4], &offset, &file[8..]].concat()
    }
}

fn check_size((width, height): (u32, u32)) -> Result<(), String> {
    let size = || format!("the image has {width} by {height} pixels");
    match u64::from(width) * u64::from(height) {
        ..=MAX_PIXELS => Ok(()),
        _ => Err(size() + ", and the limit is 50 million in all"),
    }
}

fn damaged(cause: &str) -> String {
    format!(
        "the image cannot be decoded, and may be cut short: {}",
        cause.trim()
    )
}

fn any_other(bytes: &[u8]) -> Result<(DynamicImage, Orientation), String> {
    let damaged = |error: ImageError| damaged(&error.to_string());
    let format = image::guess_format(bytes).map_err(damaged)?;
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    check_size(decoder.dimensions())?;
    let orientation = decoder.orientation().map_err(damaged)?;
    Ok((
        DynamicImage::from_decoder(decoder).map_err(damaged)?,
        orientation,
    ))
}

/// In strict mode, since otherwise whatever is cut off or damaged is filled in with grey.
fn jpeg(bytes: &[u8]) -> Result<(DynamicImage, Orientation), String> {
    let options = DecoderOptions::default().set_strict_mode(true);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    let failed = |error: DecodeErrors| damaged(&error.to_string());
    decoder.decode_headers().map_err(failed)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let size = (width as u32, height as u32);
    check_size(size)?;
    let image = match decoder.decode().map_err(failed)? {
        grey if grey.len() == width * height => {
            GrayImage::from_raw(size.0, size.1, grey).map(Into::into)
        }
        colour => RgbImage::from_raw(size.0, size.1, colour).map(Into::into),
    };
    let orientation = decoder
        .exif()
        .and_then(|exif| Orientation::from_exif_chunk(exif));
    let image = image.ok_or_else(|| damaged("it has too few pixels"))?;
    Ok((image, orientation.unwrap_or(Orientation::NoTransforms)))
}
