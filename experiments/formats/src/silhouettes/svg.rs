//! The filled shapes of an SVG, in the coordinates of its `viewBox`.

use kurbo::PathEl;
use parlor_tangram::{Fill, Point, SilhouetteError};
use usvg::roxmltree::{Document, ParsingOptions};
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{Color, Group, ImageHrefResolver, Node, Paint, Rect, Resolvers, Transform, Tree};

/// Converting a drawing recurses once for each level, on a worker thread's small stack.
const MAX_DEPTH: u32 = 128;
const MAX_NODES: u32 = 200_000;
const MAX_POINTS: usize = 200_000;
/// How far a flattened curve may stray, as a share of its shape's size.
const FLATNESS: f64 = 5e-4;

struct Shape {
    rings: Vec<Vec<Point>>,
    is_even_odd: bool,
    is_white: bool,
    bounds: Rect,
}

pub(super) fn is_svg(text: &str) -> bool {
    let (starts, text) = (
        ["<?xml", "<svg", "<!--", "<!DOCTYPE svg"],
        text.trim_start(),
    );
    starts.iter().any(|start| text.starts_with(start))
}

pub(super) fn fills(text: &str) -> Result<Vec<Fill>, String> {
    let (text, origin) = without_display_size(text.trim_start())?;
    let options = usvg::Options {
        max_depth: MAX_DEPTH,
        ..Default::default()
    };
    // Left to itself, usvg would open any file that an `image` element names.
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let tree = Tree::from_xmltree(&parse(&text)?, &options, &Resolvers { image_href })
        .map_err(|error| format!("the SVG cannot be read: {error}"))?;
    let mut shapes = Vec::new();
    collect(tree.root(), Transform::identity(), &mut shapes, &mut 0)?;
    drop_backgrounds(&mut shapes, tree.size());
    if shapes.is_empty() {
        return Err(
            "the SVG has no filled shape; strokes, text and images do not count".to_owned(),
        );
    }
    let fill = |mut shape: Shape| {
        for at in shape.rings.iter_mut().flatten() {
            *at = *at + origin;
        }
        match shape.is_even_odd {
            true => Fill::EvenOdd(shape.rings),
            false => Fill::NonZero(shape.rings),
        }
    };
    Ok(shapes.into_iter().map(fill).collect())
}

fn parse(text: &str) -> Result<Document<'_>, String> {
    let options = ParsingOptions {
        allow_dtd: true,
        nodes_limit: MAX_NODES,
        ..Default::default()
    };
    Document::parse_with_options(text, options)
        .map_err(|error| format!("the SVG is not valid XML: {error}"))
}

/// usvg scales a drawing from its `viewBox` to its `width` and `height`. Without those it only
/// shifts it, by the corner that is returned.
fn without_display_size(text: &str) -> Result<(String, Point), String> {
    let document = parse(text)?;
    let root = document.root_element();
    if root.tag_name().name() != "svg" {
        return Err(format!(
            "the XML is a {:.40}, not an SVG",
            root.tag_name().name()
        ));
    }
    let words = root
        .attribute("viewBox")
        .unwrap_or_default()
        .split([',', ' ', '\t', '\n']);
    let numbers: Vec<f64> = words.filter_map(|word| word.parse().ok()).collect();
    let mut text = text.to_owned();
    let [x, y, _, _] = numbers[..] else {
        return Ok((text, Point::default()));
    };
    for size in root
        .attributes()
        .filter(|it| matches!(it.name(), "width" | "height"))
        .rev()
    {
        text.replace_range(size.range(), "");
    }
    Ok((text, Point::new(x, y)))
}

fn collect(
    group: &Group,
    outer: Transform,
    shapes: &mut Vec<Shape>,
    points: &mut usize,
) -> Result<(), String> {
    if group.opacity().get() == 0.0 {
        return Ok(());
    }
    if group.mask().is_some() || !is_clear_of_clip(group) {
        return Err(
            "the SVG cuts a shape with a clip path or mask; apply it in the editor first"
                .to_owned(),
        );
    }
    let transform = outer.pre_concat(group.transform());
    for node in group.children() {
        match node {
            Node::Group(inner) => collect(inner, transform, shapes, points)?,
            Node::Path(path) if path.is_visible() => {
                let Some(fill) = path.fill().filter(|fill| fill.opacity().get() > 0.0) else {
                    continue;
                };
                let moved = path.data().clone().transform(transform);
                let moved = moved.ok_or("a shape's coordinates are out of range")?;
                let rings = flattened(&moved);
                *points += rings.iter().map(Vec::len).sum::<usize>();
                if *points > MAX_POINTS {
                    return Err(SilhouetteError::TooDetailed.to_string());
                }
                // A line has a fill by default, though nothing to put it in.
                shapes.extend((!rings.is_empty()).then(|| Shape {
                    rings,
                    is_even_odd: fill.rule() == usvg::FillRule::EvenOdd,
                    is_white: *fill.paint() == Paint::Color(Color::white()),
                    bounds: moved.bounds(),
                }));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Editors often wrap a drawing in a rectangular clip that cuts nothing off.
fn is_clear_of_clip(group: &Group) -> bool {
    let (Some(clip), Some(bounds)) = (group.clip_path(), group.bounding_box()) else {
        return true;
    };
    let (mut frames, mut points) = (Vec::new(), 0);
    let is_read = collect(clip.root(), clip.transform(), &mut frames, &mut points).is_ok();
    let holds_all = |frame: &Shape| frame.is_rectangle() && frame.surrounds(bounds, 0.002);
    is_read && clip.clip_path().is_none() && frames.iter().any(holds_all)
}

fn flattened(path: &tiny_skia_path::Path) -> Vec<Vec<Point>> {
    let point = |at: tiny_skia_path::Point| kurbo::Point::new(at.x.into(), at.y.into());
    let elements = path.segments().map(|segment| match segment {
        PathSegment::MoveTo(at) => PathEl::MoveTo(point(at)),
        PathSegment::LineTo(to) => PathEl::LineTo(point(to)),
        PathSegment::QuadTo(a, to) => PathEl::QuadTo(point(a), point(to)),
        PathSegment::CubicTo(a, b, to) => PathEl::CurveTo(point(a), point(b), point(to)),
        PathSegment::Close => PathEl::ClosePath,
    });
    let size = f64::from(path.bounds().width().max(path.bounds().height()));
    let mut rings: Vec<Vec<Point>> = Vec::new();
    kurbo::flatten(elements, (FLATNESS * size).max(1e-30), |element| {
        match (element, rings.last_mut()) {
            (PathEl::MoveTo(at), _) => rings.push(vec![Point::new(at.x, at.y)]),
            (PathEl::LineTo(to), Some(ring)) => ring.push(Point::new(to.x, to.y)),
            _ => {}
        }
    });
    rings.retain(|ring| ring.len() > 2);
    rings
}

impl Shape {
    /// Rounded corners are allowed.
    fn is_rectangle(&self) -> bool {
        let [ring] = self.rings.as_slice() else {
            return false;
        };
        let sides = ring.iter().zip(ring.iter().cycle().skip(1));
        let area: f64 = sides.map(|(a, b)| (a.x - b.x) * (a.y + b.y) / 2.0).sum();
        area.abs() > 0.96 * f64::from(self.bounds.width()) * f64::from(self.bounds.height())
    }

    /// Whether its bounds hold `other`, give or take `share` of their size.
    fn surrounds(&self, other: Rect, share: f32) -> bool {
        let own = self.bounds;
        let spare = [
            other.left() - own.left(),
            other.top() - own.top(),
            own.right() - other.right(),
            own.bottom() - other.bottom(),
        ];
        let slack = share * own.width().max(own.height());
        spare.iter().all(|&spare| spare >= -slack)
    }
}

/// A background is a rectangle that fills the canvas, or a white one under everything else. A
/// drawing that has nothing more is the figure itself.
fn drop_backgrounds(shapes: &mut Vec<Shape>, canvas: usvg::Size) {
    let canvas = canvas.to_rect(0.0, 0.0);
    let fills_canvas =
        |shape: &Shape| shape.is_rectangle() && canvas.is_some_and(|it| shape.surrounds(it, 0.01));
    if !shapes.iter().all(fills_canvas) {
        shapes.retain(|shape| !fills_canvas(shape));
    }
    while let [first, rest @ ..] = shapes.as_slice()
        && first.is_white
        && first.is_rectangle()
        && !rest.is_empty()
        && rest
            .iter()
            .all(|shape| first.surrounds(shape.bounds, 0.002))
    {
        shapes.remove(0);
    }
}
