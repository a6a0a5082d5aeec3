//! Rewrites an SVG with its styles as checked attributes, and without what can never be filled.

use std::collections::{BTreeMap, BTreeSet};

use usvg::roxmltree::{Document, Node, ParsingOptions};

use super::css::{StyleSheet, without_comments};
use super::property::{checked, from_css, is_length, unsupported};

/// Converting a drawing recurses once for each level, on a worker thread's small stack.
pub const MAX_DEPTH: u32 = 128;
const MAX_NODES: u32 = 200_000;
const SVG: &str = "http://www.w3.org/2000/svg";

/// The miter limit of the unfilled rectangle that stands for some text, by which it is known again.
pub const TEXT_MARK: f32 = 77.125;

type Attributes = BTreeMap<String, String>;

pub struct PlainSvg {
    pub root: Attributes,
    /// The markup inside the root.
    pub body: String,
    /// What a viewer draws and the silhouette leaves out.
    pub left_out: BTreeSet<&'static str>,
}

pub fn document(root: &Attributes, body: &str) -> String {
    format!("{}{body}</svg>", start_tag("svg", root))
}

fn start_tag(tag: &str, attributes: &Attributes) -> String {
    let escaped = |it: &str| {
        it.replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('"', "&quot;")
    };
    let attribute = |(name, value): (_, &String)| format!(" {name}=\"{}\"", escaped(value));
    format!(
        "<{tag}{}>",
        String::from_iter(attributes.iter().map(attribute))
    )
}

fn attributes(node: Node, sheet: &StyleSheet) -> Result<Attributes, String> {
    let (tag, mut given) = (node.tag_name().name(), Attributes::new());
    for attribute in node
        .attributes()
        .filter(|it| !["style", "class"].contains(&it.name()))
    {
        // An `href` with no prefix overrides an `xlink:href`.
        let is_only_link = attribute.name() == "href" && !given.contains_key("href");
        if attribute.namespace().is_none() || is_only_link {
            given.insert(attribute.name().into(), attribute.value().into());
        }
    }
    let mut styled = sheet.cascade(node)?;
    // The box only matters to an element that is transformed.
    if !given.contains_key("transform") && !styled.contains_key("transform") {
        styled.remove("transform-box");
    }
    for (name, value) in styled {
        let value = from_css(tag, &name, &value)?;
        let suffixes = if name == "marker" {
            &["-start", "-mid", "-end"][..]
        } else {
            &[""]
        };
        given.extend(
            suffixes
                .iter()
                .filter_map(|it| Some((name.clone() + it, value.clone()?))),
        );
    }
    let mut all = Attributes::new();
    for (name, value) in given {
        all.extend(checked(tag, &name, &value)?.map(|value| (name, value)));
    }
    Ok(all)
}

/// About the box of a `text` element, since no font is at hand to measure it.
fn text_box(node: Node) -> Option<Attributes> {
    let property = |name: &str| {
        node.ancestors().find_map(|it| {
            let mut styles = it.attribute("style").unwrap_or_default().split(';');
            let styled = styles.find_map(|it| it.split_once(':').filter(|it| it.0.trim() == name));
            styled.map(|it| it.1.trim()).or(it.attribute(name))
        })
    };
    let number = |text: &str| Some(svgtypes::LengthListParser::from(text).next()?.ok()?.number);
    let place = |name| {
        node.descendants()
            .find_map(|it| number(it.attribute(name)?))
            .unwrap_or(0.0)
    };
    let size = property("font-size").and_then(number).unwrap_or(16.0);
    let words = node
        .descendants()
        .filter(Node::is_text)
        .filter_map(|it| it.text());
    let width = 0.55 * size * words.map(|it| it.trim().chars().count()).sum::<usize>() as f64;
    let before = match property("text-anchor") {
        Some("middle") => width / 2.0,
        Some("end") => width,
        _ => 0.0,
    };
    let numbers = [
        ("x", place("x") - before),
        ("y", place("y") - 0.8 * size),
        ("width", width),
        ("height", size),
        ("stroke-width", 1.0),
        ("stroke-miterlimit", TEXT_MARK.into()),
    ];
    let transform = node.attribute("transform").unwrap_or_default();
    let words = [
        ("fill", "none"),
        ("stroke", "black"),
        ("transform", transform),
    ];
    let all = numbers
        .map(|(name, value)| (name.to_owned(), value.to_string()))
        .into_iter();
    let is_drawn = !node
        .ancestors()
        .any(|it| it.tag_name().name() == "clipPath");
    is_drawn.then(|| {
        all.chain(words.map(|(name, value)| (name.into(), value.into())))
            .collect()
    })
}

impl PlainSvg {
    pub fn new(text: &str) -> Result<Self, String> {
        let options = ParsingOptions {
            allow_dtd: true,
            nodes_limit: MAX_NODES,
            ..Default::default()
        };
        let document = Document::parse_with_options(text, options)
            .map_err(|error| format!("the SVG is not valid XML: {error}"))?;
        let root = document.root_element();
        if root.tag_name().name() != "svg" {
            return Err(format!(
                "the XML is a {:.40}, not an SVG",
                root.tag_name().name()
            ));
        } else if (root.prev_siblings())
            .any(|it| it.pi().is_some_and(|it| it.target == "xml-stylesheet"))
        {
            return Err(unsupported("a style sheet in another file"));
        }
        let sheets = root
            .descendants()
            .filter(|it| it.tag_name().name() == "style");
        if let Some(media) = sheets
            .clone()
            .filter_map(|it| it.attribute("media"))
            .find(|it| !["", "all", "screen"].contains(it))
        {
            return Err(unsupported(&format!("a style sheet for the media {media}")));
        }
        let texts = sheets.flat_map(|it| it.children()).filter(Node::is_text);
        let css = without_comments(&String::from_iter(texts.filter_map(|it| it.text())));
        let sheet = StyleSheet::parse(&css)?;
        let mut plain = Self {
            root: attributes(root, &sheet)?,
            body: String::new(),
            left_out: BTreeSet::new(),
        };
        plain.add_children(root, &sheet, 1, plain.has_canvas())?;
        Ok(plain)
    }

    /// Without a canvas of its own, a drawing takes whatever room a viewer has.
    pub fn has_canvas(&self) -> bool {
        let is_fixed = |it| {
            self.root
                .get(it)
                .is_some_and(|it| !it.ends_with('%') && it != "auto")
        };
        self.root.contains_key("viewBox") || (is_fixed("width") && is_fixed("height"))
    }

    fn add_children(
        &mut self,
        parent: Node,
        sheet: &StyleSheet,
        depth: u32,
        has_canvas: bool,
    ) -> Result<(), String> {
        if depth > MAX_DEPTH {
            return Err(format!(
                "the SVG cannot be read: it is nested over {MAX_DEPTH} deep"
            ));
        }
        let is_svg =
            |it: &Node| it.is_element() && it.tag_name().namespace().is_none_or(|it| it == SVG);
        for node in parent.children().filter(is_svg) {
            let tag = node.tag_name().name();
            let kind = match tag {
                "text" | "flowRoot" => Some("text"),
                "image" => Some("images"),
                "foreignObject" => Some("foreign objects"),
                _ => None,
            };
            self.left_out.extend(kind);
            if let Some(stand_in) = (tag == "text").then(|| text_box(node)).flatten() {
                self.body += &(start_tag("rect", &stand_in) + "</rect>");
            }
            if kind.is_some()
                || ["style", "script", "metadata", "title", "desc", "font"].contains(&tag)
            {
                continue;
            }
            let attributes = attributes(node, sheet)?;
            let is_full = |name| attributes.get(name).is_some_and(|it| it == "100%");
            let is_relative = |(name, value): (&String, &String)| {
                is_length(name) && value.strip_suffix('%').is_some_and(|it| it != "0")
            };
            if !has_canvas && ["rect", "circle", "ellipse", "use"].contains(&tag) {
                // Such a rectangle is the background, however large the viewer makes it.
                if tag == "rect" && is_full("width") && is_full("height") {
                    continue;
                } else if attributes.iter().any(is_relative) {
                    return Err(unsupported("a length in per cent, with no viewBox or size"));
                }
            }
            self.body += &start_tag(tag, &attributes);
            self.add_children(
                node,
                sheet,
                depth + 1,
                has_canvas || attributes.contains_key("viewBox"),
            )?;
            self.body += &format!("</{tag}>");
        }
        Ok(())
    }
}
