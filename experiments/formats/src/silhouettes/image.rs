//! PNG and JPEG files as pixels.

use std::io::Cursor;

use image::{
    DynamicImage, GrayImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbImage,
    RgbaImage,
};
use zune_jpeg::JpegDecoder;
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

/// The `image` crate would fill in grey for whatever is cut off or damaged.
fn strict_jpeg(bytes: &[u8], width: u32, height: u32) -> Result<DynamicImage, String> {
    let options = DecoderOptions::default().set_strict_mode(true);
    let options = options
        .set_max_width(width as usize)
        .set_max_height(height as usize);
    let pixels = JpegDecoder::new_with_options(ZCursor::new(bytes), options).decode();
    let damaged = |cause: &str| format!("the image is damaged or cut short: {}", cause.trim());
    let pixels = pixels.map_err(|error| damaged(&error.to_string()))?;
    let image = match pixels.len() == width as usize * height as usize {
        true => GrayImage::from_raw(width, height, pixels).map(Into::into),
        false => RgbImage::from_raw(width, height, pixels).map(Into::into),
    };
    image.ok_or_else(|| damaged("it has too few pixels"))
}

/// The image the way up that a viewer shows it.
pub(super) fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    let damaged =
        |error: ImageError| format!("the image cannot be decoded: {}", error.to_string().trim());
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    let mut decoder = (reader
        .map_err(ImageError::from)
        .and_then(ImageReader::into_decoder))
    .map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(format!(
            "the image has {width} by {height} pixels, and the limit is 50 million in all"
        ));
    }
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) => strict_jpeg(bytes, width, height)?,
        _ => DynamicImage::from_decoder(decoder).map_err(damaged)?,
    };
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}
