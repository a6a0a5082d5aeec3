//! The parts of a web page that needs no network and no script.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Record;
use super::record::readable;

pub fn page(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                // An empty icon keeps browsers from asking for one.
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { main { (body) } }
        }
    };
    // One figure to a line keeps the differences between two pages readable.
    page.into_string().replace("</figure>", "</figure>\n") + "\n"
}

/// A picture with a sentence under it. `class` is `chart`, `silhouette` or `filmstrip`.
pub fn figure(class: &str, picture: Markup, caption: Markup) -> Markup {
    html! { figure class=(class) { (picture) figcaption { (caption) } } }
}

pub fn html_table(fields: &[&str], records: &[Record]) -> Markup {
    let lines = |record: &Record, name: &str| match record.get(name).as_array() {
        Some(items) if items.iter().any(|item| item.is_object()) => {
            items.iter().map(readable).collect()
        }
        _ => vec![readable(record.get(name))],
    };
    html! {
        div.scroll { table {
            thead { tr { @for name in fields { th { (name.replace('_', " ")) } } } }
            tbody { @for record in records { tr { @for name in fields {
                td { @for (index, line) in lines(record, name).iter().enumerate() { @if index > 0 { br; } (line) } }
            } } } }
        } }
    }
}
