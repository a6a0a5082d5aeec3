//! External bots when the referee is killed or hung up on. The referee is another run of this
//! executable, and its bot reports through a named pipe, which closes once all that hold it end.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use parlor_spoof::Rules;
use parlor_strategies::{Entrant, Program, Table};

const FOLDER: &str = "PARLOR_TEST_BOT_FOLDER";

/// The referee of the tests below. Run by itself, it does nothing.
#[test]
fn referee() {
    let Some(folder) = std::env::var_os(FOLDER) else {
        return;
    };
    let rules = "1-1 single-round".parse::<Rules>().unwrap();
    let program = Program::new("sh bot.sh")
        .unwrap()
        .in_folder(Path::new(&folder));
    let entrants = [
        Entrant::from_program("bot", program.with_move_timeout(Duration::from_secs(600))),
        Entrant::built_in("random", &rules).unwrap(),
    ];
    assert_eq!(
        Table::new(rules, &entrants, 0).unwrap().play().forfeit,
        None
    );
}

/// Starts a referee that ignores SIGHUP, as under `nohup`. Its bot runs `script` when first asked
/// to move, with the report on descriptor 3.
fn start(name: &str, script: &str) -> (Child, BufReader<File>, PathBuf) {
    let folder =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{}", std::process::id()));
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    let script = format!("exec 3>report; read -r start; read -r hide; {script}");
    std::fs::write(folder.join("bot.sh"), script).unwrap();
    let report = folder.join("report");
    assert!(
        Command::new("mkfifo")
            .arg(&report)
            .status()
            .unwrap()
            .success()
    );
    let referee = Command::new("sh")
        .args([
            "-c",
            r#"trap '' HUP; export REFEREE=$$; exec "$0" --exact programs::referee"#,
        ])
        .arg(std::env::current_exe().unwrap())
        .env(FOLDER, &folder)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    (referee, BufReader::new(File::open(report).unwrap()), folder)
}

fn rest_of(mut report: impl Read, folder: &Path) -> String {
    let mut rest = String::new();
    report.read_to_string(&mut rest).unwrap();
    std::fs::remove_dir_all(folder).unwrap();
    rest
}

#[test]
fn a_hung_bot_and_its_children_end_with_a_killed_referee() {
    let script = "(sleep 300; echo child lives >&3) & echo hung >&3; wait; echo bot lives >&3";
    let (mut referee, mut report, folder) = start("killed", script);
    let mut line = String::new();
    report.read_line(&mut line).unwrap();
    assert_eq!(line, "hung\n");
    referee.kill().unwrap();
    referee.wait().unwrap();
    assert_eq!(rest_of(report, &folder), "");
}

#[test]
fn an_ignored_hang_up_does_not_reach_a_bot() {
    let script = "kill -HUP $REFEREE -$$; echo plays on >&3; echo 0; read -r call; echo 0";
    let (mut referee, report, folder) = start("hung-up", script);
    assert_eq!(rest_of(report, &folder), "plays on\n");
    assert!(referee.wait().unwrap().success());
}

#[test]
fn a_program_tells_its_words_and_folder() {
    let program = Program::new("python3 'my bots/a.py'").unwrap();
    assert_eq!(program.words(), ["python3", "my bots/a.py"]);
    assert_eq!(program.folder(), None);
    assert_eq!(
        program.in_folder(Path::new("d")).folder(),
        Some(Path::new("d"))
    );
}
