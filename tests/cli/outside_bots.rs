//! Bots that are other programs, here shell scripts.

use std::process::Command;

use serde_json::Value;

use crate::Sandbox;

/// Hides nothing and makes the first legal call, after running `extra` on every message.
fn script(extra: &str) -> String {
    format!(
        r#"while read -r line; do
  {extra}
  case $line in
    *'"hide"'*) echo 0 ;;
    *'"call"'*) rest=${{line#*\"legal\":\[}}; echo "${{rest%%[],]*}}" ;;
  esac
done
"#
    )
}

fn run(sandbox: &Sandbox, arguments: &str, last: &str) -> (i32, Vec<Value>) {
    let output = sandbox
        .command(arguments)
        .args([last, "--format", "json"])
        .output()
        .unwrap();
    let records = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    (
        output.status.code().unwrap(),
        records.map(Result::unwrap).collect(),
    )
}

/// The standing of `bot.sh` against `random`.
fn play(sandbox: &Sandbox, flags: &str) -> Value {
    let (status, standings) = run(
        sandbox,
        &format!("spoof tournament {flags} --bot random --bot"),
        "mine=exec:sh 'bot.sh'",
    );
    assert_eq!(status, 0);
    standings
        .into_iter()
        .find(|standing| standing["bot"] == "mine")
        .unwrap()
}

/// Whether every process listed in the file `pids` is gone, or is dead and waiting to be reaped.
fn all_ended(sandbox: &Sandbox) -> bool {
    sandbox.read("pids").split_whitespace().all(|pid| {
        let is_zombie = std::fs::read_to_string(format!("/proc/{pid}/stat"))
            .is_ok_and(|stat| stat.contains(") Z"));
        is_zombie
            || !Command::new("sh")
                .args(["-c", &format!("kill -0 {pid}")])
                .output()
                .unwrap()
                .status
                .success()
    })
}

#[test]
fn one_process_plays_a_table_from_one_seat() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bot.sh",
        format!("echo $$ >> pids\n{}", script("echo \"$line\" >> log")),
    );
    let standing = play(&sandbox, "--games 6 --tokens 2,1 --calls possible");
    assert_eq!(
        (
            standing["forfeits"].as_u64(),
            sandbox.read("pids").lines().count()
        ),
        (Some(0), 1)
    );

    let log: Vec<Value> = sandbox
        .read("log")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let of_type = |kind: &'static str| log.iter().filter(move |message| message["type"] == kind);
    assert_eq!((of_type("start").count(), of_type("end").count()), (6, 6));
    assert_eq!(of_type("hide").count(), of_type("reveal").count());
    assert!(
        of_type("start").all(|start| start["seat"] == 1 && start["rules"]["calls"] == "possible")
    );
    assert_eq!(
        of_type("start")
            .filter(|start| start["tokens"][1] == 2)
            .count(),
        3
    );
    let won = of_type("end").filter(|end| end["values"][1] == 1).count();
    assert_eq!(standing["score"], won as f64 / 6.0);
}

#[test]
fn seats_change_seldom_at_larger_tables_and_identities_never() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bot.sh",
        script("case $line in *start*) echo \"$line\" >> log ;; esac"),
    );
    play(&sandbox, "--games 12 --players 3 --bot honest");
    let seat = |line: &str| {
        let start: serde_json::Value = serde_json::from_str(line).unwrap();
        let seat = start["seat"].as_u64().unwrap();
        assert_eq!(start["identities"][seat as usize], 2);
        seat
    };
    let seats: Vec<u64> = sandbox.read("log").lines().map(seat).collect();
    assert_eq!(seats, [[2; 6], [1; 6]].concat());
}

#[test]
fn every_way_to_fail_forfeits_with_its_cause() {
    for (body, cause) in [
        (
            "read a; read b; echo oops >&2; exit 3",
            "exit status: 3) instead of answering `hide`; its last error output was \"oops\"",
        ),
        (
            "read a; read b; echo two; read c",
            "with \"two\", not a count",
        ),
        (
            "while read -r a; do case $a in *hide*) echo 9 ;; esac; done",
            "hid 9 tokens",
        ),
        ("while :; do printf xxxxxxxxxxxxxxxx; done", "\"xxxx"),
        ("while :; do echo 7; done", "7"),
    ] {
        let sandbox = Sandbox::new();
        let standing = play(
            sandbox.write("bot.sh", body),
            "--games 40 --move-timeout 60",
        );
        assert_eq!(
            (standing["forfeits"].as_u64(), standing["score"].as_f64()),
            (Some(40), Some(0.0)),
            "{body}"
        );
        assert!(
            standing["forfeit_cause"].as_str().unwrap().contains(cause),
            "{standing}"
        );
    }
}

#[test]
fn a_bot_that_crashes_once_plays_on() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bot.sh",
        script("[ -e crashed ] || { : > crashed; exit 1; }"),
    );
    assert_eq!(play(&sandbox, "--games 10")["forfeits"], 1);
}

const HANGER: &str = "sleep 600 &\necho $$ $! >> pids\nwait\n";

#[test]
fn a_hanging_bot_is_killed_with_its_children() {
    let sandbox = Sandbox::new();
    let standing = play(
        sandbox.write("bot.sh", HANGER),
        "--games 1000 --move-timeout 0.3",
    );
    assert!(
        standing["forfeits"] == 1000
            && standing["forfeit_cause"]
                .as_str()
                .unwrap()
                .contains("within 300ms")
    );
    assert!(sandbox.read("pids").lines().count() <= 3);
    crate::wait_until(|| all_ended(&sandbox));
}

#[test]
fn a_signal_leaves_no_bot_behind() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", HANGER).write("pids", "");
    let mut command = sandbox.command("spoof tournament --move-timeout 600 --bot random --bot");
    let mut child = command.arg("exec:sh bot.sh").spawn().unwrap();
    crate::wait_until(|| sandbox.read("pids").ends_with('\n'));
    crate::send("TERM", &child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    crate::wait_until(|| all_ended(&sandbox));
}

#[test]
fn check_bot_stops_at_the_first_unmet_requirement() {
    for (body, passes) in [
        ("exit 0".to_owned(), 0),
        (script("case $line in *'\"end\"'*) exit ;; esac"), 2),
        (script("case $line in *weather*) exit 1 ;; esac"), 3),
        (script("") + "sleep 600", 4),
        (script(""), 5),
    ] {
        let sandbox = Sandbox::new();
        let (status, checks) = run(
            sandbox.write("bot.sh", &body),
            "spoof check-bot",
            "sh bot.sh",
        );
        assert_eq!(
            checks
                .iter()
                .filter(|check| check["passed"] == true)
                .count(),
            passes,
            "{body}"
        );
        assert_eq!(
            (status, checks.len()),
            (i32::from(passes < 5), (passes + 1).min(5))
        );
    }
    let (_, checks) = run(&Sandbox::new(), "spoof check-bot", "./no-such-bot");
    assert!(
        checks[0]["cause"]
            .as_str()
            .unwrap()
            .contains("could not be started")
    );
}
