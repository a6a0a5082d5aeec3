//! A scene as pixels, and what a camera or a scanner does to them.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbImage};
use parlor_tangram::Point;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::scene::{Layer, Ring, Scene, bounds, disc, length, sides, turned};

/// Rows of samples in a row of pixels.
const SAMPLES: usize = 4;

/// What a round pen covers, as rings that all run one way.
fn pen_strokes(rings: &[Ring], width: f64) -> Vec<Ring> {
    let strokes = |(from, to): (Point, Point)| {
        let across = Point::new(from.y - to.y, to.x - from.x) * (width / 2.0 / length(to - from));
        let bar = vec![from - across, to - across, to + across, from + across];
        [bar, disc(from, width / 2.0)]
    };
    let all = rings.iter().flat_map(|ring| sides(ring));
    all.filter(|it| it.0 != it.1).flat_map(strokes).collect()
}

fn paint(layer: &Layer, image: &mut RgbImage) {
    let strokes = layer.pen.map(|width| pen_strokes(&layer.rings, width));
    let rings = strokes.as_ref().unwrap_or(&layer.rings);
    let (width, height) = (image.width() as usize, image.height() as usize);
    let mut crossings = vec![Vec::new(); height * SAMPLES];
    for (a, b) in rings.iter().flat_map(|ring| sides(ring)) {
        let row = |y: f64| ((y * SAMPLES as f64).round() as usize).min(height * SAMPLES);
        let (first, end) = (row(a.y.min(b.y)), row(a.y.max(b.y)));
        for (row, crossings) in (first..).zip(&mut crossings[first..end]) {
            let y = (row as f64 + 0.5) / SAMPLES as f64;
            let x = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
            crossings.push((x.clamp(0.0, width as f64), if a.y < b.y { 1 } else { -1 }));
        }
    }
    let [left, right] = bounds(rings).map(|at| (at.x as usize).min(width));
    let all = image
        .chunks_mut(3 * width)
        .zip(crossings.chunks_mut(SAMPLES));
    for (pixels, rows) in all.filter(|it| it.1.iter().any(|row| !row.is_empty())) {
        // How the covered share changes from each pixel to the next.
        let mut changes = vec![0.0; width + 2];
        for row in rows {
            row.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut winding = 0;
            for &(x, turn) in &*row {
                let change = f64::from(i32::from(winding + turn != 0) - i32::from(winding != 0));
                changes[x as usize] += change * (1.0 - x.fract()) / SAMPLES as f64;
                changes[x as usize + 1] += change * x.fract() / SAMPLES as f64;
                winding += turn;
            }
        }
        let mut share = 0.0;
        for x in left..width.min(right + 1) {
            share += changes[x];
            if share > 0.001 {
                for (own, new) in pixels[3 * x..].iter_mut().zip(layer.colour) {
                    *own = (*own as f64 * (1.0 - share) + new as f64 * share + 0.5) as u8;
                }
            }
        }
    }
}

impl Scene {
    pub fn pixels(&self) -> RgbImage {
        let (width, height) = (self.size.x as u32, self.size.y as u32);
        let ground = self.ground.repeat((width * height) as usize);
        let mut image = RgbImage::from_raw(width, height, ground).unwrap();
        self.layers.iter().for_each(|it| paint(it, &mut image));
        image
    }
}

/// Blurs by about a pixel.
pub fn soften(image: &mut RgbImage) {
    for step in [3, 3 * image.width() as usize] {
        let (old, new) = (image.to_vec(), &mut **image);
        for at in step..old.len() - step {
            new[at] = ((old[at - step] as u16 + old[at] as u16 + old[at + step] as u16) / 3) as u8;
        }
    }
}

/// Light that fades across the picture and to its corners, a soft shadow, and grain.
pub fn light(image: &mut RgbImage, depth: f64, rng: &mut ChaCha8Rng) {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let [fade, edge] = [0; 2].map(|_| turned(Point::new(1.0, 0.0), rng.random_range(0.0..7.0)));
    let [slope, corners, shadow] = [0.3, 0.4, 0.35].map(|it| depth * rng.random_range(0.0..it));
    let (start, blur) = (rng.random_range(-0.1..0.4), rng.random_range(0.06..0.25));
    let grain = rng.random_range(2.0..14.0);
    let mut noise = vec![0u8; width * height];
    rng.fill(&mut noise[..]);
    for (at, (pixel, noise)) in image.chunks_mut(3).zip(noise).enumerate() {
        let x = (at % width) as f64 / width as f64 - 0.5;
        let y = (at / width) as f64 / height as f64 - 0.5;
        let shade = ((x * edge.x + y * edge.y - start) / blur).clamp(0.0, 1.0);
        let lit = (1.0 - slope * (0.5 + x * fade.x + y * fade.y))
            * (1.0 - corners * (x * x + y * y))
            * (1.0 - shadow * shade * shade * (3.0 - 2.0 * shade));
        for value in pixel {
            *value = (*value as f64 * lit + grain * (noise as f64 / 127.5 - 1.0)) as u8;
        }
    }
}

pub fn encoded(image: &RgbImage, extension: &str, rng: &mut ChaCha8Rng) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    match ImageFormat::from_extension(extension).unwrap() {
        ImageFormat::Jpeg => {
            let quality = rng.random_range(55..92);
            image.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, quality))
        }
        format => image.write_to(&mut bytes, format),
    }
    .unwrap();
    bytes.into_inner()
}
