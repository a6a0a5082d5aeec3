//! Schedules, experiment files, logs, and the commands built on tournaments.

use serde_json::json;

use crate::{Sandbox, column, csv_rows, fixture};

#[test]
fn a_gauntlet_of_matches_reports_every_rating_and_draws_its_charts() {
    let sandbox = Sandbox::new();
    let bots = "--bot nash --bot random --bot cycle --bot middle";
    let flags = "--schedule gauntlet --match-to 10 --games 100 --out out";
    let standings = sandbox.json(&format!("spoof tournament {bots} {flags}"), 0);
    let nash = &standings[0];
    assert_eq!(
        (&nash["bot"], &nash["matches"]),
        (&json!("nash"), &json!(300))
    );
    assert!(nash["games"].as_u64() > Some(3000) && nash["nash_conv"].as_f64() < Some(1e-9));
    assert!(
        nash["elo_low"].as_f64() < nash["elo"].as_f64() && nash["alpha_rank"].as_f64() > Some(0.5)
    );
    assert_eq!(standings[1]["head_to_head"].as_object().unwrap().len(), 1);
    assert_eq!(csv_rows(&sandbox.read("out/head-to-head.csv")).len(), 6);
    let page = sandbox.read("out/index.html");
    for title in [
        "Tournament standings",
        "Head to head",
        "Population dynamics",
    ] {
        assert!(page.contains(title));
    }
}

#[test]
fn too_many_tables_are_sampled_evenly() {
    let flags = "--bot zoo --players 4 --tokens 1 --games 4 --max-tables 10 --format csv";
    let output = Sandbox::new().run(&format!("spoof tournament {flags}"));
    assert!(output.stderr.contains("an even sample of 10 tables"));
    let standings = csv_rows(&output.stdout);
    assert!(standings.len() == 20 && standings.iter().all(|row| row["games"] == "8"));
}

#[test]
fn an_experiment_file_means_what_its_flags_do() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "lab/flat.csv",
        "tokens,seat,hand,calls,action,probability\n2-1-2,0,,,1,1\n",
    );
    sandbox.write(
        "lab/e.toml",
        "\u{feff}bots = ['flat=policy:flat.csv', 'cycle:step=2', 'honest']\r\ngames = 1_20\r\n\
         seed = 4\r\nlog = 'games.jsonl'\r\n[rules]\r\ntokens = [2, 1, 2]\r\n\
         After_Draw = 'next'\r\n\
         single-round = false\r\n",
    );
    let typed = |flags: &str| {
        let bots = "--bot flat=policy:lab/flat.csv --bot cycle:step=2 --bot honest";
        sandbox.json(
            &format!("spoof tournament {bots} --tokens 2,1,2 --after-draw next {flags}"),
            0,
        )
    };
    assert_eq!(
        sandbox.json("spoof tournament lab/e.toml", 0),
        typed("--games 120 --seed 4")
    );
    assert_eq!(sandbox.read("lab/games.jsonl").lines().count(), 121);
    assert_eq!(
        sandbox.json("--seed 0 spoof tournament lab/e.toml --games 9", 0),
        typed("--games 9")
    );
}

#[test]
fn a_bad_experiment_file_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    for (text, message) in [
        ("\ngmaes = 3", "line 2: there is no setting \"gmaes\""),
        ("games = 'many'", "line 1: games: invalid value 'many'"),
        (
            "games = [1, 2]",
            "line 1: games: expected one value, not a list",
        ),
        ("players = 3\n[rules]\nplayers = 4", "is set twice"),
        (
            "single_round = 1",
            "line 1: single-round: invalid value '1'",
        ),
        ("bots = ['nash'\n\ngames = 3", "line 3: "),
    ] {
        let output = sandbox.write("e.toml", text).run("spoof tournament e.toml");
        assert!(
            output.status == 2 && output.stderr.contains("e.toml, line"),
            "{}",
            output.stderr
        );
        assert!(output.stderr.contains(message), "{}", output.stderr);
    }
}

#[test]
fn a_log_is_the_same_on_any_threads_and_replays_to_the_scores() {
    let sandbox = Sandbox::new();
    let play = |threads| {
        let flags = format!("--games 800 --log {threads}.jsonl --threads {threads}");
        sandbox.json(
            &format!("spoof tournament --bot cycle --bot honest --bot random {flags}"),
            0,
        )
    };
    let standings = play(1);
    assert!(standings == play(4) && sandbox.read("1.jsonl") == sandbox.read("4.jsonl"));
    let ends = sandbox.json("spoof replay 1.jsonl --bot random", 0);
    let won = ends
        .iter()
        .filter(|record| record["values"][1] == 1.0)
        .count();
    assert_eq!(standings[2]["score"], won as f64 / 1600.0);
    assert_eq!(sandbox.run("spoof replay 1.jsonl --forfeits").status, 1);
}

#[test]
fn a_version_1_log_replays() {
    let (sandbox, log) = (Sandbox::new(), fixture("spoof-log-version-1.jsonl"));
    let records = sandbox
        .write("log", &log)
        .json("spoof replay log --game 1", 0);
    assert_eq!(
        column(&records, "story"),
        [
            "bo hides 0 and calls 2; cy hides 1 and calls 1; ann hides 1 and calls 3. \
             Total 2: bo is right.",
            "cy hides 0 and calls 1; ann hides 0 and calls 2. Total 0: nobody is right.",
            "ann forfeits: hid 2 tokens, holding 1. Result: ann 0, bo 1, cy 1."
        ]
    );
    for (damaged, message) in [
        (
            log.replace("\"winner\":1", "\"winner\":7"),
            "log, line 2: the game's seats",
        ),
        (log[..log.len() - 9].to_owned(), "log, line 2: EOF"),
        (log.replace("\"version\":1", "\"version\":2"), "version 2"),
        ("a,b\n".to_owned(), "not a game log"),
    ] {
        let output = sandbox.write("log", damaged).run("spoof replay log");
        assert!(
            output.status == 1 && output.stderr.contains(message),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn a_comparison_ends_with_a_verdict_or_says_that_it_has_none() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.json("spoof compare nash random", 0)[0]["verdict"],
        "better"
    );
    assert_eq!(
        sandbox.json("spoof compare honest nash", 0)[0]["verdict"],
        "not-better"
    );
    assert_eq!(
        sandbox.json("spoof compare nash nash --max-trials 3", 1)[0]["verdict"],
        "undecided"
    );
    assert_eq!(sandbox.run("spoof compare nash nash --elo1 -5").status, 2);
}

#[test]
fn more_samples_make_stronger_bots() {
    let sandbox = Sandbox::new();
    let points = sandbox.json(
        "spoof strength --samples 100,1 --games 2000 --tokens 2 --out out",
        0,
    );
    for pair in points.chunks(2) {
        assert!(
            pair[0]["score"].as_f64() < pair[1]["score_low"].as_f64(),
            "{pair:?}"
        );
    }
    assert!(points.len() == 4 && sandbox.read("out/index.html").contains("<svg"));
}
