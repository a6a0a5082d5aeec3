//! What the page sends to start a job, and the command that would do the same.
//!
//! An order can name no file and no program. Its inputs are bytes in memory, and it may have only
//! the settings that its screen lists.

use base64::prelude::{BASE64_STANDARD, Engine};
use parlor_formats::settings::{self, Settings};
use parlor_formats::{Input, has_extension};
use parlor_jobs::RunSettings;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::limits::MAX_FILES;
use crate::reply::Refusal;

/// A longer list of names is cut short in a title or a note.
const MAX_NAMED: usize = 3;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Order {
    pub settings: Settings,
    pub files: Vec<File>,
    /// Of built-in figures, or one pattern's name or text.
    pub names: Vec<String>,
    /// A pattern that was drawn.
    pub cells: Option<Vec<[i64; 2]>>,
}

#[derive(Deserialize)]
pub struct File {
    /// With its folders, if it came in one.
    pub name: String,
    /// In base64.
    data: String,
}

impl File {
    pub fn input(&self) -> Result<Input, Refusal> {
        let bytes = BASE64_STANDARD.decode(&self.data).map_err(Refusal::wrong)?;
        Ok(Input::memory(&self.name, bytes))
    }
}

/// The inputs of a batch.
#[derive(Default)]
pub struct Uploads {
    pub inputs: Vec<Input>,
    /// The files and folders, as they would be typed.
    pub arguments: Vec<String>,
    pub note: Option<String>,
}

impl Uploads {
    pub fn add(&mut self, argument: &str, input: Input) {
        self.inputs.push(input);
        let argument = path_argument(argument);
        if self.arguments.last() != Some(&argument) {
            self.arguments.push(argument);
        }
    }

    pub fn size(&self) -> usize {
        self.inputs.iter().map(size_of_input).sum()
    }

    pub fn title(&self) -> String {
        first_few(&self.arguments)
    }
}

pub fn size_of_input(input: &Input) -> usize {
    match input {
        Input::Memory { bytes, .. } => bytes.len(),
        Input::Path(_) => 0,
    }
}

fn first_few(names: &[String]) -> String {
    let more = if names.len() > MAX_NAMED { ", …" } else { "" };
    names[..names.len().min(MAX_NAMED)].join(", ") + more
}

pub fn path_argument(name: &str) -> String {
    if name.starts_with('-') {
        format!("./{name}")
    } else {
        name.to_owned()
    }
}

impl Order {
    /// The request that its settings give, if each is among the words of `allowed`.
    pub fn request<T: DeserializeOwned>(&self, allowed: &[&str]) -> Result<T, Refusal> {
        let is_allowed = |name: &str| {
            allowed
                .iter()
                .flat_map(|it| it.split(' '))
                .any(|it| it == name)
        };
        match self.settings.keys().find(|name| !is_allowed(name)) {
            Some(name) => Err(Refusal::wrong(format!("the page has no setting {name:?}"))),
            None => settings::parse(&self.settings).map_err(Refusal::wrong),
        }
    }

    pub fn seed(&self) -> Result<u64, Refusal> {
        let run: RunSettings = settings::parse(&self.settings).map_err(Refusal::wrong)?;
        Ok(run.seed)
    }

    pub fn setting(&self, name: &str) -> Option<&str> {
        self.settings.get(name)?.first().map(String::as_str)
    }

    /// As on the command line, a folder gives only its files that have one of `extensions`.
    pub fn uploads(&mut self, extensions: &[&str]) -> Result<Uploads, Refusal> {
        if self.files.len() > MAX_FILES {
            return Err(Refusal::wrong(format!(
                "one job may have {MAX_FILES} files"
            )));
        }
        let (mut uploads, mut passed) = (Uploads::default(), Vec::new());
        self.files
            .sort_by(|a, b| a.name.split('/').cmp(b.name.split('/')));
        for file in std::mem::take(&mut self.files) {
            let (top, below) = file.name.split_once('/').unwrap_or((&file.name, ""));
            let is_hidden = below.split('/').any(|part| part.starts_with('.'));
            match below.is_empty() || (has_extension(below, extensions) && !is_hidden) {
                true => uploads.add(top, file.input()?),
                false => passed.push(file.name),
            }
        }
        uploads.note = (!passed.is_empty()).then(|| {
            let (count, names, endings) = (passed.len(), first_few(&passed), extensions.join(", ."));
            format!(
                "passed over {names} ({count} in all); a folder gives its files that end in .{endings}, \
                 unless they are hidden"
            )
        });
        if uploads.inputs.is_empty() && self.names.is_empty() && self.cells.is_none() {
            return Err(Refusal::wrong(
                uploads.note.as_deref().unwrap_or("there is no input"),
            ));
        }
        Ok(uploads)
    }
}

/// The command line of `job`, quoted for a POSIX shell.
pub fn command(job: &str, arguments: &[String], settings: &Settings) -> String {
    let mut words = Vec::from_iter(job.split(' ').map(str::to_owned).chain(arguments.to_vec()));
    for (name, values) in settings {
        for value in values {
            match value.as_str() {
                "false" => {}
                "true" => words.push(format!("--{name}")),
                _ if value.starts_with('-') => words.push(format!("--{name}={value}")),
                _ => words.extend([format!("--{name}"), value.clone()]),
            }
        }
    }
    let words = Vec::from_iter(words.iter().map(|it| it.replace('\0', "")));
    format!(
        "parlor {}",
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    )
}
