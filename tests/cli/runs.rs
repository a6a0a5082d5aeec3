//! Shards, merging, and resuming after a real kill.

use std::collections::BTreeMap;

use crate::{Sandbox, fixture};

const RUNS: [&str; 4] = [
    "tangram solve figures.csv cat missing.svg --count",
    "life classify patterns.csv glider",
    "life census --soups 200 --soup-prefix x",
    "spoof tournament --bot cycle --bot nash --bot honest --bot random --players 3 --tokens 1 \
     --games 1500",
];

fn with_inputs(rows: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    let figure = |row| {
        format!(
            "f{row},\"POLYGON((0 0,{0} 0,{0} 2,0 2,0 0))\"\n",
            2 + row % 3
        )
    };
    let pattern = |row| format!("p{row},{}o{}\n", row % 12 + 1, ["!", "$o!", "?"][row % 3]);
    sandbox.write(
        "figures.csv",
        format!("name,wkt\n{}", String::from_iter((0..rows).map(figure))),
    );
    sandbox.write(
        "patterns.csv",
        format!("name,rle\n{}", String::from_iter((0..rows).map(pattern))),
    );
    sandbox
}

/// Each file's name and contents.
fn contents(sandbox: &Sandbox, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = std::fs::read_dir(sandbox.path(folder))
        .unwrap()
        .map(Result::unwrap);
    let read = |entry: std::fs::DirEntry| {
        (
            entry.file_name().into_string().unwrap(),
            std::fs::read(entry.path()).unwrap(),
        )
    };
    entries.map(read).collect()
}

#[track_caller]
fn assert_same_files(sandbox: &Sandbox, folders: [&str; 2], ignored: &[&str]) {
    let [mut one, mut other] = folders.map(|folder| contents(sandbox, folder));
    for name in ignored {
        one.remove(*name);
        other.remove(*name);
    }
    assert_eq!(Vec::from_iter(one.keys()), Vec::from_iter(other.keys()));
    assert_eq!(one.keys().find(|&name| one[name] != other[name]), None);
}

#[test]
fn merged_shards_are_the_unsharded_run() {
    for (command, format) in RUNS.into_iter().zip(["json", "table", "table", "csv"]) {
        let sandbox = with_inputs(7);
        let whole = sandbox.run(&format!("{command} --format {format} --out whole"));
        // More shards than the census has chunks, so some are empty.
        for shard in 1..=5 {
            let flags = format!("--format {format} --shard {shard}/5 --threads {shard}");
            sandbox.run(&format!("{command} {flags} --out {}", shard.min(4)));
        }
        let merged = sandbox.run("merge 3 1 4 2 --out merged");
        assert!(whole.stdout.len() > 200, "{}", whole.stderr);
        assert_eq!(
            (merged.status, merged.stdout),
            (whole.status, whole.stdout),
            "{}",
            merged.stderr
        );
        assert_same_files(
            &sandbox,
            ["whole", "merged"],
            &[".parlor-files", "checkpoint.jsonl"],
        );
        assert_eq!(
            sandbox.run("merge 1 2 3 4 --format json").stdout,
            sandbox.run(&format!("{command} --format json")).stdout
        );
    }
}

#[test]
fn parts_that_do_not_make_one_whole_are_refused() {
    let sandbox = with_inputs(5);
    let shard = |flags: &str| sandbox.run(&format!("life classify patterns.csv {flags}"));
    shard("--shard 1/2 --out a");
    shard("--shard 2/2 --out b");
    shard("--shard 2/3 --out thirds");
    shard("--shard 2/2 --out ruled --rule B36/S23");
    shard("--out whole");
    let kept = sandbox.read("b/shard-2-of-2.jsonl");
    sandbox.write("cut/shard-2-of-2.jsonl", &kept[..kept.len() - 20]);
    sandbox.write("patterns.csv", "name,rle\nother,3o!\n");
    shard("--shard 2/2 --out edited");
    for (parts, message) in [
        ("a", "shards are missing: 2/2"),
        ("a b a", "shard 1/2 is repeated"),
        ("a thirds", "one of 3 shards, not 2"),
        ("a ruled", "its `rule` is B36/S23, against not given"),
        ("a edited", "its input files are different"),
        ("a cut", "unfinished"),
        ("a whole", "whole holds no shard"),
        ("a patterns.csv", "not a run kept by parlor"),
    ] {
        let output = sandbox.run(&format!("merge {parts}"));
        assert_eq!((output.status, output.stdout.as_str()), (1, ""), "{parts}");
        assert!(output.stderr.contains(message), "{}", output.stderr);
    }
    for flags in [
        "--shard 0/2 --out x",
        "--shard 3/2 --out x",
        "--shard 1/2",
        "--resume",
    ] {
        assert_eq!(shard(flags).status, 2, "{flags}");
    }
    assert_eq!(shard("--resume --out whole").status, 2);
    assert_eq!(sandbox.run("spoof bots --shard 1/2 --out x").status, 2);
}

/// Runs `command` until its checkpoint has an entry, and then sends it `signal`. Says whether that
/// came before the run's end.
#[cfg(unix)]
fn interrupt(sandbox: &Sandbox, command: &str, signal: &str) -> bool {
    let mut command = sandbox.command(&format!("{command} --out broken --resume --threads 1"));
    let kept =
        || std::fs::read_to_string(sandbox.path("broken/checkpoint.jsonl")).unwrap_or_default();
    let (before, mut child) = (
        kept(),
        command.stdout(std::process::Stdio::null()).spawn().unwrap(),
    );
    let has_entry = || kept() != before && kept().lines().count() > 1;
    crate::wait_until(|| has_entry() || child.try_wait().unwrap().is_some());
    crate::send(signal, &child);
    !child.wait().unwrap().success() && !kept().ends_with("\"end\"\n")
}

#[cfg(unix)]
#[test]
fn a_killed_run_resumes_to_the_same_bytes() {
    let commands: [fn(usize) -> String; 5] = [
        |_| "tangram solve figures.csv --count".into(),
        |_| "life classify patterns.csv".into(),
        |size| format!("life census --soups {}", 12_000 * size),
        |size| {
            let bots = "--bot ismcts:iterations=20 --bot cycle --bot random";
            format!(
                "spoof tournament {bots} --games {} --repeats 2",
                7000 * size
            )
        },
        |size| {
            let sweeps = 3 + size;
            format!("spoof solve --tokens 2,2,2,2 --method cfr --target 0 --max-sweeps {sweeps}")
        },
    ];
    for of_size in commands {
        // A fast machine may finish before the signals, and then gets more work until it cannot.
        let twice_broken = |size| {
            let (sandbox, command) = (with_inputs(400 * size), of_size(size));
            let mut signals = ["KILL", "INT"].into_iter();
            (signals.all(|signal| interrupt(&sandbox, &command, signal)))
                .then_some((sandbox, command))
        };
        let (sandbox, command) = (0..16).map(|it| 1 << it).find_map(twice_broken).unwrap();
        let unbroken = sandbox.run(&format!("{command} --format json --out unbroken"));
        let resumed = sandbox.run(&format!("{command} --format json --out broken --resume"));
        assert!(
            resumed.status == unbroken.status && resumed.stdout == unbroken.stdout,
            "{command}"
        );
        assert_same_files(
            &sandbox,
            ["unbroken", "broken"],
            &[".parlor-files", "checkpoint.jsonl"],
        );
    }
}

#[test]
fn resuming_takes_what_was_kept_and_drops_a_torn_line() {
    let sandbox = with_inputs(4);
    let command = "life classify patterns.csv --format csv --out out";
    let whole = sandbox.run(command).stdout;
    let kept =
        sandbox
            .read("out/checkpoint.jsonl")
            .replacen("\"name\":\"p0\"", "\"name\":\"kept\"", 1);
    sandbox.write("out/checkpoint.jsonl", &kept[..kept.len() - 30]);
    for _ in 0..2 {
        assert_eq!(
            sandbox.run(&format!("{command} --resume")).stdout,
            whole.replacen("p0", "kept", 1)
        );
    }
}

#[test]
fn shards_of_every_version_still_merge() {
    let runs = ["tangram", "life", "census", "tournament"];
    for (version, run) in [1, 2].into_iter().flat_map(|it| runs.map(|run| (it, run))) {
        let sandbox = Sandbox::new();
        for name in ["shard-1-of-2.jsonl", "shard-2-of-2.jsonl"] {
            sandbox.write(
                &format!("{run}/{name}"),
                fixture(&format!("runs-version-{version}/{run}/{name}")),
            );
        }
        let merged = sandbox.json(&format!("merge {run} --out {run}-page"), 0);
        let printed = fixture(&format!("runs-version-{version}/{run}/printed.json"));
        assert_eq!(merged.len(), printed.lines().count());
        // A later release may add fields.
        for (record, line) in merged.iter().zip(printed.lines()) {
            let fields: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
            assert!(
                fields.iter().all(|(name, value)| record[name] == *value),
                "{line}"
            );
        }
    }
}

#[test]
fn a_tournament_of_the_first_release_goes_on_though_nash_has_changed() {
    let (sandbox, name) = (Sandbox::new(), "shard-1-of-2.jsonl");
    let old = fixture(&format!("runs-version-1/tournament/{name}"));
    let command = "spoof tournament --bot nash --bot cycle --bot random --games 24";
    sandbox.write(&format!("one/{name}"), &old);
    sandbox.json(&format!("{command} --shard 2/2 --out two"), 0);
    let merged = sandbox.run("merge one two");
    assert!(merged.status == 0 && merged.stderr.contains("an earlier release"));

    // As if it had been killed before its first game.
    let (header, totals) = old.split_once('\n').unwrap();
    let mut totals: serde_json::Value =
        serde_json::from_str(totals.lines().next().unwrap()).unwrap();
    totals["finished"] = serde_json::json!({});
    let meetings = totals["tally"]["meetings"].as_array_mut().unwrap();
    meetings.fill(serde_json::json!([0, 0, 0]));
    for account in totals["tally"]["accounts"].as_array_mut().unwrap() {
        account["games"] = 0.into();
    }
    sandbox.write(&format!("one/{name}"), format!("{header}\n{totals}\n"));
    sandbox.write("one/.parlor-files", format!("{name}\n"));
    let resumed = sandbox.run(&format!("{command} --shard 1/2 --out one --resume"));
    assert!(resumed.status == 0 && resumed.stderr.contains("an earlier release"));
    let (merged, whole) = (sandbox.json("merge one two", 0), sandbox.json(command, 0));
    assert_eq!(merged[0]["score"], whole[0]["score"]);
    let nash = merged.iter().find(|it| it["bot"] == "nash").unwrap();
    assert!(nash["nash_conv"].as_f64().unwrap() >= 6.772360450213455e-15);
}

#[test]
fn a_version_1_solve_checkpoint_still_resumes() {
    let sandbox = Sandbox::new();
    let kept =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/runs-version-1/solve");
    for name in ["checkpoint.jsonl", "checkpoint-1.policy"] {
        sandbox.write(
            &format!("out/{name}"),
            std::fs::read(kept.join(name)).unwrap(),
        );
    }
    sandbox.write(
        "out/.parlor-files",
        "checkpoint.jsonl\ncheckpoint-1.policy\n",
    );
    let resumed = sandbox.json(
        "spoof solve --tokens 1,2 --method cfr --max-sweeps 1 --out out --resume",
        0,
    );
    let printed: serde_json::Value =
        serde_json::from_str(&fixture("runs-version-1/solve/printed.json")).unwrap();
    assert_eq!(resumed[0]["nash_conv"], printed["nash_conv"]);
}

#[test]
fn out_replaces_only_what_parlor_wrote() {
    let sandbox = with_inputs(2);
    for name in ["index.html", "results.csv", "00001-p0.gif"] {
        sandbox.write(&format!("{name}.d/{name}"), "mine");
        let output = sandbox.run(&format!(
            "life classify xq4_153 patterns.csv --out {name}.d"
        ));
        let is_refused = output.stderr.contains("parlor did not write it");
        assert_eq!(is_refused, name != "00001-p0.gif", "{}", output.stderr);
        assert_eq!(sandbox.read(&format!("{name}.d/{name}")), "mine");
    }
    // What one run writes among its inputs is not an input of the next.
    for out in ["in", "in/out"] {
        let sandbox = Sandbox::new();
        sandbox.write("in/a.wkt", "POLYGON((0 0,4 0,4 2,0 2,0 0))");
        let solve = || sandbox.json(&format!("tangram solve in --out {out} --resume"), 0);
        assert_eq!(solve(), solve());
    }
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_gives_a_clear_error_and_loses_nothing() {
    let sandbox = with_inputs(40);
    let command = "life classify patterns.csv --format csv --out out";
    let whole = sandbox.run(&command.replace("out out", "out whole"));
    // A limit on file sizes fails writes just as a full disk does.
    let limited = format!("trap '' XFSZ; ulimit -f 64; exec \"$0\" {command}");
    let mut shell = std::process::Command::new("sh");
    let full = shell
        .args(["-c", &limited, env!("CARGO_BIN_EXE_parlor")])
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    let message = String::from_utf8(full.stderr).unwrap();
    assert!(
        full.status.code() == Some(1) && message.starts_with("error: cannot write"),
        "{message}"
    );
    assert!(!sandbox.path("out/results.csv").exists());
    assert_eq!(
        sandbox.run(&format!("{command} --resume")).stdout,
        whole.stdout
    );
}

#[test]
fn an_altered_shard_is_refused() {
    for command in RUNS {
        let sandbox = with_inputs(4);
        sandbox.run(&format!("{command} --shard 1/1 --out a"));
        let whole = sandbox.read("a/shard-1-of-1.jsonl");
        let lines = Vec::from_iter(whole.split_inclusive('\n'));
        let without = |index| [&lines[..index], &lines[index + 1..]].concat().concat();
        let edited = lines[0].to_owned() + &lines[1..].concat().replacen('2', "3", 1);
        for altered in [without(lines.len() - 2), without(lines.len() - 3), edited] {
            let output = sandbox
                .write("a/shard-1-of-1.jsonl", altered)
                .run("merge a");
            assert!(
                output.status == 1 && output.stderr.contains("checksum"),
                "{command}"
            );
        }
    }
}

#[test]
fn a_merge_finds_its_pictures_or_says_that_they_are_missing() {
    let sandbox = Sandbox::new();
    sandbox.json("tangram solve cat square --count --shard 1/1 --out a", 0);
    std::fs::remove_file(sandbox.path("a/.parlor-files")).unwrap();
    std::fs::remove_file(sandbox.path("a/00001-cat.svg")).unwrap();
    let notes = sandbox.run("merge a --out b").stderr;
    assert!(
        notes.contains("1 of the run's pictures are missing") && notes.contains("00001-cat.svg")
    );
    assert!(
        ["b/00002-square.svg", "b/00002-square.all.svg"]
            .iter()
            .all(|it| sandbox.path(it).exists())
    );
}

#[cfg(unix)]
#[test]
fn a_change_to_any_file_that_a_bot_names_stops_a_resume() {
    for (command, file) in [
        ("sh 'my bots/a'", "my bots/a"),
        ("bin/mybot", "bin/mybot"),
        ("true --weights=w.bin", "w.bin"),
        ("sh -c 'cat <data'", "data"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "e.toml",
            format!("bots = [\"a=exec:{command}\", 'random']\ngames = 2"),
        );
        let resume = |text| {
            sandbox
                .write(file, text)
                .run("spoof tournament e.toml --out d --resume")
                .status
        };
        assert_eq!(["# 1", "# 1", "# 2"].map(resume), [0, 0, 2], "{command}");
    }
}

#[test]
fn a_run_lists_its_files_and_touches_none() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "lab/e.toml",
        "bot = ['exec:sh bot', 'random']\nout = 'results'\nlog = 'games'",
    );
    let listed = sandbox
        .write("lab/bot", "")
        .json("spoof tournament lab/e.toml --list-files", 0);
    let path = |name| std::path::Path::new("lab").join(name);
    let expected = serde_json::json!({
        "reads": [path("bot"), path("e.toml")], "writes": [path("games")], "out": path("results"),
        "resume": false,
    });
    assert_eq!(listed, [expected]);
    assert_eq!(contents(&sandbox, "lab").len(), 2);
}
