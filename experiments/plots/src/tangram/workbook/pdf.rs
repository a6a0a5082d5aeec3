//! Pages of polygons and text, as a PDF with its font embedded. Places are millimetres from a
//! page's top-left corner.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use flate2::write::ZlibEncoder;
use parlor_tangram::Point;
use pdf_writer::types::{CidFontType, FontFlags, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Name, Pdf, Rect, Ref, Str, TextStr};
use subsetter::GlyphRemapper;
use ttf_parser::{Face, GlyphId};

use crate::{Error, Result};

const POINTS_PER_MM: f64 = 72.0 / 25.4;
/// A subset's name starts with six capitals.
const FONT: Name = Name(b"PARLOR+DejaVuSans");
const IDENTITY: SystemInfo = SystemInfo {
    registry: Str(b"Adobe"),
    ordering: Str(b"Identity"),
    supplement: 0,
};

pub struct Document {
    size: Point,
    pages: Vec<Content>,
    face: Face<'static>,
    subset: GlyphRemapper,
    /// By number in the subset: the letter, and its width in thousandths of the size.
    glyphs: BTreeMap<u16, (char, f32)>,
    /// The letters that the font lacks.
    pub missing: BTreeSet<char>,
}

fn rgb(colour: &str) -> [f32; 3] {
    [1, 3, 5].map(|at| f32::from(u8::from_str_radix(&colour[at..at + 2], 16).unwrap_or(0)) / 255.0)
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Default::default());
    let written = encoder.write_all(bytes).and_then(|()| encoder.finish());
    written.expect("memory can be written")
}

impl Document {
    pub fn new(size: Point) -> Self {
        Self {
            size,
            pages: Vec::new(),
            face: Face::parse(dejavu::sans::regular(), 0).expect("the built-in font is valid"),
            subset: GlyphRemapper::new(),
            glyphs: BTreeMap::new(),
            missing: BTreeSet::new(),
        }
    }

    /// Returns its number, from 1. What is drawn next goes on it.
    pub fn add_page(&mut self) -> usize {
        self.pages.push(Content::new());
        self.page().set_line_join(LineJoinStyle::RoundJoin);
        self.pages.len()
    }

    fn page(&mut self) -> &mut Content {
        self.pages.last_mut().expect("a page was added")
    }

    fn in_points(&self, at: Point) -> [f32; 2] {
        [at.x, self.size.y - at.y].map(|it| ((it * POINTS_PER_MM * 1e3).round() / 1e3) as f32)
    }

    /// Colours are like `#0072b2`. The `pen` has a colour and a width.
    pub fn polygon(&mut self, rings: &[Vec<Point>], fill: Option<&str>, pen: Option<(&str, f64)>) {
        let rings = Vec::from_iter(
            rings
                .iter()
                .map(|it| Vec::from_iter(it.iter().map(|&at| self.in_points(at)))),
        );
        let page = self.page();
        if let Some([red, green, blue]) = fill.map(rgb) {
            page.set_fill_rgb(red, green, blue);
        }
        if let Some(([red, green, blue], width)) = pen.map(|it| (rgb(it.0), it.1)) {
            page.set_stroke_rgb(red, green, blue)
                .set_line_width((width * POINTS_PER_MM) as f32);
        }
        for ([x, y], rest) in rings.iter().filter_map(|ring| ring.split_first()) {
            rest.iter()
                .fold(page.move_to(*x, *y), |page, [x, y]| page.line_to(*x, *y))
                .close_path();
        }
        match (fill, pen) {
            (Some(_), Some(_)) => page.fill_nonzero_and_stroke(),
            (Some(_), None) => page.fill_nonzero(),
            (None, _) => page.stroke(),
        };
    }

    /// A letter that the font lacks is shown as U+FFFD.
    fn glyph(&self, letter: char) -> (GlyphId, f64) {
        let glyph =
            (self.face.glyph_index(letter)).or(self.face.glyph_index(char::REPLACEMENT_CHARACTER));
        let advance = glyph.and_then(|it| self.face.glyph_hor_advance(it));
        (
            glyph.unwrap_or_default(),
            f64::from(advance.unwrap_or(0)) / f64::from(self.face.units_per_em()),
        )
    }

    /// `size` is the font's, in points.
    pub fn width(&self, text: &str, size: f64) -> f64 {
        text.chars().map(|it| self.glyph(it).1).sum::<f64>() * size / POINTS_PER_MM
    }

    /// `at` is on the baseline, with the share `before` of the text to its left.
    pub fn text(&mut self, text: &str, size: f64, at: Point, before: f64) {
        let [x, y] = self.in_points(at - Point::new(before * self.width(text, size), 0.0));
        let mut codes = Vec::new();
        for mut letter in text.chars() {
            if self.face.glyph_index(letter).is_none() {
                self.missing.insert(letter);
                letter = char::REPLACEMENT_CHARACTER;
            }
            let (glyph, width) = self.glyph(letter);
            let code = self.subset.remap(glyph.0);
            self.glyphs
                .entry(code)
                .or_insert((letter, 1000.0 * width as f32));
            codes.extend(code.to_be_bytes());
        }
        let page = self.page().set_fill_gray(0.0).begin_text();
        page.set_font(Name(b"F"), size as f32)
            .next_line(x, y)
            .show(Str(&codes))
            .end_text();
    }

    pub fn finish(self, title: &str) -> Result<Vec<u8>> {
        let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
        let [catalog, tree, info, font] = [(); 4].map(|()| next.bump());
        self.embed_font(&mut pdf, font, &mut next)?;
        let mut root = pdf.catalog(catalog);
        // Asks a viewer not to shrink the pages to fit when it prints them.
        root.pages(tree)
            .viewer_preferences()
            .pair(Name(b"PrintScaling"), Name(b"None"));
        drop(root);
        pdf.document_info(info)
            .title(TextStr(title))
            .creator(TextStr("parlor"));
        let ([width, height], mut pages) =
            (self.in_points(Point::new(self.size.x, 0.0)), Vec::new());
        for content in self.pages {
            let (id, stream) = (next.bump(), next.bump());
            pdf.stream(stream, &deflated(&content.finish()))
                .filter(Filter::FlateDecode);
            let mut page = pdf.page(id);
            page.parent(tree)
                .media_box(Rect::new(0.0, 0.0, width, height))
                .contents(stream);
            page.resources().fonts().pair(Name(b"F"), font);
            pages.push(id);
        }
        pdf.pages(tree).count(pages.len() as i32).kids(pages);
        Ok(pdf.finish())
    }

    fn embed_font(&self, pdf: &mut Pdf, font: Ref, next: &mut Ref) -> Result<()> {
        let [inner, descriptor, file, letters] = [(); 4].map(|()| next.bump());
        (pdf.type0_font(font)
            .base_font(FONT)
            .encoding_predefined(Name(b"Identity-H")))
        .descendant_font(inner)
        .to_unicode(letters);
        let mut cid = pdf.cid_font(inner);
        cid.subtype(CidFontType::Type2)
            .base_font(FONT)
            .system_info(IDENTITY);
        cid.font_descriptor(descriptor)
            .cid_to_gid_map_predefined(Name(b"Identity"));
        let width = |code| self.glyphs.get(&code).map_or(0.0, |it| it.1);
        cid.widths()
            .consecutive(0, (0..self.subset.num_gids()).map(width));
        drop(cid);
        let scaled = |units: i16| 1000.0 * f32::from(units) / f32::from(self.face.units_per_em());
        let all = self.face.global_bounding_box();
        let [left, bottom, right, top] = [all.x_min, all.y_min, all.x_max, all.y_max].map(scaled);
        (pdf.font_descriptor(descriptor)
            .name(FONT)
            .flags(FontFlags::SYMBOLIC))
        .bbox(Rect::new(left, bottom, right, top))
        .italic_angle(0.0)
        .ascent(scaled(self.face.ascender()))
        .descent(scaled(self.face.descender()))
        .cap_height(scaled(self.face.ascender()))
        .stem_v(80.0)
        .font_file2(file);
        let subset = subsetter::subset(dejavu::sans::regular(), 0, &self.subset);
        let subset = subset.map_err(|error| Error(error.to_string()))?;
        (pdf.stream(file, &deflated(&subset))
            .filter(Filter::FlateDecode))
        .pair(Name(b"Length1"), subset.len() as i32);
        let mut map = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
        self.glyphs
            .iter()
            .for_each(|(&code, it)| map.pair(code, it.0));
        pdf.cmap(letters, &map.finish());
        Ok(())
    }
}
