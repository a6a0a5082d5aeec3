//! `parlor._core`, the compiled part of the Python package. It is private to that package.
#![cfg(feature = "python")]

mod bots;
mod drawing;
mod error;
mod game;
mod jobs;
mod outcome;
mod policy;
mod vector;
mod worker;

#[pyo3::pymodule]
mod _core {
    use std::ffi::OsString;

    use image::codecs::png::PngEncoder;
    use image::{ExtendedColorType, ImageEncoder};
    use parlor_jobs::Error;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::drawing::{Drawing, Pattern};
    use crate::error::raise;
    #[pymodule_export]
    use crate::game::{Episode, Game};
    #[pymodule_export]
    use crate::jobs::run;
    #[pymodule_export]
    use crate::outcome::Outcome;
    #[pymodule_export]
    use crate::policy::{Policy, Situations};
    #[pymodule_export]
    use crate::vector::Episodes;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `parlor` command, and returns its exit status.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| parlor::main(&arguments))
    }

    /// A PNG file of these RGBA pixels.
    #[pyfunction]
    fn png(py: Python, pixels: &[u8], width: u32, height: u32) -> PyResult<Vec<u8>> {
        if pixels.len() as u128 != 4 * u128::from(width) * u128::from(height) {
            return Err(raise(Error::request("the pixels do not fill the image")));
        }
        let mut file = Vec::new();
        let encoder = PngEncoder::new(&mut file);
        let written =
            py.detach(|| encoder.write_image(pixels, width, height, ExtendedColorType::Rgba8));
        written.map_err(|it| raise(Error::request(it)))?;
        Ok(file)
    }
}
