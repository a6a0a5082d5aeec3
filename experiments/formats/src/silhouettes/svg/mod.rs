//! The shapes and lines of an SVG as they are drawn, in the coordinates of its `viewBox`. A feature
//! that would change them and is not understood is an error.

mod css;
mod plain;
mod property;
mod shape;

use std::collections::BTreeSet;

use parlor_tangram::{Fill, Point, SilhouetteError};
use usvg::filter::Filter;
use usvg::filtra_types::{CompositeOperator, Input, Primitive};
use usvg::{
    ClipPath, Color, Group, ImageHrefResolver, Node, Paint, Rect, Resolvers, Transform, Tree,
};

use super::picture::Svg;
use plain::{MAX_DEPTH, PlainSvg, TEXT_MARK, document};
use shape::{ConvexRegion, Kind, SLACK, Shape, WHITE, flattened, stroked};

const MAX_POINTS: usize = 200_000;
/// Of a point against a side of a clip region. This many take about a second.
const MAX_CLIP_TESTS: usize = 50_000_000;

/// What is drawn or given and does not count is named in a `note`.
pub(super) fn read(text: String, note: &dyn Fn(&str)) -> Result<Svg, String> {
    let mut plain = PlainSvg::new(text.trim_start())?;
    let view = plain
        .has_canvas()
        .then(|| View::take_from(&mut plain))
        .transpose()?;
    let tree = parse(&document(&plain.root, &plain.body))?;
    let mut drawing = Drawing {
        left_out: plain.left_out,
        ..Default::default()
    };
    let mut shapes = drawing.shapes(tree.root(), Transform::identity())?;
    if let Some(view) = &view {
        drawing.clip(&mut shapes, &view.visible, "parts off the canvas")?;
    }
    let captions = Vec::from_iter(shapes.extract_if(.., |it| it.kind == Kind::Text));
    let ground = drop_backgrounds(&mut shapes, view.as_ref().and_then(|view| view.canvas));
    if shapes.is_empty() {
        return Err("the SVG has no shape or line; text and images do not count".to_owned());
    } else if !drawing.left_out.is_empty() {
        let kinds = Vec::from_iter(drawing.left_out).join(", ");
        note(&format!("the silhouette leaves out {kinds}"));
    }
    let origin = view.as_ref().map_or(Point::default(), |view| view.origin);
    let corners = |it: Rect| {
        [[it.left(), it.top()], [it.right(), it.bottom()]]
            .map(|at| Point::from(at.map(f64::from)) + origin)
    };
    let painted = |mut shape: Shape| {
        (shape.rings.iter_mut().flatten()).for_each(|at| *at = *at + origin);
        match shape.kind {
            Kind::Stroke => {
                parlor_tangram::Shape::stroked(Fill::NonZero(shape.rings), shape.colour)
            }
            Kind::EvenOdd => {
                parlor_tangram::Shape::filled(Fill::EvenOdd(shape.rings), shape.colour)
            }
            _ => parlor_tangram::Shape::filled(Fill::NonZero(shape.rings), shape.colour),
        }
    };
    Ok(Svg {
        text,
        shapes: shapes.into_iter().map(painted).collect(),
        canvas: view
            .and_then(|view| shape::bounds(view.visible.ring.iter()))
            .map(corners),
        ground,
        captions: captions
            .iter()
            .filter_map(Shape::bounds)
            .map(corners)
            .collect(),
    })
}

fn parse(text: &str) -> Result<Tree, String> {
    let options = usvg::Options {
        max_depth: MAX_DEPTH,
        ..Default::default()
    };
    // Left to itself, usvg would open any file that a filter names.
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let unreadable = |error: &dyn std::error::Error| format!("the SVG cannot be read: {error}");
    let xml = usvg::roxmltree::Document::parse(text).map_err(|it| unreadable(&it))?;
    Tree::from_xmltree(&xml, &options, &Resolvers { image_href }).map_err(|it| unreadable(&it))
}

/// What a viewer shows, in the coordinates that usvg gives.
struct View {
    visible: ConvexRegion,
    /// The part of that which a background fills.
    canvas: Option<Rect>,
    /// What must be added to give the drawing's own coordinates.
    origin: Point,
}

impl View {
    /// usvg scales a drawing from its `viewBox` to its `width` and `height`, so those are removed.
    /// They stay if they stretch it, since then only the stretched figure is the one that is seen.
    fn take_from(svg: &mut PlainSvg) -> Result<Self, String> {
        let mut frame = svg.root.clone();
        frame.retain(|name, _| {
            ["width", "height", "viewBox", "preserveAspectRatio"].contains(&&**name)
        });
        let probe = parse(&document(&frame, "<rect width='1' height='1'/>"))?;
        let scaling = match probe.root().children() {
            [Node::Group(scaled)] => scaled.transform(),
            _ => Transform::identity(),
        };
        let no_room = "the SVG's canvas has no area";
        let mut visible = probe.size().to_rect(0.0, 0.0).ok_or(no_room)?;
        let (mut canvas, mut origin) = (Some(visible), Point::default());
        if let Some(Ok(inner)) = frame
            .get("viewBox")
            .map(|it| it.parse::<svgtypes::ViewBox>())
            && (scaling.sx / scaling.sy - 1.0).abs() < 1e-3
        {
            svg.root
                .retain(|name, _| name != "width" && name != "height");
            origin = Point::new(inner.x, inner.y);
            let back = scaling
                .invert()
                .map(|it| it.post_translate(-inner.x as f32, -inner.y as f32));
            visible = back.and_then(|it| visible.transform(it)).ok_or(no_room)?;
            canvas = Rect::from_xywh(0.0, 0.0, inner.w as f32, inner.h as f32);
            canvas = canvas.and_then(|it| it.intersect(&visible));
        }
        let outline = flattened(&usvg::tiny_skia_path::PathBuilder::from_rect(visible)).concat();
        Ok(Self {
            visible: ConvexRegion::new(outline).ok_or(no_room)?,
            canvas,
            origin,
        })
    }
}

#[derive(Default)]
struct Drawing {
    left_out: BTreeSet<&'static str>,
    points: usize,
    clip_tests: usize,
}

impl Drawing {
    fn shapes(&mut self, group: &Group, outer: Transform) -> Result<Vec<Shape>, String> {
        let (transform, mut shapes) = (outer.pre_concat(group.transform()), Vec::new());
        for node in group
            .children()
            .iter()
            .filter(|_| group.opacity().get() > 0.0)
        {
            match node {
                Node::Group(inner) => shapes.extend(self.shapes(inner, transform)?),
                Node::Path(path) if path.is_visible() => {
                    shapes.extend(self.shape(path, transform)?)
                }
                _ => {}
            }
        }
        if shapes.is_empty() {
            return Ok(shapes);
        } else if group.mask().is_some() {
            return Err(property::unsupported("a mask"));
        } else if !group.filters().iter().all(|filter| keeps_shape(filter)) {
            return Err(property::unsupported(
                "a filter that may move or reshape the figure",
            ));
        }
        for clip in std::iter::successors(group.clip_path(), |clip| clip.clip_path()) {
            let region = self.region(clip, transform)?;
            self.clip(&mut shapes, &region, "clipped parts")?;
        }
        Ok(shapes)
    }

    fn shape(&mut self, path: &usvg::Path, transform: Transform) -> Result<Option<Shape>, String> {
        let out_of_range = "a shape's coordinates are out of range";
        let moved = path
            .data()
            .clone()
            .transform(transform)
            .ok_or(out_of_range)?;
        let fill = path
            .fill()
            .and_then(|it| Some((colour(it.paint(), it.opacity())?, it.rule())));
        let pen = path
            .stroke()
            .and_then(|it| Some((colour(it.paint(), it.opacity())?, it)));
        let rings = flattened(&moved);
        // A line has a fill by default, though nothing to put it in.
        let (rings, colour, kind) = match (fill.filter(|_| !rings.is_empty()), pen) {
            (Some((colour, usvg::FillRule::EvenOdd)), _) => (rings, colour, Kind::EvenOdd),
            (Some((colour, _)), _) => (rings, colour, Kind::NonZero),
            (_, Some((colour, pen))) if pen.miterlimit().get() == TEXT_MARK => {
                (rings, colour, Kind::Text)
            }
            (_, Some((colour, pen))) => {
                let (across, down) = transform.get_scale();
                (
                    stroked(&moved, pen.width().get() * (across * down).sqrt()),
                    colour,
                    Kind::Stroke,
                )
            }
            (None, None) => return Ok(None),
        };
        self.points += rings.iter().map(Vec::len).sum::<usize>();
        if self.points > MAX_POINTS {
            return Err(SilhouetteError::TooDetailed.to_string());
        }
        Ok(Some(Shape {
            rings,
            colour,
            kind,
        })
        .filter(|it| !it.rings.is_empty()))
    }

    fn region(&mut self, clip: &ClipPath, outer: Transform) -> Result<ConvexRegion, String> {
        let shapes = self.shapes(clip.root(), outer.pre_concat(clip.transform()))?;
        let rings = Vec::from_iter(shapes.into_iter().flat_map(|shape| shape.rings));
        let ring = <[_; 1]>::try_from(rings).ok().map(|[ring]| ring);
        self.charge(ring.as_ref().map_or(0, |ring| ring.len().pow(2)))?;
        let refusal = || property::unsupported("a clip path that is not one convex shape");
        ring.and_then(ConvexRegion::new).ok_or_else(refusal)
    }

    /// `what` is noted as left out if the figure loses anything. A background's margin is no loss.
    fn clip(
        &mut self,
        shapes: &mut Vec<Shape>,
        region: &ConvexRegion,
        what: &'static str,
    ) -> Result<(), String> {
        for shape in shapes.iter_mut() {
            self.charge(shape.rings.iter().map(Vec::len).sum::<usize>() * region.ring.len())?;
            let is_lost = shape.clip(region) && shape.is_dark_fill();
            self.left_out.extend(is_lost.then_some(what));
        }
        shapes.retain(|shape| !shape.rings.is_empty());
        Ok(())
    }

    fn charge(&mut self, tests: usize) -> Result<(), String> {
        self.clip_tests += tests;
        let refusal = || property::unsupported("too many or too detailed clip paths");
        (self.clip_tests <= MAX_CLIP_TESTS)
            .then_some(())
            .ok_or_else(refusal)
    }
}

/// About how `paint` looks on white. `None` if it is invisible.
fn colour(paint: &Paint, opacity: usvg::Opacity) -> Option<[u8; 3]> {
    let strongest = |stops: &[usvg::Stop]| {
        let visible = stops.iter().filter(|it| it.opacity().get() > 0.0);
        visible.map(usvg::Stop::color).min_by_key(|it| it.green)
    };
    let Color { red, green, blue } = match paint {
        Paint::Color(colour) => *colour,
        Paint::LinearGradient(gradient) => strongest(gradient.stops())?,
        Paint::RadialGradient(gradient) => strongest(gradient.stops())?,
        Paint::Pattern(_) => Color::new_rgb(128, 128, 128),
    };
    let on_white = |value: u8| 255 - (f32::from(255 - value) * opacity.get()) as u8;
    (opacity.get() > 0.0).then(|| [red, green, blue].map(on_white))
}

/// Whether it ends by drawing the shape where it is, as shadows, glows and blurs do.
fn keeps_shape(filter: &Filter) -> bool {
    filter.nodes().last().is_some_and(|last| {
        let is_in_place = match &last.primitive {
            Primitive::Composite(it) => it.operator == CompositeOperator::Over,
            Primitive::Blend(_) | Primitive::Merge(_) | Primitive::ColorMatrix(_) => true,
            Primitive::DropShadow(_) | Primitive::GaussianBlur(_) => true,
            _ => false,
        };
        is_in_place && last.inputs.contains(&Input::SourceGraphic)
    })
}

/// A background is a rectangle that fills the canvas, or a white one under everything else. A
/// drawing that has nothing more is the figure itself. Returns the colour of the ground.
fn drop_backgrounds(shapes: &mut Vec<Shape>, canvas: Option<Rect>) -> [u8; 3] {
    let fills_canvas = |it: &Shape| {
        it.kind != Kind::Stroke && canvas.is_some_and(|canvas| it.is_rectangle_around(canvas, 0.01))
    };
    // Lines that reach its edge divide a rectangle into pieces.
    let is_figure = |it: &Shape| match (it.kind, it.bounds().zip(canvas)) {
        (Kind::Stroke, Some((own, canvas))) => {
            own.width() < 0.97 * canvas.width() && own.height() < 0.97 * canvas.height()
        }
        _ => !fills_canvas(it),
    };
    let mut ground = WHITE;
    if shapes.iter().any(is_figure) {
        ground = shapes
            .extract_if(.., |it| fills_canvas(it))
            .last()
            .map_or(WHITE, |it| it.colour);
    }
    let (mut above, mut count): (Option<Rect>, _) = (None, 0);
    for shape in shapes.iter().rev() {
        let is_under = shape.colour == WHITE
            && shape.kind != Kind::Stroke
            && above.is_some_and(|it| shape.is_rectangle_around(it, SLACK));
        count = if is_under { count + 1 } else { 0 };
        above = above
            .into_iter()
            .chain(shape.bounds())
            .reduce(|a, b| a.join(&b).unwrap_or(a));
    }
    shapes.drain(..count);
    if count > 0 { WHITE } else { ground }
}
