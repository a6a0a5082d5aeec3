//! The flags that every command shares, and the command line as it was typed.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command};
use parlor_formats::records::Format;
use parlor_formats::{DecimalMark, ReadOptions, TextEncoding, settings};
use parlor_jobs::RunSettings;
use parlor_jobs::checkpoint::{Invocation, Shard};
use serde::Deserialize;

/// A request, in which a field that is given no value takes that of the flag of its name.
macro_rules! request {
    ($flags:ident => $($name:ident)::+ { $($field:ident $(: $value:expr)?),+ $(,)? }) => {
        $($name)::+ { $($field: request!(@value $flags.$field $($value)?)),+ }
    };
    (@value $flags:ident.$field:ident) => { $flags.$field.into() };
    (@value $flags:ident.$field:ident $value:expr) => { $value };
}

#[derive(Args, Deserialize)]
#[command(next_help_heading = "Options of every command")]
#[serde(rename_all = "kebab-case")]
pub struct Common {
    /// How results are printed; json is one object a line
    #[arg(long, global = true, ignore_case = true, default_value_t)]
    #[arg(value_parser = one_of(Format::ALL, Format::name))]
    #[serde(deserialize_with = "settings::one")]
    pub format: Format,
    /// Threads to use; results never depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    #[serde(default, deserialize_with = "settings::optional")]
    pub threads: Option<usize>,
    /// The seed of everything random
    #[arg(long, global = true, value_name = "N", default_value_t)]
    #[serde(deserialize_with = "settings::one")]
    pub seed: u64,
    /// Also write the results there, as a CSV and a web page with pictures
    #[arg(long, global = true, value_name = "DIR")]
    #[serde(default, deserialize_with = "settings::optional")]
    pub out: Option<PathBuf>,
    /// The encoding of text input, such as windows-1251, where the guess is wrong
    #[arg(long, global = true, value_name = "NAME")]
    #[serde(default, deserialize_with = "settings::optional")]
    pub encoding: Option<TextEncoding>,
    /// The decimal mark in tables, where a number like 1,250 leaves it in doubt
    #[arg(long, global = true, value_name = "MARK", ignore_case = true)]
    #[arg(value_parser = one_of(DecimalMark::ALL, DecimalMark::name))]
    #[serde(default, deserialize_with = "settings::optional")]
    pub decimal: Option<DecimalMark>,
    /// The most of one input to hold in memory; a table is held a row at a time
    #[arg(long, global = true, value_name = "MB")]
    #[arg(default_value_t = ReadOptions::default().max_megabytes)]
    #[serde(deserialize_with = "settings::one")]
    pub max_input_size: u64,
    /// Do part I of N of a batch, tournament or census, and keep it in --out for `parlor merge`
    #[arg(long, global = true, value_name = "I/N")]
    #[serde(default, deserialize_with = "settings::optional")]
    pub shard: Option<Shard>,
    /// Go on with the interrupted run in --out
    #[arg(long, global = true)]
    #[serde(deserialize_with = "settings::one")]
    pub resume: bool,
    /// Print the files that a batch, tournament or census would read and write, and do not run it
    #[arg(long, global = true)]
    #[serde(deserialize_with = "settings::one")]
    pub list_files: bool,
}

impl Common {
    pub fn settings(&self) -> RunSettings {
        request! { self => RunSettings {
            threads, seed, encoding, decimal, max_input_size, shard, resume, list_files,
            out: self.out.clone(),
        } }
    }
}

/// Reads one of a setting's `choices`, and lists them in the help.
pub fn one_of<T>(
    choices: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err: Display> + Copy + Send + Sync,
{
    let names = PossibleValuesParser::new(choices.iter().copied().map(name));
    names.try_map(|text| text.parse::<T>().map_err(|error| error.to_string()))
}

/// The command, and every setting's values as text.
#[derive(Default)]
pub struct Typed {
    pub invocation: Invocation,
    /// The names of all the command's flags.
    pub flags: Vec<String>,
    /// The arguments after the program's name.
    pub words: Vec<String>,
}

impl Typed {
    pub fn new(mut command: &Command, mut matches: &ArgMatches, arguments: &[OsString]) -> Self {
        let (mut words, mut flags, mut invocation) = (vec![], vec![], Invocation::default());
        while let Some((word, inner)) = matches.subcommand() {
            words.push(word);
            (command, matches) = (command.find_subcommand(word).unwrap_or(command), inner);
        }
        invocation.command = words.join(" ");
        for argument in command.get_arguments().filter(|it| it.get_id() != "help") {
            let id = argument.get_id().as_str();
            let name = argument.get_long().unwrap_or(id).to_owned();
            flags.extend(argument.get_long().map(str::to_owned));
            if let Ok(Some(values)) = matches.try_get_raw(id) {
                if matches.value_source(id) == Some(ValueSource::CommandLine) {
                    invocation.given.insert(name.clone());
                }
                let values = values.map(|value| value.to_string_lossy().into_owned());
                invocation.settings.insert(name, values.collect());
            }
        }
        let words = arguments
            .iter()
            .skip(1)
            .map(|it| it.to_string_lossy().into_owned())
            .collect();
        Self {
            invocation,
            flags,
            words,
        }
    }
}
