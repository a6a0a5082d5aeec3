use serde_json::{Value, json};

use crate::{Sandbox, column};

const HEADER: &str = "tokens,seat,hand,calls,action,probability\n";

/// One situation played uniformly, as all the others then are.
fn uniform_table() -> String {
    format!("{HEADER}1-1,0,,,0,0.5\n1-1,0,,,1,0.5\n")
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_solution_survives_saving_and_exporting() {
    let sandbox = Sandbox::new();
    let solved = sandbox
        .json(
            "spoof solve --players 2 --tokens 3 --target 1e-9 --save book.policy --out out",
            0,
        )
        .remove(0);
    assert!((number(&solved["values"][0]) - 0.533846079115).abs() < 1e-11);
    assert_eq!(solved["states"].as_array().unwrap().len(), 9);
    assert_eq!(solved["states"][0]["tokens"], json!([3, 3]));
    assert!(
        sandbox
            .read("out/index.html")
            .contains("The opening call in 3-3")
    );

    let table = sandbox.run("spoof export book.policy").stdout;
    assert!(table.starts_with(HEADER));
    sandbox.write("book.csv", table);
    for policy in ["book.policy", "book.csv"] {
        let evaluated = sandbox
            .json(
                &format!("spoof evaluate --players 2 --tokens 3 {policy}"),
                0,
            )
            .remove(0);
        assert_eq!(
            (&evaluated["values"], &evaluated["nash_conv"]),
            (&solved["values"], &solved["nash_conv"])
        );
    }
    // Under other rules the same policy is no equilibrium.
    assert!(
        number(&sandbox.json("spoof evaluate book.policy --after-draw next", 0)[0]["nash_conv"])
            > 1e-3
    );
}

#[test]
fn a_saved_policy_brings_its_rules() {
    let sandbox = Sandbox::new();
    sandbox.json(
        "spoof solve --tokens 2,3 --after-draw next --calls possible --save p",
        0,
    );
    let evaluated = sandbox.json("spoof evaluate p", 0).remove(0);
    assert!((number(&evaluated["values"][0]) - 0.640757921223).abs() < 1e-11);
    let output = sandbox.run("spoof evaluate p --tokens 3");
    assert!(output.status == 1 && output.stderr.contains("no play for the state 3-3"));
}

#[test]
fn tables_are_read_as_people_write_them() {
    let sandbox = Sandbox::new();
    let uniform = sandbox
        .write("uniform.csv", uniform_table())
        .json("spoof evaluate uniform.csv", 0)
        .remove(0);
    assert!((number(&uniform["best_response_values"][0]) - 0.766809439825).abs() < 1e-11);

    sandbox.write(
        "clean.csv",
        format!("{HEADER}1-1,0,,,0,0.25\n1-1,0,,,1,0.75\n1-1,1,0,1,2,1\n"),
    );
    sandbox.write(
        "typed.csv",
        "Action;Tokens;Seat;Hand;Calls;Probability\n\
        0;1-1;0;;;1/4\n1;1-1;0;;;0,75\n2;1-1;1;0.0;1.0;100%\n",
    );
    assert_eq!(
        sandbox.json("spoof evaluate --tokens 1 clean.csv", 0),
        sandbox.json("spoof evaluate --tokens 1 typed.csv", 0)
    );
}

#[test]
fn a_malformed_table_is_refused_with_its_line_and_cause() {
    let sandbox = Sandbox::new();
    for (rows, message) in [
        (
            "3-3,0,,,0,1\n3-3,1,,,0,0.5\n",
            "line 3: the probabilities of this situation add up to 0.5",
        ),
        (
            "3-3,0,,,0,1\n\n3-3,0,,,0,1\n",
            "line 4: this situation already has a row",
        ),
        ("03-Mar,0,,,0,1\n", "line 2: tokens"),
        ("3-3,0,,,0,often\n", "line 2: the probability \"often\""),
        (
            "3-3,1,2,4,4,1\n",
            "line 2: the total 4 has already been called",
        ),
    ] {
        let output = sandbox
            .write("p.csv", format!("{HEADER}{rows}"))
            .run("spoof evaluate p.csv");
        assert!(
            output.status == 1 && output.stderr.contains(&format!("p.csv, {message}")),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn a_tournament_ranks_the_bots_and_repeats_with_its_seed() {
    let sandbox = Sandbox::new();
    sandbox.write("uniform.csv", uniform_table());
    let play = |flags: &str| {
        let bots = "--bot flat=policy:uniform.csv --bot nash --bot monte-carlo:samples=1";
        sandbox.json(&format!("spoof tournament {bots} --games 3000 {flags}"), 0)
    };
    let standings = play("--threads 1 --out out");
    assert_eq!(
        column(&standings, "bot"),
        ["nash", "monte-carlo:samples=1", "flat"]
    );
    for standing in &standings {
        assert_eq!(
            (&standing["games"], &standing["forfeits"]),
            (&json!(6000), &json!(0))
        );
        assert!(number(&standing["score_low"]) < number(&standing["score"]));
        assert!(number(&standing["score"]) < number(&standing["score_high"]));
    }
    assert!(number(&standings[0]["elo"]) > 0.0 && number(&standings[2]["elo"]) < 0.0);
    assert_eq!(standings, play("--threads 3"));
    assert_ne!(standings, play("--seed 1"));
    assert!(
        sandbox
            .read("out/index.html")
            .contains("Tournament standings")
    );
}

/// A new release of `rand` may change what a seed draws. This notices.
#[test]
fn seeded_draws_are_pinned() {
    let standings = Sandbox::new().json(
        "spoof tournament --bot honest --bot random --games 1000 --seed 7",
        0,
    );
    assert_eq!(standings[0]["score"], 0.734);
}
