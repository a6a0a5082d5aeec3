//! A drawing that can be saved as vectors or as pixels.

use std::f64::consts::TAU;

use parlor_tangram::Point;

pub type Ring = Vec<Point>;
pub type Colour = [u8; 3];
pub const WHITE: Colour = [255; 3];

pub struct Layer {
    /// Filled by the non-zero rule, or else followed by the pen.
    pub rings: Vec<Ring>,
    pub colour: Colour,
    pub pen: Option<f64>,
}

pub struct Scene {
    pub size: Point,
    pub ground: Colour,
    pub layers: Vec<Layer>,
    /// The true pieces of each figure, in reading order.
    pub figures: Vec<Vec<Ring>>,
}

pub fn sides(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    (0..ring.len()).map(|at| (ring[at], ring[(at + 1) % ring.len()]))
}

pub fn cross(a: Point, b: Point) -> f64 {
    a.x * b.y - a.y * b.x
}

pub fn length(step: Point) -> f64 {
    step.x.hypot(step.y)
}

pub fn area(ring: &[Point]) -> f64 {
    sides(ring).map(|(a, b)| cross(a, b)).sum::<f64>() / 2.0
}

pub fn middle(ring: &[Point]) -> Point {
    ring.iter().fold(Point::default(), |sum, &at| sum + at) * (1.0 / ring.len() as f64)
}

pub fn turned(at: Point, angle: f64) -> Point {
    let (sin, cos) = angle.sin_cos();
    Point::new(at.x * cos - at.y * sin, at.x * sin + at.y * cos)
}

pub fn mapped(rings: &[Ring], mut map: impl FnMut(Point) -> Point) -> Vec<Ring> {
    let ring = |ring: &Ring| ring.iter().map(|&at| map(at)).collect();
    rings.iter().map(ring).collect()
}

pub fn bounds(rings: &[Ring]) -> [Point; 2] {
    let corner = |pick: fn(f64, f64) -> f64| {
        let all = rings.iter().flatten().copied();
        all.reduce(|a, b| Point::new(pick(a.x, b.x), pick(a.y, b.y)))
    };
    [f64::min, f64::max].map(|pick| corner(pick).unwrap_or_default())
}

/// A convex ring with every side moved in by `margin`.
pub fn shrunk(ring: &[Point], margin: f64) -> Ring {
    let inward = |(a, b): (Point, Point)| {
        Point::new(a.y - b.y, b.x - a.x) * (area(ring).signum() / length(b - a))
    };
    let normals = Vec::from_iter(sides(ring).map(inward));
    let corner = |at: usize| {
        let (a, b) = (normals[(at + ring.len() - 1) % ring.len()], normals[at]);
        ring[at] + (a + b) * (margin / (1.0 + a.x * b.x + a.y * b.y))
    };
    (0..ring.len()).map(corner).collect()
}

pub fn rectangle([low, high]: [Point; 2], radius: f64) -> Ring {
    let corners = [
        [high.x, high.y],
        [low.x, high.y],
        [low.x, low.y],
        [high.x, low.y],
    ];
    let steps = if radius > 0.0 { 9 } else { 1 };
    let arc = |(quarter, corner): (u8, [f64; 2])| {
        let start = f64::from(quarter) * TAU / 4.0;
        let centre = Point::from(corner) - turned(Point::new(radius, radius), start);
        let spoke = move |step| {
            turned(
                Point::new(radius, 0.0),
                start + f64::from(step) * TAU / 32.0,
            )
        };
        (0..steps).map(move |step| centre + spoke(step))
    };
    (0..).zip(corners).flat_map(arc).collect()
}

pub fn disc(centre: Point, radius: f64) -> Ring {
    let steps = (4.0 * radius).clamp(8.0, 96.0) as u32;
    let spoke = |step| {
        turned(
            Point::new(radius, 0.0),
            f64::from(step) * TAU / f64::from(steps),
        )
    };
    (0..steps).map(|step| centre + spoke(step)).collect()
}

struct Glyphs(Vec<Ring>);

impl ttf_parser::OutlineBuilder for Glyphs {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.push(Vec::new());
        self.line_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let ring = self.0.last_mut().unwrap();
        ring.push(Point::new(x.into(), (-y).into()));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let from = *self.0.last().unwrap().last().unwrap();
        let (x0, y0) = (from.x as f32, -from.y as f32);
        self.line_to((x0 + 2.0 * x1 + x) / 4.0, (y0 + 2.0 * y1 + y) / 4.0);
        self.line_to(x, y);
    }

    fn curve_to(&mut self, _: f32, _: f32, _: f32, _: f32, x: f32, y: f32) {
        self.line_to(x, y);
    }

    fn close(&mut self) {}
}

/// The outlines of a line of text that stands on `foot`.
pub fn lettering(text: &str, font: &[u8], foot: Point, size: f64) -> Vec<Ring> {
    let face = ttf_parser::Face::parse(font, 0).unwrap();
    let (mut rings, mut advance) = (Vec::new(), 0.0);
    for glyph in text.chars().filter_map(|it| face.glyph_index(it)) {
        let mut own = Glyphs(Vec::new());
        face.outline_glyph(glyph, &mut own);
        rings.extend(mapped(&own.0, |at| at + Point::new(advance, 0.0)));
        advance += f64::from(face.glyph_hor_advance(glyph).unwrap());
    }
    let scale = size / f64::from(face.units_per_em());
    mapped(&rings, |at| {
        foot + (at - Point::new(advance / 2.0, 0.0)) * scale
    })
}

impl Scene {
    pub fn fill(&mut self, rings: Vec<Ring>, colour: Colour) {
        let pen = None;
        self.layers.push(Layer { rings, colour, pen });
    }

    pub fn stroke(&mut self, rings: Vec<Ring>, colour: Colour, width: f64) {
        let pen = Some(width);
        self.layers.push(Layer { rings, colour, pen });
    }

    pub fn svg(&self) -> Vec<u8> {
        let hex = |[red, green, blue]: Colour| format!("#{red:02x}{green:02x}{blue:02x}");
        let Point { x, y } = self.size;
        let mut text = format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {x} {y}'>");
        if self.ground != WHITE {
            text += &format!(
                "<rect width='{x}' height='{y}' fill='{}'/>",
                hex(self.ground)
            );
        }
        for layer in &self.layers {
            let point = |at: &Point| format!("{:.2} {:.2} ", at.x, at.y);
            let ring = |ring: &Ring| format!("M{}Z", String::from_iter(ring.iter().map(point)));
            let (path, colour) = (
                String::from_iter(layer.rings.iter().map(ring)),
                hex(layer.colour),
            );
            text += &match layer.pen {
                None => format!("<path d='{path}' fill='{colour}'/>"),
                Some(width) => format!(
                    "<path d='{path}' fill='none' stroke='{colour}' stroke-width='{width}' \
                     stroke-linejoin='round'/>"
                ),
            };
        }
        (text + "</svg>").into_bytes()
    }

    pub fn pdf(&self) -> Vec<u8> {
        let [width, height] = [self.size.x as f32, self.size.y as f32];
        let mut content = pdf_writer::Content::new();
        content.transform([1.0, 0.0, 0.0, -1.0, 0.0, height]);
        content.set_line_join(pdf_writer::types::LineJoinStyle::RoundJoin);
        let ground = Layer {
            rings: vec![rectangle([Point::default(), self.size], 0.0)],
            colour: self.ground,
            pen: None,
        };
        for layer in [&ground].into_iter().chain(&self.layers) {
            let [red, green, blue] = layer.colour.map(|it| f32::from(it) / 255.0);
            content
                .set_fill_rgb(red, green, blue)
                .set_stroke_rgb(red, green, blue);
            content.set_line_width(layer.pen.unwrap_or(1.0) as f32);
            for ring in &layer.rings {
                content.move_to(ring[0].x as f32, ring[0].y as f32);
                for at in &ring[1..] {
                    content.line_to(at.x as f32, at.y as f32);
                }
                content.close_path();
            }
            match layer.pen {
                Some(_) => content.stroke(),
                None => content.fill_nonzero(),
            };
        }
        let [catalog, tree, page, stream] = [1, 2, 3, 4].map(pdf_writer::Ref::new);
        let mut pdf = pdf_writer::Pdf::new();
        pdf.catalog(catalog).pages(tree);
        pdf.pages(tree).kids([page]).count(1);
        let area = pdf_writer::Rect::new(0.0, 0.0, width, height);
        pdf.page(page).parent(tree).media_box(area).contents(stream);
        pdf.stream(stream, &content.finish());
        pdf.finish()
    }
}
