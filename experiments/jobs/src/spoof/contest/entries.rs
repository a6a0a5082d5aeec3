//! Finding a folder's entries, and how to run each.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use parlor_formats::{Cause, has_extension};

use parlor_strategies::Program;

use crate::{Context, Result};

/// By extension, the commands that can run a script. The first that is installed is used.
const INTERPRETERS: [(&[&str], &[&str]); 10] = [
    (&["py"], &["python3", "python"]),
    (&["js", "mjs", "cjs"], &["node"]),
    (&["sh", "bash"], &["bash", "sh"]),
    (&["rb"], &["ruby"]),
    (&["pl"], &["perl"]),
    (&["lua"], &["lua"]),
    (&["php"], &["php"]),
    (&["r"], &["Rscript"]),
    (&["jl"], &["julia"]),
    (&["java"], &["java"]),
];
const POLICIES: &[&str] = &["csv", "tsv", "policy"];
/// Files that are surely meant as entries, with what each needs first.
const UNREADY: [(&[&str], &str); 4] = [
    (
        &["c", "cc", "cpp", "cs", "go", "hs", "kt", "rs", "ts"],
        "is source code, which must be compiled first",
    ),
    (
        &["7z", "gz", "rar", "tar", "tgz", "zip"],
        "is an archive, which must be unpacked first",
    ),
    (
        &["ipynb"],
        "is a notebook, which must be saved as a script first",
    ),
    (
        &["ods", "xls", "xlsx"],
        "is a spreadsheet, which must be saved as CSV first",
    ),
];
/// How executables start on Linux, Windows and macOS.
const EXECUTABLES: [&[u8]; 3] = [b"\x7fELF", b"MZ\x90", b"\xcf\xfa\xed\xfe"];
/// Among several programs in a subfolder, the first of these names is the bot.
const MAIN_NAMES: [&str; 5] = ["bot", "main", "run", "index", "__main__"];
/// Python looks beside a script first, so a student's file of such a name would break every other bot.
const PYTHON_MODULES: &str = "abc bisect code collections copy dataclasses enum functools hashlib heapq \
    inspect itertools json keyword logging math numbers operator pathlib pickle queue random re select \
    signal statistics string struct subprocess token types typing warnings";
/// Runs a script with its folder searched last.
const PYTHON_SHIM: &str = "import sys; sys.path.append(sys.path.pop(0)); import runpy; \
    runpy.run_path(sys.argv.pop(), run_name='__main__')";
const LITTER: [&str; 2] = ["__pycache__", "__MACOSX"];
/// A line with one of these words may name a module.
const IMPORTS: [&str; 7] = [
    "import", "include", "load", "require", "source", "use", "using",
];
const MAX_SCRIPT: u64 = 1 << 20;

/// In order of how surely it is the bot of its subfolder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// The words before the file's name in its command.
    Program(Vec<String>),
    Policy,
    /// Why it cannot play.
    Unfit(String),
}

pub(super) struct Entry {
    pub label: String,
    /// The file or subfolder that it is.
    pub root: PathBuf,
    /// The file to run or read.
    pub file: PathBuf,
    pub kind: Kind,
}

fn name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn stem(path: &Path) -> String {
    let stem = path.file_stem().filter(|_| !path.is_dir());
    stem.map_or_else(|| name(path), |it| it.to_string_lossy().into_owned())
}

fn start_of(file: &Path, length: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(file)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn children(folder: &Path, context: &Context) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?
        .map(|it| Ok(it?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    let is_output = |path: &Path| context.out.as_ref().is_some_and(|out| out.is_output(path));
    paths
        .retain(|it| !name(it).starts_with('.') && !LITTER.contains(&&*name(it)) && !is_output(it));
    paths.sort();
    Ok(paths)
}

/// `None` for a file that is no entry.
pub(super) fn kind(file: &Path) -> Option<Kind> {
    // A pipe would be waited on for ever.
    let start = match (file.is_file() || !file.exists()).then(|| start_of(file, 256))? {
        Ok(start) => start,
        Err(cause) => return Some(Kind::Unfit(format!("could not be read: {cause}"))),
    };
    let (text, is_installed) = (String::from_utf8_lossy(&start), |it: &str| {
        which::which(it).is_ok()
    });
    let first_line = text
        .trim_start_matches('\u{feff}')
        .lines()
        .next()
        .unwrap_or_default();
    let words = first_line
        .strip_prefix("#!")
        .unwrap_or_default()
        .split_whitespace();
    let named = Vec::from_iter(
        words
            .skip_while(|it| it.ends_with("/env") || *it == "-S")
            .map(str::to_owned),
    );
    let usual = INTERPRETERS
        .iter()
        .find(|it| has_extension(file, it.0))
        .map(|it| it.1);
    let usual = usual.map(|all| {
        all.iter()
            .copied()
            .find(|it| is_installed(it))
            .unwrap_or(all[0])
    });
    Some(match (named.first(), usual) {
        // A `#!` line often has a path on its author's machine.
        (Some(program), Some(usual)) if !is_installed(program) => {
            Kind::Program(vec![usual.to_owned()])
        }
        (Some(_), _) => Kind::Program(named),
        (None, Some(usual)) => Kind::Program(vec![usual.to_owned()]),
        _ if has_extension(file, &["jar"]) => {
            Kind::Program(vec!["java".to_owned(), "-jar".to_owned()])
        }
        _ if has_extension(file, POLICIES) => Kind::Policy,
        _ if has_extension(file, &["dll", "dylib", "o", "so"]) => return None,
        _ if EXECUTABLES.iter().any(|it| start.starts_with(it)) => Kind::Program(Vec::new()),
        _ => Kind::Unfit(
            UNREADY
                .iter()
                .find(|it| has_extension(file, it.0))?
                .1
                .to_owned(),
        ),
    })
}

/// Whether the script `text` seems to read or import `other`.
fn uses(text: &str, other: &Path) -> bool {
    let (name, stem) = (name(other), stem(other));
    let has_word = |line: &str, word: &str, joiners: &str| {
        let is_edge = |side: Option<char>| {
            side.is_none_or(|it| !it.is_alphanumeric() && !joiners.contains(it))
        };
        let mut places = line.match_indices(word).map(|it| it.0);
        places.any(|at| {
            is_edge(line[..at].chars().next_back())
                && is_edge(line[at + word.len()..].chars().next())
        })
    };
    let imports = |line: &str| {
        IMPORTS.iter().any(|it| has_word(line, it, "_")) && has_word(line, &stem, "_-")
    };
    let is_named = if other.is_dir() {
        text.contains(&format!("{name}/"))
    } else {
        has_word(text, &name, "_-")
    };
    is_named || text.lines().any(imports)
}

fn script(file: &Path) -> String {
    let is_script = matches!(kind(file), Some(Kind::Program(words)) if !words.is_empty());
    let bytes = is_script.then(|| start_of(file, MAX_SCRIPT).ok()).flatten();
    String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
}

/// A subfolder's bot, or why it has none.
fn main_file(folder: &Path, context: &Context) -> Result<(PathBuf, Kind), String> {
    let all = children(folder, context).map_err(|cause| format!("could not be read: {cause}"))?;
    let mut found = Vec::from_iter(all.iter().filter_map(|it| Some((it.clone(), kind(it)?))));
    let best = found
        .iter()
        .map(|it| &it.1)
        .min()
        .map(std::mem::discriminant);
    found.retain(|it| Some(std::mem::discriminant(&it.1)) == best);
    let scripts = Vec::from_iter(found.iter().map(|it| (it.0.clone(), script(&it.0))));
    let is_module = |file: &Path| scripts.iter().any(|it| it.0 != file && uses(&it.1, file));
    let own = name(folder).to_lowercase();
    let place = |file: &Path| {
        MAIN_NAMES
            .iter()
            .chain([&&*own])
            .position(|it| stem(file).to_lowercase() == *it)
    };
    let rank = |file: &Path| (place(file).unwrap_or(usize::MAX), is_module(file));
    let best = found.iter().map(|it| rank(&it.0)).min();
    found.retain(|it| Some(rank(&it.0)) == best);
    let inner = Vec::from_iter(all.iter().filter(|it| it.is_dir() && !it.is_symlink()));
    match (&found[..], &inner[..]) {
        ([one], _) | ([one @ (_, Kind::Unfit(_)), ..], _) => Ok(one.clone()),
        // An unpacked archive is often a folder in a folder.
        ([], [only]) => main_file(only, context),
        ([], _) => Err("has no program or policy table in its folder".to_owned()),
        _ => {
            let names = Vec::from_iter(found.iter().map(|it| name(&it.0))).join(", ");
            Err(format!(
                "has several files that could be the bot ({names}); name only that one `bot`"
            ))
        }
    }
}

pub(super) fn find(folder: &Path, context: &Context) -> Result<Vec<Entry>> {
    let in_folder = |cause: Cause| cause.in_file(&folder.display().to_string());
    let (mut entries, mut passed) = (Vec::new(), Vec::new());
    if let Some(out) = context
        .out
        .as_ref()
        .map(|it| it.path(""))
        .filter(|it| it.is_dir())
        && same_file::is_same_file(out.join(".."), folder).unwrap_or(false)
        && main_file(&out, context).is_ok()
    {
        return Err(crate::Error::Request(format!(
            "--out is {}, which holds an entry",
            out.display()
        )));
    }
    for root in children(folder, context).map_err(|it| in_folder(it.into()))? {
        let (file, kind) = match root.is_dir() {
            true => main_file(&root, context).map_or_else(
                |it| (root.clone(), Some(Kind::Unfit(it))),
                |it| (it.0, Some(it.1)),
            ),
            false => (root.clone(), kind(&root)),
        };
        match kind {
            Some(kind) => entries.push(Entry {
                label: stem(&root),
                root,
                file,
                kind,
            }),
            None => passed.push(name(&root)),
        }
    }
    // Source code beside the program that was built from it is no second entry.
    let playable = entries
        .iter()
        .filter(|it| !matches!(it.kind, Kind::Unfit(_)));
    let playable = BTreeSet::from_iter(playable.map(|it| it.label.clone()));
    let sources = entries.extract_if(.., |it| {
        matches!(it.kind, Kind::Unfit(_)) && playable.contains(&it.label)
    });
    passed.extend(sources.map(|it| name(&it.root)));
    let is_python = |it: &Entry| it.file == it.root && has_extension(&it.file, &["py"]);
    if (entries.iter().filter(|it| is_python(it)))
        .any(|it| PYTHON_MODULES.split(' ').any(|name| name == it.label))
    {
        for entry in entries.iter_mut().filter(|it| is_python(it)) {
            if let Kind::Program(words) = &mut entry.kind {
                words.extend(["-c", PYTHON_SHIM].map(str::to_owned));
            }
        }
    }
    let mut counts = BTreeMap::<String, usize>::new();
    entries
        .iter()
        .for_each(|it| *counts.entry(it.label.clone()).or_default() += 1);
    for entry in entries.iter_mut().filter(|it| counts[&it.label] > 1) {
        entry.label = name(&entry.root);
        context.observer.note(&format!(
            "{} keeps its extension, since another entry has its name",
            entry.label
        ));
    }
    if !passed.is_empty() {
        let (folder, names) = (folder.display(), passed.join(", "));
        context.observer.note(&format!(
            "{folder}: passed over what is no entry: {names:.500}"
        ));
    }
    match entries.is_empty() {
        true => Err(in_folder("the folder has no program or policy table".into()).into()),
        false => Ok(entries),
    }
}

/// The words before its name that run the file or folder at `path`, and the file, if it is a program.
pub(in crate::spoof) fn program_at(
    path: &Path,
    context: &Context,
) -> Option<(Vec<String>, PathBuf)> {
    let found = match path.is_dir() {
        true => main_file(path, context).ok()?,
        false => (path.to_owned(), kind(path).filter(|_| path.is_file())?),
    };
    match found {
        (file, Kind::Program(words)) => Some((words, file)),
        _ => None,
    }
}

/// The program that runs `file` in its folder, after `words`.
pub(in crate::spoof) fn program(mut words: Vec<String>, file: &Path) -> Result<Program> {
    let file = std::path::absolute(file)?;
    words.push(
        Path::new(".")
            .join(name(&file))
            .to_string_lossy()
            .into_owned(),
    );
    let program = Program::from_words(words).map_err(crate::Error::request)?;
    Ok(program.in_folder(file.parent().unwrap_or(&file)))
}

impl Entry {
    /// The files that its play may depend on: its own, and those beside it that its scripts use.
    pub fn files(&self, context: &Context) -> BTreeSet<PathBuf> {
        let beside = self.root.parent().and_then(|it| children(it, context).ok());
        let (mut beside, mut pending) = (beside.unwrap_or_default(), vec![self.root.clone()]);
        let (mut files, mut folders) = (BTreeSet::new(), BTreeSet::new());
        while let Some(path) = pending.pop() {
            // Links may lead round in a circle.
            if path.is_dir() && path.canonicalize().is_ok_and(|it| folders.insert(it)) {
                pending.extend(children(&path, context).unwrap_or_default());
            } else if path.is_file() && files.insert(path.clone()) {
                let text = script(&path);
                pending.extend(beside.extract_if(.., |it| *it != self.root && uses(&text, it)));
            }
        }
        files
    }
}
