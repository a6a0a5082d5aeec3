//! The report: one page on all three games.

mod life;
mod spoof;
mod tables;
mod tangram;

use maud::{Markup, html};
use parlor_formats::records::Record;
use parlor_jobs::batch::ItemRecord;
use parlor_jobs::report::{Exhibit, Report};
use parlor_jobs::store::Files;

use crate::Result;
use crate::page::{page, records_file};

const TITLE: &str = "Three pastimes, solved";

/// The page, and the files that it links to.
pub fn render(report: &Report) -> Result<(Vec<u8>, Files)> {
    let mut files = Files::new();
    let body = html! {
        h1 { (TITLE) }
        p {
            "A guessing game, a dissection puzzle and a game that plays itself. Every number and \
             picture here was computed by " b { "parlor" } ", and each comes with the data \
             behind it."
        }
        nav {
            a href="#spoof" { "Spoof" } a href="#tangram" { "Tangram" } a href="#life" { "Life" }
        }
        section #spoof { (spoof::section(report, &mut files)?) }
        section #tangram { (tangram::section(report, &mut files)) }
        section #life { (life::section(report, &mut files)) }
    };
    Ok((page(TITLE, body), files))
}

/// The pictures of a catalogue's entries, each with its group, and a link to their records.
struct Exhibits<'a> {
    pictures: Vec<(&'a str, Option<Markup>)>,
    data: Markup,
}

impl<'a> Exhibits<'a> {
    fn new<A: Record, D>(
        exhibits: &'a [Exhibit<A, D>],
        draw: impl Fn(&str, &D) -> Option<Markup>,
        files: &mut Files,
        file: &str,
    ) -> Self {
        let picture = |it: &'a Exhibit<A, D>| (&*it.group, draw(&it.record.name, &it.detail));
        let records = exhibits.iter().map(|exhibit| &exhibit.record);
        Self {
            pictures: exhibits.iter().map(picture).collect(),
            data: records_file::<ItemRecord<A>>(files, file, records),
        }
    }

    fn gallery(&self, groups: &[&str]) -> Markup {
        let of_group = |group| self.pictures.iter().filter(move |it| &it.0 == group);
        let pictures = groups.iter().flat_map(of_group).flat_map(|it| &it.1);
        html! {
            div.gallery { @for picture in pictures { (picture) } }
            p.data { "Data: " (self.data) }
        }
    }
}
