//! Bots that are other programs, here shell scripts.

use std::process::Command;

use serde_json::Value;

use crate::Sandbox;

/// Hides nothing and makes the first legal call, after running `extra` on every message.
pub fn script(extra: &str) -> String {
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
        sandbox.write("bot.sh", format!("read a; read b\n{HANGER}")),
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

#[test]
fn check_bot_names_the_cause() {
    let extra = |line: &str| script(&format!("case $line in *'\"call\"'*) {line} ;; esac"));
    for (body, flags, kind) in [
        (
            format!("sleep 600\n{}", script("")),
            "--start-timeout 0.2",
            "slow-start",
        ),
        (
            "read a; read b; sleep 600".to_owned(),
            "--move-timeout 0.2",
            "timeout",
        ),
        (
            "cat > /dev/null; echo 0".to_owned(),
            "--move-timeout 0.2",
            "no-flush",
        ),
        (
            "read a; read b; printf 0; read c".to_owned(),
            "--move-timeout 1",
            "no-flush",
        ),
        (extra("echo thinking"), "", "stray-output"),
        (extra("echo 1"), "", "extra-answer"),
        (format!("echo 0\n{}", script("")), "", "extra-answer"),
        (extra("exit 3"), "", "crash"),
        (
            format!("sleep 600 &\n{}", extra("exit 3")),
            "--move-timeout 600",
            "exit-with-child",
        ),
        (extra("echo -1; continue"), "", "illegal-move"),
    ] {
        let (sandbox, command) = (
            Sandbox::new(),
            format!("spoof check-bot --start-timeout=60 {flags}"),
        );
        let command = command.replace("--start-timeout=60 --start", "--start");
        let (_, checks) = run(sandbox.write("bot.sh", &body), &command, "sh bot.sh");
        assert_eq!(checks.last().unwrap()["kind"], kind, "{body}");
    }
}

#[test]
fn starting_has_its_own_limit_even_after_start_is_read() {
    let late = "case $line in *start*) [ -e ready ] || sleep 2; : > ready ;; esac";
    for body in [format!("sleep 2\n{}", script("")), script(late)] {
        let sandbox = Sandbox::new();
        let flags = "--games 2 --move-timeout 1.5 --start-timeout 60";
        assert_eq!(play(sandbox.write("bot.sh", body), flags)["forfeits"], 0);
    }
}

#[test]
fn a_stray_number_is_judged_the_same_however_late_it_comes() {
    let [prompt, late] = ["", "sleep 0.02;"].map(|pause| {
        let sandbox = Sandbox::new();
        let extra = format!("case $line in *'\"end\"'*) {pause} echo 1 ;; esac");
        play(sandbox.write("bot.sh", script(&extra)), "--games 12")
    });
    assert!(
        prompt["forfeit_cause"]
            .as_str()
            .unwrap()
            .contains("stray output")
    );
    assert_eq!(prompt, late);
}

#[test]
fn an_illegal_move_keeps_the_process_and_is_replayed_and_charted() {
    let sandbox = Sandbox::new();
    let once = "case $line in *'\"call\"'*) [ $((n += 1)) = 9 ] && echo 50 && continue ;; esac";
    sandbox.write("bot.sh", format!("n=0\n{}", script(once)));
    assert_eq!(play(&sandbox, "--games 30 --log log")["forfeits"], 1);
    let rounds = sandbox.json("spoof replay log --bot mine --forfeits", 0);
    let forfeited = &rounds[rounds.len() - 2];
    assert!(
        forfeited["forfeit"] == 1 && forfeited["hands"][1] == 0 && forfeited["calls"][1].is_null()
    );
    assert!(
        forfeited["story"]
            .as_str()
            .unwrap()
            .contains("mine forfeits: called 50")
    );
    assert_eq!(
        sandbox
            .run("spoof replay log --bot random --forfeits")
            .status,
        1
    );
    assert_eq!(
        run(&sandbox, "spoof chart --games 30", "exec:sh bot.sh").0,
        0
    );
}
