//! Strategy charts, and playing at the terminal.

use crate::{Sandbox, column, csv_rows};

#[test]
fn a_policy_is_charted_in_three_forms() {
    let sandbox = Sandbox::new();
    sandbox.json(
        "spoof solve --players 3 --tokens 2 --max-sweeps 1 --save p",
        0,
    );
    let summary = sandbox.json("spoof chart p --state 1-2-2", 0).remove(0);
    for name in [
        "values",
        "leaks",
        "fists-third",
        "opening-1-2-2",
        "reply-1-2-2",
    ] {
        assert!(
            sandbox
                .read(&format!("charts/{name}.svg"))
                .starts_with("<svg")
        );
        assert!(csv_rows(&sandbox.read(&format!("charts/{name}.csv"))).len() > 5);
        let picture = image::open(sandbox.path(&format!("charts/{name}.png")))
            .unwrap()
            .into_luma8();
        assert!(picture.width() >= 880 && picture.pixels().any(|pixel| pixel[0] < 60));
    }
    let leaks = csv_rows(&sandbox.read("charts/leaks.csv"));
    let sum: f64 = leaks
        .iter()
        .map(|row| row["gain"].parse::<f64>().unwrap())
        .sum();
    assert!((sum - summary["nash_conv"].as_f64().unwrap()).abs() < 1e-9);
    assert!(!sandbox.path("charts/crib-sheet.html").exists());
    assert_eq!(sandbox.run("spoof chart p --state 3-3-3").status, 2);
    assert!(
        sandbox
            .run("spoof chart nowhere")
            .stderr
            .contains("no such file")
    );
}

#[test]
fn a_bot_is_watched_and_its_habits_are_named() {
    let sandbox = Sandbox::new();
    let summary = sandbox
        .json("spoof chart all-or-nothing --games 500 --out out", 0)
        .remove(0);
    assert_eq!(summary["tells"][0]["habit"], "hides all or nothing");
    let fists = csv_rows(&sandbox.read("out/fists-first.csv"));
    let row = fists
        .iter()
        .find(|row| row["tokens"] == "3-3" && row["hand"] == "1");
    assert_eq!(row.unwrap()["probability"], "0.0");
    assert!(
        sandbox
            .read("out/crib-sheet.html")
            .contains("Opener has 2, other 3")
    );
}

#[test]
fn a_person_plays_to_the_end_and_is_shown_their_habit() {
    // Whatever is asked, 0 is tried first, and then 1.
    let moves = format!("?\nseven\n{}", "0\n0\n1\n".repeat(3000));
    let output = Sandbox::new().pipe(&moves, "spoof play --bot honest --format json");
    assert_eq!(output.status, 0, "{:.2000}", output.stderr);
    for line in [
        "Hint: an equilibrium player chooses 0 in 25%",
        "Type one of",
        "honest 10.",
    ] {
        assert!(output.stderr.contains(line), "{line}");
    }
    let summary: serde_json::Value = serde_json::from_str(&output.stdout).unwrap();
    assert!(!column(summary["tells"].as_array().unwrap(), "habit").is_empty());
    assert!((10..20).contains(&summary["games"].as_u64().unwrap()));
}

#[test]
fn a_person_may_leave_at_any_time() {
    let sandbox = Sandbox::new();
    for moves in ["", "1\nq\n"] {
        let flags = "--bot honest --bot random --tokens 1 --hints --format json";
        let output = sandbox.pipe(moves, &format!("spoof play {flags}"));
        assert!(output.status == 0 && output.stdout.starts_with("{\"games\":0,"));
        assert!(
            output.stderr.contains("you 1, honest 1, random 1") && output.stderr.contains("Hint")
        );
    }
    assert_eq!(
        sandbox
            .run("spoof play --bot nash --bot nash --players 2")
            .status,
        2
    );
}
