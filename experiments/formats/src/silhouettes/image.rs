//! PNG and JPEG files as pixels.

use std::io::Cursor;

use image::codecs::png::PngDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageError, ImageFormat, RgbImage, RgbaImage};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

/// A photograph's worth, and under 1 GB to decode and trace at any colour depth.
const MAX_PIXELS: u64 = 50_000_000;

/// Whether the bytes are a PNG or JPEG. Other kinds of image are an error.
pub(super) fn is_image(bytes: &[u8]) -> Result<bool, String> {
    match image::guess_format(bytes) {
        Ok(ImageFormat::Png | ImageFormat::Jpeg) => Ok(true),
        // Some signatures are only two letters, which a table may well start with.
        Ok(other) if bytes.iter().take(32).any(|&byte| byte == 0) => Err(format!(
            "the file is a {} image; save it as PNG or JPEG",
            format!("{other:?}").to_uppercase()
        )),
        _ => Ok(false),
    }
}

/// The image the way up that a viewer shows it.
pub(super) fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    let (mut image, orientation) = match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) => jpeg(bytes)?,
        _ => png(bytes)?,
    };
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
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

fn png(bytes: &[u8]) -> Result<(DynamicImage, Orientation), String> {
    let damaged = |error: ImageError| damaged(&error.to_string());
    let mut decoder =
        PngDecoder::with_limits(Cursor::new(bytes), Default::default()).map_err(damaged)?;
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
