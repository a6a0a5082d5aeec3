//! The filled shapes of an SVG as they are drawn, in the coordinates of its `viewBox`. A feature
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

use plain::{MAX_DEPTH, PlainSvg, document};
use shape::{ConvexRegion, SLACK, Shape, flattened};

const MAX_POINTS: usize = 200_000;
/// Of a point against a side of a clip region. This many take about a second.
const MAX_CLIP_TESTS: usize = 50_000_000;

/// The shapes, and the kinds of thing that are drawn or given and do not count.
pub(super) fn fills(text: &str) -> Result<(Vec<Fill>, BTreeSet<&'static str>), String> {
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
    drop_backgrounds(&mut shapes, view.as_ref().and_then(|view| view.canvas));
    if shapes.is_empty() {
        return Err(
            "the SVG has no filled shape; strokes, text and images do not count".to_owned(),
        );
    }
    let origin = view.map_or(Point::default(), |view| view.origin);
    let fill = |mut shape: Shape| {
        (shape.rings.iter_mut().flatten()).for_each(|at| *at = *at + origin);
        match shape.is_even_odd {
            true => Fill::EvenOdd(shape.rings),
            false => Fill::NonZero(shape.rings),
        }
    };
    Ok((shapes.into_iter().map(fill).collect(), drawing.left_out))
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
        let is_clear = |stops: &[usvg::Stop]| stops.iter().all(|it| it.opacity().get() == 0.0);
        let fill = path.fill().filter(|fill| fill.opacity().get() > 0.0);
        let fill = fill.filter(|fill| match fill.paint() {
            Paint::LinearGradient(gradient) => !is_clear(gradient.stops()),
            Paint::RadialGradient(gradient) => !is_clear(gradient.stops()),
            _ => true,
        });
        let moved = path.data().clone().transform(transform);
        let rings = flattened(&moved.ok_or("a shape's coordinates are out of range")?);
        // A line has a fill by default, though nothing to put it in.
        let Some(fill) = fill.filter(|_| !rings.is_empty()) else {
            self.left_out
                .extend(path.stroke().map(|_| "unfilled lines"));
            return Ok(None);
        };
        self.points += rings.iter().map(Vec::len).sum::<usize>();
        if self.points > MAX_POINTS {
            return Err(SilhouetteError::TooDetailed.to_string());
        }
        Ok(Some(Shape {
            rings,
            is_even_odd: fill.rule() == usvg::FillRule::EvenOdd,
            is_white: *fill.paint() == Paint::Color(Color::white()),
        }))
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
            let is_lost = shape.clip(region) && !shape.is_white;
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
/// drawing that has nothing more is the figure itself.
fn drop_backgrounds(shapes: &mut Vec<Shape>, canvas: Option<Rect>) {
    let fills_canvas =
        |it: &Shape| canvas.is_some_and(|canvas| it.is_rectangle_around(canvas, 0.01));
    if !shapes.iter().all(fills_canvas) {
        shapes.retain(|shape| !fills_canvas(shape));
    }
    let (mut above, mut count): (Option<Rect>, _) = (None, 0);
    for shape in shapes.iter().rev() {
        let is_under =
            shape.is_white && above.is_some_and(|it| shape.is_rectangle_around(it, SLACK));
        count = if is_under { count + 1 } else { 0 };
        above = above
            .into_iter()
            .chain(shape.bounds())
            .reduce(|a, b| a.join(&b).unwrap_or(a));
    }
    shapes.drain(..count);
}
