//! Large tables, and input past the limits.

use std::io::Write;
use std::path::Path;

use rand::{RngExt, SeedableRng};

use crate::{Sandbox, column};

#[test]
fn a_large_table_reads_as_a_small_one_does() {
    let sandbox = Sandbox::new();
    let padding = "x".repeat(1000);
    let row = |row| format!("{}o!;\"{padding}\r\n\"\"\";кот {row}\r\n", row % 3 + 1);
    let table = |rows| {
        format!(
            "Мои узоры\r\n\r\nRLE;note;Name\r\n{}\"open;;\r\n3o!;;lost\r\n",
            String::from_iter((0..rows).map(row))
        )
    };
    let utf16: Vec<u8> = format!("\u{feff}{}", table(1500))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    sandbox
        .write("small.csv", table(900))
        .write("utf16.csv", utf16);
    sandbox.write("1251.csv", encoding_rs::WINDOWS_1251.encode(&table(1500)).0);
    let small = sandbox.json("life classify small.csv", 1);
    let piped = sandbox
        .pipe(&table(1500), "life classify - --format json")
        .stdout;
    let mut readings = vec![
        piped
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect(),
    ];
    // Neither file would fit within that limit whole.
    readings.extend(
        ["utf16", "1251"]
            .map(|file| sandbox.json(&format!("life classify {file}.csv --max-input-size 1"), 1)),
    );
    for large in readings {
        for field in ["name", "kind"] {
            assert_eq!(column(&large, field)[..900], column(&small, field)[..900]);
        }
        assert!(
            large.len() == 1501
                && column(&large, "error")[1500].contains("line 3004: a double quote")
        );
    }
}

#[test]
fn the_rows_of_a_figure_may_be_mixed_with_others_but_not_far_apart() {
    let sandbox = Sandbox::new();
    let mixed = "name,x,y\na,0,0\nb,0,0\na,4,0\nb,4,0\na,4,2\nb,4,4\na,0,2\n";
    let records = sandbox
        .write("mixed.csv", mixed)
        .json("tangram solve mixed.csv", 0);
    assert_eq!(column(&records, "verdict"), ["feasible"; 2]);
    let far = format!(
        "{mixed}{}c,0,0\nc,1,0\nc,0,1\na,-1,1\n",
        "\n".repeat(200_001)
    );
    let records = sandbox
        .write("far.csv", far)
        .json("tangram solve far.csv", 1);
    assert!(column(&records, "error")[3].contains("sort the table by name"));
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let sandbox = Sandbox::new();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&vec![b'b'; 3_000_000]).unwrap();
    let mut png =
        b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\x03\x0d\x40\0\x03\x0d\x40\x08\0\0\0\0".to_vec();
    let mut checksum = flate2::Crc::new();
    checksum.update(&png[12..]);
    png.extend(
        checksum
            .sum()
            .to_be_bytes()
            .into_iter()
            .chain(*b"\0\0\0\0IDAT\x35\xaf\x06\x1e"),
    );
    let deep = |open: &str, close: &str| open.repeat(200_000) + &close.repeat(200_000);
    for (game, contents, cause) in [
        (
            "life classify",
            packed.finish().unwrap(),
            "unpacks to more than the limit of 2 MB",
        ),
        ("life classify", vec![b'b'; 3_000_000], "--max-input-size"),
        (
            "life classify",
            b"100000000000000000000000o!".to_vec(),
            "line 1",
        ),
        ("life classify", b"[M2]\n4 1 0 0 0\n".to_vec(), "line 2"),
        ("tangram solve", png, "pixels"),
        (
            "tangram solve",
            format!("POLYGON {}", deep("(", ")")).into(),
            "character 11",
        ),
        (
            "tangram solve",
            format!(
                "{{\"type\":\"Polygon\",\"coordinates\":{}}}",
                deep("[", "]")
            )
            .into(),
            "recursion",
        ),
        (
            "tangram solve",
            format!(
                "<svg xmlns='http://www.w3.org/2000/svg'>{}</svg>",
                deep("<g>", "</g>")
            )
            .into(),
            "limit",
        ),
        (
            "tangram solve",
            b"POLYGON((0 0,NaN 0,1 1,0 0))".to_vec(),
            "NaN",
        ),
    ] {
        let records = sandbox
            .write("input", contents)
            .json(&format!("{game} input --max-input-size 2"), 1);
        let error = column(&records, "error")[0];
        assert!(
            error.starts_with("input") && error.contains(cause),
            "{cause}: {error:.300}"
        );
    }
    sandbox.write("deep.toml", format!("games = {}", deep("[", "]")));
    for arguments in [
        "spoof solve --players 100000",
        "spoof solve --target NaN",
        "tangram solve cat --tolerance NaN",
        "spoof tournament deep.toml",
    ] {
        assert_eq!(sandbox.run(arguments).status, 2, "{arguments}");
    }
}

#[test]
fn jumbled_files_each_get_an_answer_or_an_error() {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(0);
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    let mut samples: Vec<Vec<u8>> = Vec::new();
    for folder in ["samples", "life-quirks", "tangram-drawings"] {
        let files = std::fs::read_dir(data.join(folder)).unwrap();
        samples.extend(files.map(|file| std::fs::read(file.unwrap().path()).unwrap()));
    }
    samples.retain(|sample| sample.len() < 3000);
    samples.sort();
    let sandbox = Sandbox::new();
    for number in 0..1200 {
        let mut bytes = samples[number % samples.len()].clone();
        for _ in 0..rng.random_range(1..4) {
            let [from, to] = [(); 2].map(|()| rng.random_range(0..bytes.len()));
            match rng.random_range(0..4) {
                0 => bytes[to] = bytes[from],
                1 => bytes[to] = rng.random(),
                2 => bytes.truncate(from.max(to) + 1),
                _ => {
                    _ = bytes.splice(
                        to..to,
                        bytes[from..].iter().take(9).copied().collect::<Vec<_>>(),
                    )
                }
            }
        }
        sandbox.write(&format!("in/{number}.csv"), bytes);
    }
    for command in [
        "tangram solve in --max-placements 100",
        "life run in --generations 1",
    ] {
        let records = sandbox.json(command, 1);
        let sources = std::collections::BTreeSet::from_iter(column(&records, "source"));
        assert_eq!(sources.len(), 1200);
        assert!(
            records
                .iter()
                .filter(|record| record.get("error").is_none())
                .count()
                > 20
        );
    }
}

#[cfg(unix)]
#[test]
fn an_svg_opens_no_other_file() {
    let sandbox = Sandbox::new();
    let other = sandbox.path("other.svg");
    assert!(
        std::process::Command::new("mkfifo")
            .arg(&other)
            .status()
            .unwrap()
            .success()
    );
    // Opening a pipe to write waits for a reader, so this thread ends only if parlor opens it.
    let watcher = std::thread::spawn({
        let other = other.clone();
        move || std::fs::File::create(other).map(drop)
    });
    let (other, body) = (other.display(), "<path d='M0 0H4V4z'/></svg>");
    let start = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'>";
    for text in [
        format!("{start}<image href='{other}' width='1' height='1'/>{body}"),
        format!("{start}<use href='{other}#a'/><style>@import '{other}';</style>{body}"),
        format!(
            "{start}<filter id='f'><feImage href='{other}'/></filter><g filter='url(#f)'/>{body}"
        ),
        format!("<!DOCTYPE svg SYSTEM '{other}' [<!ENTITY e SYSTEM '{other}'>]>{start}&e;{body}"),
    ] {
        assert!(
            sandbox
                .write("a.svg", text)
                .run("tangram solve a.svg")
                .status
                < 2
        );
    }
    std::thread::sleep(std::time::Duration::from_millis(100));
    assert!(!watcher.is_finished());
}
