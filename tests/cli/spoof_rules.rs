//! The forms of the game, and the commands that study a policy.

use serde_json::{Value, json};

use crate::{Sandbox, column, csv_rows};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_preset_is_its_flags_and_other_flags_override_it() {
    let sandbox = Sandbox::new();
    let solve = |flags: &str| sandbox.json(&format!("spoof solve --tokens 2,1,2 {flags}"), 0);
    let british = "--on-hit leave --ending last-loses --after-draw next";
    assert_eq!(
        solve("--rules british"),
        solve(&format!("{british} --calls possible"))
    );
    assert_eq!(solve("--calls any --rules british"), solve(british));
    assert_eq!(
        solve("--rules porrinha"),
        solve("--after-draw next --first-fist nonempty")
    );
    assert_eq!(solve("--rules book"), solve(""));
}

#[test]
fn a_starred_state_survives_a_table_and_forbids_an_empty_fist() {
    let sandbox = Sandbox::new();
    let solved = sandbox
        .json("spoof solve --rules porrinha --save p", 0)
        .remove(0);
    let table = sandbox.run("spoof export p").stdout;
    assert!(table.contains("\n3-3*,0,,,1,") && !table.contains("\n3-3*,0,,,0,"));
    sandbox.write("p.csv", &table);
    for policy in ["p", "p.csv --rules porrinha"] {
        let evaluated = sandbox
            .json(&format!("spoof evaluate {policy}"), 0)
            .remove(0);
        assert!((number(&evaluated["values"][0]) - number(&solved["values"][0])).abs() < 1e-12);
    }
    let advice = sandbox.json("spoof advise p", 0).remove(0);
    assert_eq!(advice["actions"].as_array().unwrap().len(), 3);
    assert_eq!(sandbox.run("spoof advise p --hand 0").status, 2);
}

#[test]
fn twelve_play_the_pub_game_and_the_log_replays() {
    let sandbox = Sandbox::new();
    let play = "spoof tournament --rules british --players 12 --games 24 --bot honest --bot random";
    let standings = sandbox.json(&format!("{play} --log log"), 0);
    assert_eq!(column(&standings, "bot"), ["honest", "random"]);
    let rounds = sandbox.json("spoof replay log --game 1", 0);
    // A right call takes a player out, and nobody else loses a token.
    let last = rounds.iter().rfind(|it| it["tokens"].is_array()).unwrap();
    let held = last["tokens"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| **it != 0);
    assert_eq!(Vec::from_iter(held), [&json!(3); 2]);

    let refused = sandbox.run(&format!("{play} --bot nash"));
    assert!(refused.status == 2 && refused.stderr.contains("solved for up to 6"));
    assert_eq!(
        sandbox
            .run("spoof solve --rules british --players 7")
            .status,
        2
    );
    assert_eq!(sandbox.run("spoof play --players 13").status, 2);
}

#[test]
fn a_safe_policy_is_certified_from_its_file() {
    let sandbox = Sandbox::new();
    let exact = sandbox.json("spoof solve", 0).remove(0);
    assert_eq!(exact["guaranteed_values"], json!([0.0, 0.0]));
    sandbox.json("spoof solve --safe 0.001 --save safe", 0);
    let safe = sandbox.json("spoof evaluate safe", 0).remove(0);
    for seat in 0..2 {
        let lost = number(&exact["values"][seat]) - number(&safe["guaranteed_values"][seat]);
        assert!((0.0..=1e-3).contains(&lost), "{lost}");
    }
    assert_eq!(
        sandbox.run("spoof solve --players 3 --safe 0.001").status,
        2
    );
}

#[test]
fn a_die_policy_is_exploited_by_exactly_what_is_printed() {
    let sandbox = Sandbox::new();
    sandbox.json("spoof solve --save exact", 0);
    let simple = sandbox
        .json("spoof simplify exact --die 12 --save die --out out", 0)
        .remove(0);
    assert!(number(&simple["nash_conv"]) <= 0.03);
    assert!(sandbox.path("out/crib-sheet.html").exists());
    for row in csv_rows(&sandbox.run("spoof export die").stdout) {
        let faces = 12.0 * row["probability"].parse::<f64>().unwrap();
        assert!((faces - faces.round()).abs() < 1e-9);
    }
    let gain = sandbox
        .json("spoof respond die --seat 1 --save counter", 0)
        .remove(0);
    let played = sandbox.json("spoof line-up die counter", 0).remove(0);
    let gained = number(&played["values"][1]) - number(&simple["values"][1]);
    assert!(gained > 0.0 && (gained - number(&gain["gain"])).abs() < 1e-9);
    for wrong in [
        "simplify exact --die 0",
        "respond exact --seat 2",
        "line-up die die die",
    ] {
        assert_eq!(sandbox.run(&format!("spoof {wrong}")).status, 2, "{wrong}");
    }
}

#[test]
fn a_rule_of_thumb_is_as_exploitable_as_its_page_says() {
    let sandbox = Sandbox::new();
    let fitted = sandbox
        .json(
            "spoof rule-of-thumb --rules british --players 3 --save thumb",
            0,
        )
        .remove(0);
    let nash_conv = number(&sandbox.json("spoof evaluate thumb", 0)[0]["nash_conv"]);
    assert!((nash_conv - number(&fitted["nash_conv"])).abs() < 1e-12);
    assert!(nash_conv < number(&fitted["naive_nash_conv"]));
}
