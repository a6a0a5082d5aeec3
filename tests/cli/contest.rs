//! A class's contest, of shell scripts.

use serde_json::Value;

use crate::outside_bots::script;
use crate::{Sandbox, column};

const HOLD: &str = "spoof contest class --games 8 --repeats 2 --tokens 2 --out out";

/// Notes each of its starts outside the class's folder.
fn counted(name: &str) -> String {
    format!(
        "echo {name} >> \"$(echo \"$PWD\" | sed 's,/class.*,,')/starts\"\n{}",
        script("")
    )
}

fn record<'a>(records: &'a [Value], bot: &str) -> &'a Value {
    records.iter().find(|it| it["bot"] == bot).unwrap()
}

/// Who has started since this was last asked, in order of name.
fn starts(sandbox: &Sandbox) -> String {
    let mut names = Vec::from_iter(sandbox.read("starts").lines().map(str::to_owned));
    sandbox.write("starts", "");
    names.sort();
    names.concat()
}

#[test]
fn every_kind_of_entry_plays_or_is_disqualified_with_its_cause() {
    let (sandbox, plain) = (Sandbox::new(), script(""));
    sandbox
        .write("class/plain.sh", &plain)
        .write("class/no extension", format!("#!/usr/bin/env sh\n{plain}"))
        .write("class/elsewhere.sh", format!("#!/opt/not/here/sh\n{plain}"))
        .write("class/<b>ада/inner/play.sh", ". ./loop.sh # source")
        .write("class/<b>ада/inner/loop.sh", &plain)
        .write(
            "class/table.csv",
            "tokens,seat,hand,calls,action,probability\n2-2,0,,,0,1\n",
        )
        .write("class/random.sh", &plain)
        .write("class/README.md", "notes")
        .write("class/crash.sh", "echo '<script>' >&2; exit 3")
        .write("class/chatty.sh", format!("echo 1\n{plain}"))
        .write("class/grades.csv", "name,grade\nada,5\n")
        .write("class/unbuilt.cpp", "int main() {}")
        .write("class/two/a.sh", &plain)
        .write("class/two/b.sh", &plain)
        .write("class/empty/notes.txt", "");
    let records = sandbox.json(&format!("{HOLD} --bot random"), 0);
    for bot in [
        "plain",
        "no extension",
        "elsewhere",
        "<b>ада",
        "table",
        "random",
        "random (yardstick)",
    ] {
        let found = record(&records, bot);
        assert!(
            found["disqualified"].is_null() && found["games"] == 48 && found["forfeits"] == 0,
            "{found}"
        );
    }
    for (bot, cause) in [
        ("crash", "exit status: 3"),
        ("chatty", "stray output"),
        ("grades", "no policy"),
        ("unbuilt", "compiled"),
        ("two", "a.sh, b.sh"),
        ("empty", "no program"),
    ] {
        let found = record(&records, bot);
        assert!(
            found["score"].is_null() && found["disqualified"].as_str().unwrap().contains(cause),
            "{found}"
        );
    }
    assert_eq!(records.len(), 13);
    for page in column(&records, "page").into_iter().chain(["index.html"]) {
        let text = sandbox.read(&format!("out/{page}"));
        assert!(
            text.contains("2 tokens each")
                && !text.contains("<b>ада")
                && !text.contains("<script>")
        );
    }
    assert!(sandbox.read("out/index.html").contains(HOLD));
    assert!(
        sandbox
            .read("out/bot-crash.html")
            .contains("&lt;script&gt;")
    );
}

#[test]
fn only_the_tables_of_what_has_changed_are_played_again() {
    let sandbox = Sandbox::new();
    sandbox
        .write("class/a.sh", counted("a"))
        .write(
            "class/b/bot.sh",
            format!("echo $$ >> diary.txt\n{}", counted("b")),
        )
        .write(
            "class/c.sh",
            format!("read -r weights < weights.txt\n{}", counted("c")),
        )
        .write("class/weights.txt", "1\n");
    let first = sandbox.json(HOLD, 0);
    // One start for the check, and two for each table.
    assert_eq!(starts(&sandbox), "aaaaabbbbbccccc");
    assert_eq!(sandbox.json(&format!("{HOLD} --log log"), 0), first);
    assert_eq!(
        (starts(&sandbox), sandbox.read("log").lines().count()),
        (String::new(), 25)
    );
    sandbox.write("class/weights.txt", "2\n").json(HOLD, 0);
    assert_eq!(starts(&sandbox), "aabbccccc");
    let grown = sandbox.write("class/0.sh", counted("0")).json(HOLD, 0);
    assert_eq!(starts(&sandbox), "0000000aabbcc");
    assert_eq!(
        sandbox.json(&HOLD.replace("out out", "out fresh --threads 1"), 0),
        grown
    );

    std::fs::remove_file(sandbox.path("class/0.sh")).unwrap();
    assert_eq!(sandbox.json(HOLD, 0), first);
    assert!(!sandbox.path("out/bot-0.html").exists());
}

#[test]
fn a_change_behind_a_link_or_to_what_a_bot_has_learnt_is_noticed() {
    let sandbox = Sandbox::new();
    let learner = format!("echo more >> weights\n{}", counted("b"));
    sandbox
        .write("class/a/bot.sh", counted("a"))
        .write("elsewhere/data", "1")
        .write("class/c.sh", counted("c"));
    std::os::unix::fs::symlink("../../elsewhere", sandbox.path("class/a/link")).unwrap();
    std::os::unix::fs::symlink(".", sandbox.path("class/a/circle")).unwrap();
    let again = |flags: &str| {
        sandbox
            .write("starts", "")
            .json(&format!("{HOLD} {flags}"), 0);
        starts(&sandbox)
    };
    assert_eq!(
        [again(""), again(""), again("--replay c"), again("")],
        ["aaaccc", "", "aaccc", ""]
    );
    sandbox.write("elsewhere/data", "2");
    assert_eq!(again(""), "aaacc");
    sandbox
        .write("class/b/bot.sh", learner)
        .write("class/b/weights", "");
    assert_eq!([again(""), again("")], ["aabbbbbcc"; 2]);
    assert_eq!(sandbox.run("spoof contest class --out class/b").status, 2);
    assert_eq!(sandbox.run("spoof check-bot class/b").status, 0);
}

#[test]
fn a_kill_or_a_damaged_line_costs_only_its_own_table() {
    let sandbox = Sandbox::new();
    ["a", "b", "c"]
        .iter()
        .for_each(|it| _ = sandbox.write(&format!("class/{it}.sh"), counted(it)));
    let (whole, journal) = (sandbox.json(HOLD, 0), sandbox.read("out/contest.jsonl"));
    let torn = journal[..journal.len() - 20].to_owned();
    for damaged in [torn, journal.replacen("[[[\"01\"", "[[[\"11\"", 1)] {
        sandbox
            .write("starts", "")
            .write("out/contest.jsonl", damaged);
        assert_eq!(
            (sandbox.json(HOLD, 0), starts(&sandbox).len()),
            (whole.clone(), 4)
        );
    }
    sandbox.write(
        "out/contest.jsonl",
        journal.replace("\"version\":1", "\"version\":9"),
    );
    assert!(sandbox.run(HOLD).stderr.contains("has version 9"));
}

#[test]
fn the_version_1_journal_is_reused_whole() {
    let sandbox = Sandbox::with_fixtures("contest-1/class", "class");
    let journal = include_str!("../data/contest-1/contest.jsonl");
    sandbox
        .write("out/contest.jsonl", journal)
        .write("out/.parlor-files", "contest.jsonl\n");
    let output = sandbox.run("spoof contest class --games 6 --players 3 --tokens 1 --out out");
    assert!(
        output.status == 0 && output.stderr.contains("reusing 4 of 4 tables"),
        "{}",
        output.stderr
    );
    assert!(
        sandbox
            .read("out/bot-careless.html")
            .contains("illegal move")
    );
}

#[test]
fn a_wrapper_runs_every_program() {
    let sandbox = Sandbox::new();
    sandbox.write("class/a.sh", script("")).write(
        "wrap.sh",
        "echo \"$1\" > \"$1/../seen\"; shift; exec \"$@\"",
    );
    let hold = |wrapper: &str| {
        let mut command = sandbox.command(&format!("{HOLD} --bot random --wrapper"));
        command.arg(wrapper).output().unwrap().status.code()
    };
    assert_eq!(
        hold(&format!(
            "sh {} {{folder}}",
            sandbox.path("wrap.sh").display()
        )),
        Some(0)
    );
    assert!(sandbox.read("seen").trim().ends_with("/class"));
    assert_eq!(hold("no-such-sandbox"), Some(2));
    assert!(
        sandbox
            .run("spoof contest -h")
            .stdout
            .contains("unconfined")
    );
}

#[test]
fn one_bot_is_no_contest_and_a_missing_folder_is_named() {
    let sandbox = Sandbox::new();
    let output = sandbox
        .write("class/a.sh", script(""))
        .write("class/b.sh", "exit")
        .run(HOLD);
    assert!(
        output.status == 1
            && output.stdout.contains("exit status: 0")
            && output.stderr.contains("needs two")
    );
    assert!(
        sandbox
            .run("spoof contest nowhere")
            .stderr
            .contains("nowhere")
    );
}

#[test]
fn a_tournament_says_what_may_mislead() {
    let sandbox = Sandbox::new();
    let notes = |flags: &str| {
        sandbox
            .run(&format!("spoof tournament --games 200 {flags}"))
            .stderr
    };
    assert!(notes("--bot bayes --bot honest").contains("--repeats"));
    assert_eq!(
        notes("--bot bayes --bot honest --repeats 2") + &notes("--bot nash --bot honest"),
        ""
    );
    sandbox.write("stall.csv", include_str!("../data/stall.csv"));
    let flags =
        "--bot s=policy:stall.csv --bot honest --bot bluffer --bot follower --max-rounds 12";
    assert!(
        notes(flags).contains("unfinished games change the ranking"),
        "{}",
        notes(flags)
    );
}

#[test]
#[ignore = "needs python3 and node"]
fn the_python_and_javascript_starters_play_under_every_form() {
    let sandbox = Sandbox::new();
    for file in ["class/ada.py", "class/json.py", "class/bob.js"] {
        sandbox.json(&format!("spoof new-bot {file}"), 0);
        assert_eq!(sandbox.run(&format!("spoof new-bot {file}")).status, 1);
    }
    for rules in [
        "",
        "--rules british --players 5",
        "--rules porrinha --players 3",
    ] {
        let records = sandbox.json(
            &format!("spoof contest class --games 20 --repeats 2 {rules}"),
            0,
        );
        assert!(
            records
                .iter()
                .all(|it| it["forfeits"] == 0 && it["disqualified"].is_null())
        );
    }
    assert_eq!(sandbox.run("spoof new-bot bot.c").status, 2);
    sandbox.json("spoof new-bot alone.py", 0);
    let bare = sandbox.run("spoof tournament --bot alone.py --bot nash");
    assert!(bare.status == 2 && bare.stderr.contains("exec:COMMAND"));
    if cfg!(unix) {
        let command = "spoof tournament --bot exec:./alone.py --bot nash --games 5";
        assert!(
            sandbox
                .json(command, 0)
                .iter()
                .all(|it| it["forfeits"] == 0)
        );
    }
}
