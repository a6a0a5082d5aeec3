//! The styles that people's pictures come in, each with seeded variations.

use std::f64::consts::TAU;
use std::ops::Range;

use parlor_tangram::{Placed, Point, Silhouette};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::pixels::{encoded, light, soften};
use super::scene::*;

/// Styles that keep a figure's shape, and that may be saved as vectors too.
pub const CLEAN: [&str; 13] = [
    "plain",
    "caption",
    "frame",
    "card",
    "window",
    "checkerboard",
    "outline",
    "outline-pieces",
    "coloured",
    "margins",
    "white-lines",
    "pulled-apart",
    "worksheet",
];
pub const ROUGH: [&str; 4] = ["plate", "hand-drawn", "photo", "photo-thick"];
/// These need `--straighten`.
pub const DISTORTED: [&str; 2] = ["stretched", "photo-tilted"];

const WORDS: [&str; 8] = [
    "Fig. 12",
    "7",
    "The running cat",
    "Рис. 148",
    "SWAN",
    "No. 4: Éléphant",
    "(b)",
    "104.",
];

#[derive(Clone)]
pub struct Subject {
    pub outline: Vec<Ring>,
    pub pieces: Vec<Ring>,
}

impl Subject {
    pub fn new(silhouette: &Silhouette, pieces: &[Placed]) -> Self {
        Self {
            outline: silhouette.rings().to_vec(),
            pieces: pieces.iter().map(|it| it.vertices.clone()).collect(),
        }
    }

    fn mapped(&self, map: impl Fn(Point) -> Point) -> Self {
        Self {
            outline: mapped(&self.outline, &map),
            pieces: mapped(&self.pieces, &map),
        }
    }

    fn centred_on(&self, centre: Point) -> Self {
        let shift = centre - middle(&bounds(&self.outline));
        self.mapped(|at| at + shift)
    }

    fn size(&self) -> Point {
        let [low, high] = bounds(&self.outline);
        high - low
    }
}

struct Artist<'a> {
    scene: Scene,
    leg: f64,
    ink: Colour,
    rng: &'a mut ChaCha8Rng,
}

/// The file, and the true pieces of its figures. A worksheet shows several of `subjects`, and any
/// other style the first.
pub fn picture(
    style: &str,
    extension: &str,
    subjects: &[Subject],
    rng: &mut ChaCha8Rng,
) -> (Vec<u8>, Vec<Vec<Ring>>) {
    let (size, layers, figures) = Default::default();
    let scene = Scene {
        size,
        ground: WHITE,
        layers,
        figures,
    };
    let leg = rng.random_range(if style == "worksheet" {
        32.0..45.0
    } else {
        40.0..75.0
    });
    let mut artist = Artist {
        scene,
        leg,
        ink: [0; 3],
        rng,
    };
    artist.ink = artist.colour(0..130);
    match style {
        "worksheet" => artist.worksheet(subjects),
        _ => artist.single(style, &subjects[0]),
    }
    let Artist { scene, rng, .. } = artist;
    let bytes = match extension {
        "svg" => scene.svg(),
        "pdf" => scene.pdf(),
        _ => {
            let mut image = scene.pixels();
            if style.starts_with("photo") || style == "plate" {
                soften(&mut image);
                light(&mut image, if style == "plate" { 0.3 } else { 1.0 }, rng);
            }
            encoded(&image, extension, rng)
        }
    };
    (bytes, scene.figures)
}

impl Artist<'_> {
    fn legs(&mut self, range: Range<f64>) -> f64 {
        self.leg * self.rng.random_range(range)
    }

    fn maybe(&mut self) -> bool {
        self.rng.random_bool(0.5)
    }

    fn colour(&mut self, range: Range<u8>) -> Colour {
        [0; 3].map(|_| self.rng.random_range(range.clone()))
    }

    fn paper(&mut self, range: Range<u8>) -> Colour {
        let grey = self.rng.random_range(range);
        self.colour(0..14).map(|tint| grey - tint)
    }

    fn jolt(&mut self, most: f64) -> Point {
        Point::new(self.legs(-most..most), self.legs(-most..most))
    }

    fn inset(&self, margin: f64) -> [Point; 2] {
        let corner = Point::new(margin, margin);
        [corner, self.scene.size - corner]
    }

    fn words(&mut self, foot: Point, size: Range<f64>) {
        let fonts = [
            dejavu::sans::regular(),
            dejavu::sans::bold(),
            dejavu::serif::regular(),
        ];
        let (text, font) = (
            WORDS.choose(self.rng).unwrap(),
            fonts.choose(self.rng).unwrap(),
        );
        let rings = lettering(text, font, foot, self.legs(size));
        self.scene.fill(rings, self.ink);
    }

    fn specks(&mut self, count: u32) {
        for _ in 0..self.rng.random_range(0..count) {
            let [x, y] = <[f64; 2]>::from(self.scene.size).map(|it| self.rng.random_range(0.0..it));
            let speck = disc(Point::new(x, y), self.legs(0.008..0.03));
            self.scene.fill(vec![speck], self.ink);
        }
    }

    /// In pixels, turned and perhaps mirrored.
    fn posed(&mut self, subject: &Subject) -> Subject {
        let angle = match self.maybe() {
            true => self.rng.random_range(0.0..TAU),
            false => f64::from(self.rng.random_range(0..8)) * TAU / 8.0,
        };
        let side = if self.maybe() { 1.0 } else { -1.0 };
        subject.mapped(|at| turned(Point::new(side * at.x, at.y), angle) * self.leg)
    }

    fn distorted(&mut self, style: &str, subject: Subject) -> Subject {
        let subject = subject.centred_on(Point::default());
        let angle = self.rng.random_range(0.0..TAU);
        match style {
            "stretched" => {
                let factor = self
                    .rng
                    .random_range(1.08..1.35f64)
                    .powf(angle.sin().signum());
                subject.mapped(|at| Point::new(at.x * factor, at.y))
            }
            "photo-tilted" => {
                // A camera twelve legs away, and this far from overhead.
                let (sin, cos) = self.rng.random_range(0.15..0.55f64).sin_cos();
                subject.mapped(|at| {
                    let at = turned(at, angle);
                    Point::new(at.x, at.y * cos) * (1.0 / (1.0 + at.y * sin / self.leg / 12.0))
                })
            }
            _ => subject,
        }
    }

    fn single(&mut self, style: &str, subject: &Subject) {
        let subject = self.posed(subject);
        let subject = self.distorted(style, subject);
        let margin = self.legs(if style == "plain" { 0.1..1.0 } else { 1.2..1.8 });
        let size = subject.size() + Point::new(2.0 * margin, 2.0 * margin);
        self.scene.size = Point::new(size.x.ceil(), size.y.ceil());
        let subject = subject.centred_on(size * 0.5);
        self.backdrop(style);
        self.figure(style, &subject);
        if ["caption", "plate"].contains(&style) || (margin > self.leg && self.rng.random_bool(0.2))
        {
            let foot = Point::new(size.x / 2.0, size.y - margin + 0.62 * self.leg);
            self.words(foot, 0.2..0.5);
        }
        match style {
            "caption" => self.specks(12),
            "plate" => self.specks(60),
            _ => {}
        }
    }

    fn backdrop(&mut self, style: &str) {
        let (margin, size) = (self.legs(0.05..0.45), self.scene.size);
        let radius = self.legs(0.1..0.4) * f64::from(self.maybe());
        let panel = rectangle(self.inset(margin), radius);
        match style {
            "frame" => {
                let pen = self.legs(0.02..0.1);
                self.scene.stroke(vec![panel], self.ink, pen);
                if self.maybe() {
                    let inner = rectangle(self.inset(margin + 0.15 * self.leg), radius);
                    self.scene.stroke(vec![inner], self.ink, 1.0);
                }
            }
            "card" => {
                let (is_dark, bare) = (self.rng.random_bool(0.25), self.maybe());
                self.scene.ground = if bare { WHITE } else { self.colour(120..190) };
                let mut card = self.colour(200..240);
                if is_dark {
                    std::mem::swap(&mut card, &mut self.ink);
                }
                self.scene.fill(vec![panel.clone()], card);
                if self.maybe() {
                    self.scene.stroke(vec![panel], [90; 3], 2.0);
                }
            }
            "window" => {
                self.scene.ground = self.colour(30..200);
                let margin = margin * f64::from(self.maybe());
                let [low, high] = self.inset(margin);
                let (page, bar) = (self.paper(240..255), self.colour(40..225));
                let foot = Point::new(high.x, low.y + self.legs(0.35..0.6));
                self.scene.fill(vec![rectangle([low, high], 0.0)], page);
                self.scene.fill(vec![rectangle([low, foot], 0.0)], bar);
                self.scene
                    .stroke(vec![rectangle([low, high], 0.0)], [110; 3], 2.0);
                let button =
                    |at| disc(low + Point::new(0.25 * at, 0.2) * self.leg, 0.08 * self.leg);
                self.scene
                    .fill([1.0, 2.0, 3.0].map(button).into(), [240, 90, 80]);
            }
            "checkerboard" => {
                let side = f64::from(self.rng.random_range(6..24));
                let [columns, rows] = [size.x, size.y].map(|it| (it / side) as u32 + 1);
                let all = (0..rows).flat_map(|y| (y % 2..columns).step_by(2).map(move |x| [x, y]));
                let all = all.map(|at| Point::from(at.map(f64::from)) * side);
                let squares = all.map(|at| rectangle([at, at + Point::new(side, side)], 0.0));
                let grey = self.rng.random_range(190..238);
                self.scene.fill(squares.collect(), [grey; 3]);
            }
            "plate" => (self.scene.ground, self.ink) = ([235, 222, 190], self.paper(25..70)),
            "plain" if self.rng.random_bool(0.3) => {
                (self.scene.ground, self.ink) = (self.ink, self.colour(190..255));
            }
            _ if style.starts_with("photo") => self.scene.ground = self.paper(190..250),
            _ => {}
        }
    }

    /// Each piece a little out of place, as a hand lays it.
    fn laid(&mut self, pieces: &[Ring], most: f64) -> Vec<Ring> {
        let lay = |ring: &Ring| {
            let (centre, shift) = (middle(ring), self.jolt(most));
            let angle = self.rng.random_range(-most..most);
            Vec::from_iter(
                ring.iter()
                    .map(|&at| centre + shift + turned(at - centre, angle)),
            )
        };
        pieces.iter().map(lay).collect()
    }

    /// Each corner out of place, and each side a little wavy.
    fn sketched(&mut self, outline: &[Ring], most: f64) -> Vec<Ring> {
        let moved = mapped(outline, |at| at + self.jolt(most));
        let mut wavy = |(from, to): (Point, Point)| {
            let steps = (length(to - from) / self.leg / 0.3).ceil();
            let at = |step| from + (to - from) * (f64::from(step) / steps) + self.jolt(most / 4.0);
            Vec::from_iter((0..steps as u32).map(at))
        };
        Vec::from_iter(
            moved
                .iter()
                .map(|ring| sides(ring).flat_map(&mut wavy).collect()),
        )
    }

    fn figure(&mut self, style: &str, Subject { outline, pieces }: &Subject) {
        let (pen, seam, ink) = (self.legs(0.025..0.08), self.legs(0.02..0.15), self.ink);
        let all_shrunk = |margin| Vec::from_iter(pieces.iter().map(|it| shrunk(it, margin)));
        let mut truth = pieces.clone();
        match style {
            "outline" => self.scene.stroke(outline.clone(), ink, pen),
            "outline-pieces" => self.scene.stroke(pieces.clone(), ink, pen),
            "coloured" => {
                let is_bordered = self.maybe();
                for piece in pieces {
                    let mut colour = self.colour(60..255);
                    colour[self.rng.random_range(0..3)] /= 2;
                    self.scene.fill(vec![piece.clone()], colour);
                    if is_bordered {
                        self.scene.stroke(vec![piece.clone()], [0; 3], pen / 2.0);
                    }
                }
            }
            "margins" => self.scene.fill(all_shrunk(seam / 2.0), ink),
            "white-lines" => {
                self.scene.fill(outline.clone(), ink);
                self.scene.stroke(pieces.clone(), self.scene.ground, seam);
            }
            "pulled-apart" => {
                let (centre, share) = (middle(&bounds(outline)), seam / self.leg / 2.0);
                for ring in &mut truth {
                    let shift = (middle(ring) - centre) * share;
                    ring.iter_mut().for_each(|at| *at = *at + shift);
                    self.scene.fill(vec![ring.clone()], ink);
                }
            }
            "plate" | "hand-drawn" => {
                let most = self.rng.random_range(0.015..0.05);
                let drawn = self.sketched(outline, most);
                match style == "hand-drawn" && self.maybe() {
                    true => self.scene.stroke(drawn, ink, pen),
                    false => self.scene.fill(drawn, ink),
                }
            }
            _ if style.starts_with("photo") => {
                let most = self.rng.random_range(0.004..0.02);
                let laid = self.laid(&all_shrunk(seam / 8.0), most);
                let (is_plain, depth) = (self.maybe(), self.jolt(0.05));
                let shadow = self.scene.ground.map(|it| it - it / 5);
                for ring in laid.iter().filter(|_| style == "photo-thick") {
                    let edge = mapped(std::slice::from_ref(ring), |at| at + depth);
                    self.scene.fill(edge, shadow);
                }
                for ring in laid {
                    let mut colour = self.colour(20..220);
                    colour[self.rng.random_range(0..3)] /= 3;
                    self.scene
                        .fill(vec![ring], if is_plain { ink } else { colour });
                }
            }
            _ => self.scene.fill(outline.clone(), ink),
        }
        self.scene.figures.push(truth);
    }

    fn worksheet(&mut self, subjects: &[Subject]) {
        let (columns, rows) = (self.rng.random_range(2..4), self.rng.random_range(1..3));
        let posed = Vec::from_iter(subjects[..columns * rows].iter().map(|it| self.posed(it)));
        let largest = bounds(&[posed.iter().map(Subject::size).collect()])[1];
        let (gap, top) = (self.legs(1.5..2.2), self.leg);
        let cell = largest + Point::new(gap, gap);
        let size = Point::new(cell.x * columns as f64, cell.y * rows as f64 + top);
        self.scene.size = Point::new(size.x.ceil(), size.y.ceil());
        self.words(Point::new(size.x / 2.0, 0.75 * top), 0.4..0.6);
        let style = ["plain", "plain", "outline", "coloured", "margins"]
            .choose(self.rng)
            .unwrap();
        let is_framed = self.maybe();
        for (index, subject) in posed.iter().enumerate() {
            let [column, row] = [index % columns, index / columns].map(|it| it as f64 + 0.5);
            let centre = Point::new(cell.x * column, cell.y * row + top);
            if is_framed {
                let half = cell * 0.5 - Point::new(0.1, 0.1) * self.leg;
                let frame = rectangle([centre - half, centre + half], 0.0);
                self.scene.stroke(vec![frame], [120; 3], 1.5);
            }
            self.figure(style, &subject.centred_on(centre));
            self.words(
                centre + Point::new(0.0, largest.y / 2.0 + 0.55 * self.leg),
                0.25..0.4,
            );
        }
    }
}

/// A disc in the surroundings of `style`.
pub fn disc_in(style: &str, extension: &str, rng: &mut ChaCha8Rng) -> Vec<u8> {
    // These are the proportions of the tangram's square and of its rectangle.
    let size = Point::new(300.0 * f64::from(rng.random_range(1..3)), 300.0);
    let (layers, figures) = Default::default();
    let scene = Scene {
        size,
        ground: WHITE,
        layers,
        figures,
    };
    let mut artist = Artist {
        scene,
        leg: 40.0,
        ink: [30; 3],
        rng,
    };
    artist.backdrop(style);
    let disc = disc(size * 0.5, artist.legs(1.0..2.5));
    artist.scene.fill(vec![disc], artist.ink);
    match extension {
        "svg" => artist.scene.svg(),
        _ => encoded(&artist.scene.pixels(), extension, artist.rng),
    }
}
