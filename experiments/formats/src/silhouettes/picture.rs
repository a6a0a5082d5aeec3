//! A picture as it was read from its file.

use image::RgbaImage;
use parlor_tangram::{Picture, Point, Shape, Silhouette, SilhouetteError};

#[derive(Debug)]
pub struct Page {
    /// From 1.
    pub number: usize,
    pub content: Content,
}

#[derive(Debug)]
pub enum Content {
    Image {
        pixels: RgbaImage,
        /// In the picture's own units, which are points for a PDF.
        pixel_size: f64,
    },
    Svg(Svg),
}

#[derive(Debug)]
pub struct Svg {
    pub text: String,
    pub shapes: Vec<Shape>,
    /// The corners of what a viewer shows, if that is fixed.
    pub canvas: Option<[Point; 2]>,
    pub ground: [u8; 3],
    /// About where its text elements are.
    pub captions: Vec<[Point; 2]>,
}

impl Content {
    pub fn picture(&self) -> Result<Picture<'_>, SilhouetteError> {
        match self {
            Self::Image { pixels, pixel_size } => {
                Ok(Picture::from_rgba(pixels.width() as usize, pixels)?
                    .with_pixel_size(*pixel_size))
            }
            Self::Svg(svg) => {
                let picture = Picture::from_shapes(&svg.shapes, svg.canvas, svg.ground)?;
                Ok(picture.with_captions(svg.captions.iter().copied()))
            }
        }
    }

    /// All that is filled, as one silhouette.
    pub(super) fn silhouette(self) -> Result<Silhouette, SilhouetteError> {
        match self {
            Self::Image { pixels, .. } => Silhouette::from_rgba(pixels.width() as usize, &pixels),
            Self::Svg(svg) => {
                let filled = svg.shapes.into_iter().filter(|it| !it.is_stroke);
                Silhouette::from_fills(&Vec::from_iter(filled.map(|it| it.fill)))
            }
        }
    }
}
