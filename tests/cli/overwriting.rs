//! No run may cost a user a file, or its own results.

use std::fs::{self, File, Permissions};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Child;
use std::time::{Duration, SystemTime};

use crate::{Sandbox, send, wait_until};

const CONTEST: &str = "spoof tournament --bot honest --bot random --games 4";

#[track_caller]
fn assert_refused(sandbox: &Sandbox, command: &str, file: &str, cause: &str) {
    let before = fs::read(sandbox.path(file)).unwrap();
    let output = sandbox.run(command);
    assert!(
        output.status == 1 && output.stderr.contains(cause),
        "{command}: {}",
        output.stderr
    );
    assert!(fs::read(sandbox.path(file)).unwrap() == before, "{command}");
}

#[test]
fn an_input_is_never_written() {
    let sandbox = Sandbox::new();
    sandbox.json("tangram generate --figures 2 --out d", 0);
    sandbox.json("spoof solve --tokens 1 --out s", 0);
    sandbox.json("spoof export s/best.policy --out p", 0);
    sandbox
        .write("x.toml", "bots = ['honest', 'random']")
        .write("a.rle", "3o!")
        .write("bot.sh", "");
    symlink("d", sandbox.path("link")).unwrap();
    for (command, file) in [
        ("tangram solve d/results.csv --out d", "d/results.csv"),
        (
            "tangram solve link/../d/results.csv --out link",
            "d/results.csv",
        ),
        ("tangram solve d --out d", "d/results.csv"),
        (
            "tangram solve cat --pieces d/results.csv --out d",
            "d/results.csv",
        ),
        (
            "spoof evaluate p/results.csv --tokens 1 --out p",
            "p/results.csv",
        ),
        ("spoof tournament x.toml --log x.toml", "x.toml"),
        (
            "spoof tournament x.toml --bot exec:./bot.sh --bot nash --log bot.sh",
            "bot.sh",
        ),
        (
            "spoof tournament --tokens 1 --bot policy:s/best.policy --bot nash --log s/best.policy",
            "s/best.policy",
        ),
        ("life run a.rle --generations 1 --save ./a.rle", "a.rle"),
        ("life explain a.rle --save a.rle", "a.rle"),
    ] {
        assert_refused(&sandbox, command, file, "input");
    }
    let mut redirected = sandbox.command("tangram solve - --out d");
    let output = redirected
        .stdin(File::open(sandbox.path("d/results.csv")).unwrap())
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("an input of this run"));
    assert_refused(
        &sandbox,
        &format!("{CONTEST} --log d/index.html --out d"),
        "d/index.html",
        "another result",
    );
}

#[test]
fn only_a_file_that_is_as_parlor_wrote_it_is_replaced() {
    let (sandbox, command) = (Sandbox::new(), "tangram solve cat --out d");
    for name in [
        "results.csv",
        "index.html",
        "00001-cat.svg",
        "checkpoint.jsonl",
    ] {
        sandbox.json(command, 0);
        let file = format!("d/{name}");
        sandbox.write(&file, format!(" {}", &sandbox.read(&file)[1..]));
        assert_refused(&sandbox, command, &file, "has been changed");
        fs::remove_file(sandbox.path(&file)).unwrap();
    }
}

#[test]
fn a_folder_of_any_release_is_usable_and_other_files_in_it_are_safe() {
    Sandbox::with_fixtures("folder-version-2", "d").json("tangram solve cat --out d", 0);
    let old = || Sandbox::with_fixtures("folder-version-1", "d");
    for command in [
        "tangram solve cat --resume",
        "tangram solve cat swan",
        "life classify block",
    ] {
        let sandbox = old();
        (0..2).for_each(|_| _ = sandbox.json(&format!("{command} --out d"), 0));
    }
    for name in ["d/results.csv", "d/index.html", "d/checkpoint.jsonl"] {
        assert_refused(
            old().write(name, "name,wkt\nmine,\n"),
            "tangram solve cat --out d",
            name,
            "did not write",
        );
    }
    let edited = old();
    let picture = File::options()
        .append(true)
        .open(edited.path("d/00001-cat.svg"))
        .unwrap();
    picture
        .set_modified(SystemTime::now() + Duration::from_secs(600))
        .unwrap();
    assert_refused(
        &edited,
        "tangram solve cat --out d",
        "d/00001-cat.svg",
        "has been changed",
    );
}

#[test]
fn modes_and_links_are_kept() {
    let (sandbox, save) = (Sandbox::new(), "life run glider --generations 4 --save");
    let set_mode =
        |name, mode| fs::set_permissions(sandbox.path(name), Permissions::from_mode(mode)).unwrap();
    symlink("a.rle", sandbox.path("link.rle")).unwrap();
    let command = format!("{save} link.rle --out d");
    sandbox.json(&command, 0);
    for name in ["a.rle", "d/results.csv"] {
        set_mode(name, 0o400);
        assert_refused(&sandbox, &command, name, "read-only");
        set_mode(name, 0o600);
        sandbox.json(&command, 0);
        assert_eq!(
            sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777,
            0o600
        );
    }
    assert!(sandbox.path("link.rle").is_symlink());
}

#[test]
fn devices_and_pipes_are_written_in_place() {
    let (sandbox, save) = (Sandbox::new(), "life run glider --generations 4 --save");
    let printed = sandbox.run(&format!("{save} a.rle")).stdout;
    let both = sandbox.read("a.rle") + &printed;
    assert_eq!(sandbox.run(&format!("{save} /dev/stdout")).stdout, both);
    sandbox.write("notes.txt", "mine\n");
    let notes = File::options()
        .append(true)
        .open(sandbox.path("notes.txt"))
        .unwrap();
    let status = sandbox
        .command(&format!("{save} /dev/stdout"))
        .stdout(notes)
        .status();
    assert!(status.unwrap().success());
    assert_eq!(sandbox.read("notes.txt"), format!("mine\n{both}"));
    sandbox.json(&format!("{CONTEST} --log /dev/null"), 0);
    // A solve saves after every sweep, but a pipe must get one policy.
    let solve = "spoof solve --tokens 1,2 --method cfr --target 0 --max-sweeps 3 --save";
    sandbox.json(&format!("{solve} a.policy"), 1);
    let piped = sandbox
        .command(&format!("{solve} /dev/stdout"))
        .output()
        .unwrap()
        .stdout;
    let rest = piped
        .strip_prefix(&*fs::read(sandbox.path("a.policy")).unwrap())
        .unwrap();
    assert!(rest.starts_with(b"players"));
}

/// A batch that prints more than a pipe holds, and has printed its first line. It cannot end until
/// the rest is read.
fn stalled_batch(sandbox: &Sandbox, flags: &str, ignored: Option<i32>) -> Child {
    if !sandbox.path("many.csv").exists() {
        sandbox.write("many.csv", format!("rle\n{}", "o!\n".repeat(3000)));
    }
    let mut command = sandbox.command(&format!(
        "life classify many.csv --format json --out d {flags}"
    ));
    #[expect(unsafe_code)]
    // SAFETY: `signal` may be called between fork and exec.
    unsafe {
        command.pre_exec(move || {
            ignored.inspect(|&it| _ = libc::signal(it, libc::SIG_IGN));
            Ok(())
        })
    };
    let mut child = command.spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    child
}

fn finishes(mut child: Child) -> bool {
    child
        .stdout
        .take()
        .map(|mut pipe| pipe.read_to_end(&mut Vec::new()));
    child.wait().unwrap().success()
}

#[test]
fn a_closed_pipe_or_an_ignored_hang_up_still_finishes_the_folder() {
    for is_closed in [true, false] {
        let sandbox = Sandbox::new();
        let mut child = stalled_batch(&sandbox, "", Some(libc::SIGHUP));
        child.stdout.take_if(|_| is_closed);
        send("HUP", &child);
        assert!(finishes(child));
        assert_eq!(sandbox.read("d/results.csv").lines().count(), 3001);
        assert!(sandbox.read("d/index.html").contains("of 3000 records"));
    }
}

#[test]
fn shards_share_a_folder_and_a_run_does_not() {
    let sandbox = Sandbox::new();
    let shards = ["1/2", "2/2"].map(|it| stalled_batch(&sandbox, &format!("--shard {it}"), None));
    let again = sandbox.run("life classify many.csv --out d --shard 1/2");
    assert!(again.stderr.contains("being written already"));
    assert_eq!(shards.map(finishes), [true; 2]);
    assert_eq!(sandbox.json("merge d --out d", 0).len(), 3000);
}

#[test]
fn a_signal_leaves_no_temporary_file() {
    let sandbox = Sandbox::new();
    let count = |folder| {
        fs::read_dir(sandbox.path(folder))
            .unwrap()
            .flatten()
            .filter(|it| it.file_name().len() == 24)
            .count()
    };
    let endless = "spoof tournament --bot cycle --bot random --games 1000000000 --log games.jsonl";
    let logging = sandbox.command(endless).spawn().unwrap();
    wait_until(|| count(".") == 1);
    for (mut child, folder) in [(logging, "."), (stalled_batch(&sandbox, "", None), "d")] {
        assert!(count(folder) > 0);
        send("TERM", &child);
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
        assert_eq!(count(folder), 0);
    }
}
