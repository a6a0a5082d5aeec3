//! Solving larger tables: targets, limits, stopping and going on.

use crate::{Sandbox, column, csv_rows};

fn nash_conv(records: &[serde_json::Value]) -> f64 {
    records[0]["nash_conv"].as_f64().unwrap()
}

#[test]
fn a_missed_target_reports_the_true_figure_and_can_be_resumed() {
    let sandbox = Sandbox::new();
    let solve = "spoof solve --players 3 --tokens 2 --target 1e-5 --save p";
    let stopped = sandbox.json(&format!("{solve} --time-limit 0"), 1);
    assert!(nash_conv(&stopped) > 0.1);
    assert_eq!(
        nash_conv(&sandbox.json("spoof evaluate p", 0)),
        nash_conv(&stopped)
    );

    let resumed = sandbox.json(&format!("{solve} --resume"), 0);
    assert!(nash_conv(&resumed) <= 1e-5 && resumed[0]["method"].as_str().unwrap().contains("path"));
    // Only a run that really starts from the saved policy can meet the target in no time.
    assert_eq!(
        nash_conv(&sandbox.json(&format!("{solve} --resume --time-limit 0"), 0)),
        nash_conv(&resumed)
    );
    assert_eq!(
        sandbox
            .run(&format!("{solve} --resume --calls possible"))
            .status,
        2
    );
}

#[test]
fn resuming_a_folder_continues_the_same_sweeps() {
    let sandbox = Sandbox::new();
    let solve = "spoof solve --tokens 2,2,1,2 --method cfr --target 0";
    let unbroken = sandbox.json(&format!("{solve} --max-sweeps 3"), 1);
    sandbox.json(&format!("{solve} --max-sweeps 2 --out run"), 1);
    let changed = sandbox.run(&format!("{solve} --out run --resume --seed 1"));
    assert!(changed.status == 2 && changed.stderr.contains("its `seed` is 0, against 1"));
    assert_eq!(
        sandbox.json(&format!("{solve} --max-sweeps 3 --out run --resume"), 1),
        unbroken
    );

    let later = sandbox
        .read("run/checkpoint.jsonl")
        .replace("\"version\":2", "\"version\":99");
    sandbox.write("run/checkpoint.jsonl", later);
    assert!(
        sandbox
            .run(&format!("{solve} --out run --resume"))
            .stderr
            .contains("has version 99")
    );
}

#[cfg(unix)]
#[test]
fn an_interrupt_keeps_the_best_policy() {
    let sandbox = Sandbox::new();
    let child = sandbox
        .command("spoof solve --players 4 --target 0 --time-limit 600 --save p --format json")
        .spawn()
        .unwrap();
    crate::wait_until(|| sandbox.path("p").exists());
    crate::send("INT", &child);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    let printed = [serde_json::from_slice(&output.stdout).unwrap()];
    assert_eq!(
        nash_conv(&sandbox.json("spoof evaluate p", 0)),
        nash_conv(&printed)
    );
}

#[test]
fn tables_that_are_too_large_are_refused_with_an_estimate() {
    let sandbox = Sandbox::new();
    for (flags, estimate) in [
        ("--players 6 --tokens 10", "call probabilities"),
        ("--players 6 --method path --memory-limit 8", "GB of memory"),
    ] {
        let output = sandbox.run(&format!("spoof solve {flags}"));
        assert!(
            output.status == 2 && output.stderr.contains(estimate),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn six_players_solve_save_export_evaluate_and_play() {
    let sandbox = Sandbox::new();
    let rules = "--tokens 2,1,1,1,1,1 --ending last-loses";
    let solved = sandbox.json(&format!("spoof solve {rules} --target 0.1 --save p"), 0);
    sandbox.write("p.csv", sandbox.run("spoof export p").stdout);
    assert_eq!(
        nash_conv(&sandbox.json(&format!("spoof evaluate {rules} p.csv"), 0)),
        nash_conv(&solved)
    );
    let standings = sandbox.json(
        &format!("spoof tournament {rules} --bot random --bot saved=policy:p --games 600"),
        0,
    );
    assert_eq!(column(&standings, "bot"), ["saved", "random"]);
}

#[test]
fn out_compares_methods_and_tables() {
    let sandbox = Sandbox::new();
    sandbox.json("spoof solve --players 3 --tokens 2 --out out", 0);
    let methods: std::collections::BTreeSet<String> =
        csv_rows(&sandbox.read("out/convergence.csv"))
            .iter()
            .map(|row| row["method"].clone())
            .collect();
    assert_eq!(
        (
            methods.len(),
            csv_rows(&sandbox.read("out/seat-values.csv")).len()
        ),
        (6, 2 + 3)
    );
    let page = sandbox.read("out/index.html");
    assert!(
        [
            "Convergence by method",
            "Seat value by table size",
            "The value of each state"
        ]
        .iter()
        .all(|title| page.contains(title))
    );
}

#[test]
fn advice_and_game_trees_come_from_a_saved_policy() {
    let sandbox = Sandbox::new();
    sandbox.json("spoof solve --save p", 0);
    let advice = sandbox
        .json("spoof advise p --tokens 2,3 --hand 1 --heard 2", 0)
        .remove(0);
    assert_eq!(
        (
            advice["seat"].as_u64(),
            advice["actions"].as_array().unwrap().len()
        ),
        (Some(1), 5)
    );
    assert_eq!(
        advice["beliefs"][0]["fist_after"].as_array().unwrap().len(),
        3
    );
    assert!(
        sandbox
            .run("spoof efg p")
            .stdout
            .contains("\"draw\" { 0.533846079")
    );
}
