//! Writing a first bot, for its author to improve.

use std::path::Path;

use parlor_formats::has_extension;
use parlor_formats::records::Record;
use serde::Serialize;

use crate::{Context, Error, Result};

/// Each with its extensions.
const STARTERS: [(&[&str], &str); 2] = [
    (&["py"], include_str!("starters/bot.py")),
    (&["js", "mjs", "cjs"], include_str!("starters/bot.js")),
];

#[derive(Debug, Default, Serialize)]
pub struct StarterRecord {
    pub file: String,
    /// The commands that check it, and that rank it.
    pub check: String,
    pub contest: String,
}

impl Record for StarterRecord {
    const TITLE: &str = "A Spoof bot to start from";
}

pub fn run(file: &Path, context: &Context) -> Result<StarterRecord> {
    let starter = STARTERS.iter().find(|it| has_extension(file, it.0));
    let cause = "the file's name must end in .py for Python, or .js for JavaScript";
    let (_, text) = starter.ok_or_else(|| Error::request(cause))?;
    if file.symlink_metadata().is_ok() {
        return Err(Error::write(
            file,
            "it is there already; choose another name",
        ));
    }
    let folder = file
        .parent()
        .filter(|it| *it != "")
        .unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder).map_err(|cause| Error::write(folder, cause))?;
    context.guard.file(file)?.write(text.as_bytes())?;
    // It has a `#!` line, so `exec:FILE` can then start it.
    #[cfg(unix)]
    file.metadata()
        .and_then(|written| {
            use std::os::unix::fs::PermissionsExt;
            let mode = written.permissions().mode();
            std::fs::set_permissions(file, PermissionsExt::from_mode(mode | (mode & 0o444) >> 2))
        })
        .map_err(|cause| Error::write(file, cause))?;
    let quoted = |text: &str| shlex::try_quote(text).unwrap_or_default().into_owned();
    let [name, folder] = [file, folder].map(|it| quoted(&it.to_string_lossy()));
    Ok(StarterRecord {
        file: file.display().to_string(),
        check: format!("parlor spoof check-bot {name}"),
        contest: format!("parlor spoof contest {folder} --bot nash --bot honest --out results"),
    })
}
