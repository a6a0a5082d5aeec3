//! The parts of a web page that needs no network and no script.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::grid::Grid;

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

/// A picture with a sentence under it. `class` is `chart`, `wide`, `silhouette` or `filmstrip`.
pub fn figure(class: &str, picture: Markup, caption: Markup) -> Markup {
    html! { figure class=(class) { (picture) figcaption { (caption) } } }
}

pub(super) fn html_table(grid: &Grid) -> Markup {
    html! {
        div.scroll { table {
            @if let Some(header) = &grid.header {
                thead { tr { @for name in header { th { (name) } } } }
            }
            tbody { @for row in &grid.rows { tr { @for cell in row { td { (cell) } } } } }
        } }
    }
}
