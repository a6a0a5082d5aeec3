//! The report: one page on all three games, computed from the catalogues in `data/`.

mod life;
mod spoof;
mod tangram;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use maud::{Markup, Render, html};

use crate::batch::{self, Finding, Job};
use crate::cli::{Common, Status};
use crate::input::{Contents, Reader, Table};
use crate::output::{Folder, Layout, Printer, Record, data_file, page};

const TITLE: &str = "Three pastimes, solved";
const LAYOUT: Layout = Layout {
    title: TITLE,
    fields: &["report"],
    brief: &["report"],
};

pub fn write(common: &Common) -> Result<Status> {
    let path = common.out.as_deref().unwrap_or(Path::new("notebooks-out"));
    let folder = Folder::create(path)?;
    let index = folder.begin("index.html")?;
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
        section #spoof { (spoof::section(&folder, common.seed)?) }
        section #tangram { (tangram::section(&folder)?) }
        section #life { (life::section(&folder)?) }
    };
    index.commit_with(page(TITLE, body).as_bytes())?;
    let mut printer = Printer::to_stdout(&LAYOUT, common.format)?;
    printer.print(&Record::default().with("report", path.join("index.html").to_string_lossy()))?;
    printer.finish()?;
    Ok(Status::Answered)
}

/// One column of a catalogue.
fn column(catalogue: &str, name: &str) -> Result<Vec<String>> {
    let table =
        Table::find(catalogue, &[&[name]], Default::default()).map_err(|cause| anyhow!(cause))?;
    let table = table.with_context(|| format!("a built-in catalogue has no {name} column"))?;
    let column = table.column(name);
    Ok(table.map(|row| row.cell(column).to_owned()).collect())
}

/// What a command finds for each entry of a catalogue.
struct Survey<Picture> {
    groups: BTreeMap<String, Vec<Finding<Picture>>>,
    /// A link to all the records.
    data: Markup,
}

impl<Picture: Render> Survey<Picture> {
    /// Runs `job` on `catalogue`, writes its records to `file`, and groups them by the column `by`.
    fn new<J: Job<Picture = Picture>>(
        job: &J,
        catalogue: &str,
        by: &str,
        folder: &Folder,
        file: &str,
    ) -> Result<Self> {
        let items = job
            .reader()
            .split(Contents::built_in(catalogue))
            .map_err(|cause| anyhow!(cause))?;
        let (mut groups, mut records) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (item, group) in items.into_iter().zip(column(catalogue, by)?) {
            let finding = batch::examine(job, item, true);
            ensure!(
                finding.status == Status::Answered,
                "a built-in figure failed: {}",
                finding.record.get("reason")
            );
            records.push(finding.record.clone());
            groups.entry(group).or_default().push(finding);
        }
        Ok(Self {
            groups,
            data: data_file(folder, file, J::LAYOUT.fields, &records)?,
        })
    }

    fn group(&self, name: &str) -> impl Iterator<Item = &Finding<Picture>> + Clone {
        self.groups.get(name).into_iter().flatten()
    }

    fn gallery<'a>(&self, findings: impl Iterator<Item = &'a Finding<Picture>>) -> Markup
    where
        Picture: 'a,
    {
        html! {
            div.gallery {
                @for picture in findings.filter_map(|finding| finding.picture.as_ref()) {
                    (picture)
                }
            }
            p.data { "Data: " (self.data) }
        }
    }
}
