//! End-to-end tests of the binary, as one executable.

mod common;
#[cfg(unix)]
mod contest;
mod corpus;
mod life;
mod life_collections;
mod limits;
mod manual;
mod misreading;
#[cfg(unix)]
mod outside_bots;
#[cfg(unix)]
mod overwriting;
mod released;
mod report;
mod runs;
mod serve;
mod spoof;
mod spoof_charts;
mod spoof_rules;
mod spoof_solving;
mod spoof_tournaments;
mod tangram;

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// An empty folder to run `parlor` in.
struct Sandbox(tempfile::TempDir);

struct Output {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Sandbox {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a copy of the fixtures' `folder` at `place`.
    fn with_fixtures(folder: &str, place: &str) -> Self {
        let (sandbox, data) = (
            Self::new(),
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data"),
        );
        for entry in Path::new(data).join(folder).read_dir().unwrap().flatten() {
            let name = format!("{place}/{}", entry.file_name().display());
            sandbox.write(&name, std::fs::read(entry.path()).unwrap());
        }
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `arguments` are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_parlor"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        // A script's background job inherits some signals as ignored.
        #[cfg(unix)]
        #[expect(unsafe_code)]
        // SAFETY: `signal` may be called between fork and exec.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut command, || {
                for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM] {
                    libc::signal(signal, libc::SIG_DFL);
                }
                Ok(())
            })
        };
        command
    }

    fn run(&self, arguments: &str) -> Output {
        self.pipe("", arguments)
    }

    fn pipe(&self, input: &str, arguments: &str) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Runs with `--format json`, and checks the exit status.
    #[track_caller]
    fn json(&self, arguments: &str, status: i32) -> Vec<Value> {
        let output = self.run(&format!("{arguments} --format json"));
        assert_eq!(
            output.status, status,
            "{arguments}: {}{:.500}",
            output.stderr, output.stdout
        );
        output
            .stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

#[cfg(unix)]
fn send(signal: &str, child: &std::process::Child) {
    let kill = format!("kill -{signal} {}", child.id());
    Command::new("sh").args(["-c", &kill]).status().unwrap();
}

fn wait_until(mut is_ready: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !is_ready() {
        assert!(start.elapsed().as_secs() < 600, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

type Row = HashMap<String, String>;

fn csv_rows(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

fn fixture(name: &str) -> String {
    std::fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/data")
            .join(name),
    )
    .unwrap()
}

fn column<'a>(records: &'a [Value], name: &str) -> Vec<&'a str> {
    records
        .iter()
        .map(|record| record[name].as_str().unwrap_or_default())
        .collect()
}
