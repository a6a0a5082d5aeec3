//! A section away from its folder: inside someone else's page, or taken apart into picture files.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{PreEscaped, html};
use parlor_formats::records::Fields;

use crate::Section;
use crate::page::{STYLE, tables};

/// The frame that the page's own rules for `body` would give.
const FRAME: &str = "color: #22252a; background: #fbfaf7; font: 15px/1.5 system-ui, sans-serif; \
    max-width: 62rem; padding: 0.1rem 1rem;";
const KINDS: [(&str, &str); 5] = [
    ("svg", "image/svg+xml"),
    ("png", "image/png"),
    ("gif", "image/gif"),
    ("csv", "text/csv"),
    ("html", "text/html"),
];

/// A chart or drawing as a file of its own.
#[derive(Clone, Debug)]
pub struct Picture {
    pub title: String,
    /// Its file's extension.
    pub kind: &'static str,
    pub bytes: Vec<u8>,
}

fn kind_of(name: &str) -> Option<(&'static str, &'static str)> {
    let extension = name.rsplit('.').next()?;
    KINDS.into_iter().find(|it| it.0 == extension)
}

/// An SVG from a page, as a file.
pub(crate) fn standalone(svg: &str) -> String {
    svg.replacen("<svg ", "<svg xmlns=\"http://www.w3.org/2000/svg\" ", 1) + "\n"
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

impl Section {
    /// The section and a table of the `first` of `count` records, with its style kept to itself and
    /// the files that it shows inside it. Links to other files become plain text.
    pub fn embedded(&self, first: &[Fields], count: usize) -> String {
        let mut body = self.html.0.replace("<a href=", "<a data-file=");
        for (name, bytes) in &self.files {
            let source = format!("src=\"{name}\"");
            if let Some((_, media)) = kind_of(name).filter(|_| body.contains(&source)) {
                let data = BASE64_STANDARD.encode(bytes);
                body = body.replace(&source, &format!("src=\"data:{media};base64,{data}\""));
            }
        }
        let markup = html! {
            style { ".parlor { " (FRAME) (STYLE) " a[data-file] { color: inherit; } }" }
            div.parlor {
                (PreEscaped(body))
                (tables(first))
                @if count > first.len() { p.data { "The first " (first.len()) " of " (count) "." } }
            }
        };
        markup.into_string()
    }

    /// Its animations, then each inline SVG under its label or heading, then its other picture files.
    pub fn pictures(&self) -> Vec<Picture> {
        let of_file = |(name, bytes): &(String, Vec<u8>)| {
            let (kind, _) = kind_of(name).filter(|it| it.1.starts_with("image"))?;
            let (title, bytes) = (name.clone(), bytes.clone());
            Some(Picture { title, kind, bytes })
        };
        // Users' text is escaped, so these marks can only be our own.
        let inline = self.html.0.split("<svg ").skip(1).filter_map(|rest| {
            let inner = rest.split_once("</svg>")?.0;
            let label = between(inner.split_once('>')?.0, "aria-label=\"", "\"");
            let heading = || Some(between(inner, "<text", "</text>")?.split_once('>')?.1);
            let svg = standalone(&format!("<svg {inner}</svg>"));
            Some(Picture {
                title: label.or_else(heading).unwrap_or("chart").trim().to_owned(),
                kind: "svg",
                bytes: svg.into(),
            })
        });
        let mut pictures = Vec::from_iter(inline.chain(self.files.iter().filter_map(of_file)));
        pictures.sort_by_key(|it| it.kind != "gif");
        pictures
    }
}
