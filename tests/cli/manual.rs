//! The README and the manual: their console examples run as printed, and their links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Sandbox;

const TOP: &str = env!("CARGO_MANIFEST_DIR");
/// The files of the checkout that examples use.
const USED: [&str; 3] = [
    "tests/data/tangram-drawings",
    "tests/data/tangram-pictures",
    "strategies/examples",
];

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = ["docs", "docs/guides"].map(|it| fs::read_dir(Path::new(TOP).join(it)).unwrap());
    let paths = docs.into_iter().flatten().map(|it| it.unwrap().path());
    (paths.filter(|path| path.is_file()))
        .chain([Path::new(TOP).join("README.md")])
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

/// The name and contents of each block that follows a sentence ending in "as `NAME`:".
fn files_to_save(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.match_indices("`:\n\n```").filter_map(|(at, mark)| {
        let name = page[..at]
            .rsplit_once('`')
            .filter(|it| it.0.ends_with(" as "))?
            .1;
        let block = page[at + mark.len()..].split_once('\n')?.1;
        Some((name, block.split_once("```")?.0))
    })
}

/// Runs each chosen page's examples in order, in a folder of that page's own.
fn run_examples(is_chosen: impl Fn(&str) -> bool) {
    let (sandbox, cases) = (Sandbox::new(), trycmd::TestCases::new());
    cases.register_bin("parlor", Path::new(env!("CARGO_BIN_EXE_parlor")));
    let mut count = 0;
    for (path, text) in pages().filter(|(_, text)| is_chosen(text)) {
        for command in text.lines().filter_map(|line| line.strip_prefix("$ ")) {
            // trycmd would pass over any other program in silence.
            assert!(command.starts_with("parlor "), "{path:?}: {command}");
            count += 1;
        }
        let name = path.file_stem().unwrap().to_string_lossy();
        sandbox.write(&format!("{name}.md"), &text);
        fs::create_dir(sandbox.path(&format!("{name}.in"))).unwrap();
        for folder in USED.iter().filter(|&folder| text.contains(folder)) {
            for entry in fs::read_dir(Path::new(TOP).join(folder)).unwrap().flatten() {
                let copy = format!("{name}.in/{folder}/{}", entry.file_name().display());
                sandbox.write(&copy, fs::read(entry.path()).unwrap_or_default());
            }
        }
        for (file, contents) in files_to_save(&text) {
            sandbox.write(&format!("{name}.in/{file}"), contents);
        }
        cases.case(sandbox.path(&format!("{name}.md")));
    }
    assert!(count > 0);
    cases.run();
}

fn needs_python(page: &str) -> bool {
    (page.lines()).any(|line| line.starts_with("$ ") && line.contains(".py"))
}

#[test]
fn the_examples_run_as_printed() {
    run_examples(|page| !needs_python(page));
}

#[test]
#[ignore = "needs python3"]
fn the_python_examples_run_as_printed() {
    run_examples(needs_python);
}

#[test]
fn links_lead_to_files_and_headings() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase();
        let is_dropped = |letter: char| !letter.is_alphanumeric() && letter != '-';
        words.replace(' ', "-").replace(is_dropped, "")
    };
    for (path, text) in pages() {
        let links = text.split("](").skip(1).map(|rest| rest.split(')'));
        let images = text.split("src=\"").skip(1).map(|rest| rest.split('"'));
        let links = links.chain(images).filter_map(|mut rest| rest.next());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => path.clone(),
                file => path.with_file_name(file),
            };
            assert!(target.exists(), "{path:?}: {link}");
            if !heading.is_empty() {
                let page = fs::read_to_string(target).unwrap();
                let mut headings = page.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|it| anchor(it) == heading), "{path:?}: {link}");
            }
        }
    }
}

#[test]
fn completions_know_every_level_of_command() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Sandbox::new().run(&format!("completions {shell}")).stdout;
        for word in ["tangram", "check-bot", "soup-prefix"] {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
}

#[test]
fn the_binary_carries_its_notices() {
    let notices = Sandbox::new().run("notices").stdout;
    assert!(notices.contains("Bitstream Vera") && notices.contains("nalgebra"));
}
