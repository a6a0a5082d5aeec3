//! What was read from a picture, drawn over the picture itself.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, RgbaImage, imageops};
use maud::html;
use parlor_formats::silhouettes::Content;
use parlor_jobs::tangram::Examined;
use parlor_tangram::{Point, Reason, Verdict};

/// The longer side of the copy of an image, in pixels.
const MAX_SIDE: f64 = 480.0;
/// A larger SVG is not copied for each of its figures.
const MAX_SVG: usize = 1 << 20;

/// The part of the picture to show: the figure with a margin, and what was left out near it.
fn shown(found: &Examined, canvas: Option<[Point; 2]>) -> [Point; 2] {
    let [low, high] = found.silhouette.bounds();
    let size = (high.x - low.x).max(high.y - low.y);
    let grown = |share: f64| {
        [
            low - Point::new(size, size) * share,
            high + Point::new(size, size) * share,
        ]
    };
    let min = |a: Point, b: Point| Point::new(a.x.min(b.x), a.y.min(b.y));
    let max = |a: Point, b: Point| Point::new(a.x.max(b.x), a.y.max(b.y));
    let margin = Point::new(size, size) * 0.03;
    let marks = found.ignored.iter().map(|it| it.bounds);
    let all = marks.fold(grown(0.15), |a, b| {
        [min(a[0], b[0] - margin), max(a[1], b[1] + margin)]
    });
    let limits = canvas.into_iter().chain([grown(0.8)]);
    limits.fold(all, |a, b| [max(a[0], b[0]), min(a[1], b[1])])
}

/// A PNG of about the part `shown`, and the corners of what it has.
fn cropped(
    pixels: &RgbaImage,
    pixel_size: f64,
    shown: [Point; 2],
) -> Option<(Vec<u8>, [Point; 2])> {
    let [[left, top], [right, bottom]] =
        shown.map(|at| [at.x, at.y].map(|it| (it / pixel_size).round() as u32));
    let part = imageops::crop_imm(
        pixels,
        left,
        top,
        right.checked_sub(left)?,
        bottom.checked_sub(top)?,
    );
    let size = [right - left, bottom - top].map(f64::from);
    let [width, height] =
        size.map(|it| (it * (MAX_SIDE / size[0].max(size[1])).min(1.0)).ceil() as u32);
    let (small, mut png) = (imageops::thumbnail(&*part, width, height), Vec::new());
    PngEncoder::new(&mut png)
        .write_image(&small, width, height, ExtendedColorType::Rgba8)
        .ok()?;
    let corners =
        [[left, top], [right, bottom]].map(|at| Point::from(at.map(f64::from)) * pixel_size);
    Some((png, corners))
}

/// An SVG of its own, for a figure from a picture.
pub(super) fn overlay(name: &str, found: &Examined) -> Option<Vec<u8>> {
    let (view, kind, original, ground) = match &found.page.as_ref()?.content {
        Content::Image { pixels, pixel_size } => {
            let far = Point::new(pixels.width().into(), pixels.height().into()) * *pixel_size;
            let view = shown(found, Some([Point::default(), far]));
            (view, "png", cropped(pixels, *pixel_size, view), "#dde1e6")
        }
        // As an image it can run no script and load no file.
        Content::Svg(svg) => {
            let view = shown(found, svg.canvas);
            let place = svg.canvas.unwrap_or([Point::default(), view[1]]);
            let copy = (svg.text.len() <= MAX_SVG).then(|| (svg.text.trim_start().into(), place));
            (view, "svg+xml", copy, "#fff")
        }
    };
    let (size, has_figure) = (
        view[1] - view[0],
        found.verdict != Verdict::Undecided(Reason::NoFigure),
    );
    let pen = size.x.max(size.y) / 160.0;
    let ring = |ring: &Vec<Point>| {
        let corners = Vec::from_iter(
            ring.iter()
                .map(|at| format!("{} {}", at.x as f32, at.y as f32)),
        );
        format!("M{}Z", corners.join("L"))
    };
    let outline = String::from_iter(
        found
            .silhouette
            .rings()
            .iter()
            .filter(|_| has_figure)
            .map(ring),
    );
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ (view[0].x) " " (view[0].y) " " (size.x) " " (size.y) } {
            title { (name) }
            rect x=(view[0].x) y=(view[0].y) width=(size.x) height=(size.y) fill=(ground) {}
            @if let Some((bytes, [low, high])) = original {
                image x=(low.x) y=(low.y) width=(high.x - low.x) height=(high.y - low.y)
                    href={ "data:image/" (kind) ";base64," (BASE64_STANDARD.encode(bytes)) } {}
            }
            path d=(outline) fill="#ff2d95" fill-opacity="0.15" stroke="#ff2d95" stroke-width=(pen)
                stroke-linejoin="round" {}
            @for mark in &found.ignored {
                @let [low, high] = mark.bounds;
                rect x=(low.x - pen) y=(low.y - pen) width=(high.x - low.x + 2.0 * pen)
                    height=(high.y - low.y + 2.0 * pen) fill="none" stroke="#0a84ff"
                    stroke-width=(pen) stroke-dasharray=(2.0 * pen) {
                    title { (mark.what) }
                }
            }
        }
    };
    Some((svg.into_string() + "\n").into())
}
