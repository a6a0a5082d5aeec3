//! Tables, their numbers and their encodings.

use encoding_rs::{WINDOWS_1251, WINDOWS_1252};
use parlor_formats::patterns::Patterns;
use parlor_formats::{
    DecimalMark, Input, ReadOptions, Table, find_files, items_in, parse_count, parse_decimal,
};
use rand::{RngExt, SeedableRng};

fn table(text: &str, decimal: Option<DecimalMark>) -> Table {
    let options = ReadOptions {
        decimal,
        ..Default::default()
    };
    Table::find(text, "t.csv", &[&["x"]], options)
        .unwrap()
        .unwrap()
}

#[test]
fn dialects_read_alike_and_keep_their_line_numbers() {
    for (text, line) in [
        ("name,x\n\"a, \"\"b\"\"\",0.5\n", 2),
        (
            "sep=;\nMy figures;\n\n X ;Name;\n;;\n\n0,5;\"a, \"\"b\"\"\";\n",
            7,
        ),
        ("x\tnote\tname\nx\tnote\tname\n0,5\t\ta, \"b\"", 3),
        ("x, \"name\"\n0.5,  \"a, \"\"b\"\"\"", 2),
    ] {
        let table = table(text, None);
        let (name, x) = (table.column("name"), table.column("x"));
        let [row] = &Vec::from_iter(table)[..] else {
            panic!("{text}")
        };
        let read = (row.line, row.cell(name), &*row.number(x).unwrap());
        assert_eq!(read, (line, "a, \"b\"", "0.5"), "{text}");
    }
}

#[test]
fn doubtful_tables_are_refused() {
    let rows = |text| Vec::from_iter(table(text, None).map(|it| (it.line, it.check().is_ok())));
    assert_eq!(rows("name,x\na,1\n\"b,2\nc,3\n"), [(2, true), (3, false)]);
    assert_eq!(rows("name,x\na,0,5\n"), [(2, false)]);
    let repeated = Table::find("x,X\n1,2\n", "t.csv", &[&["x"]], Default::default());
    assert!(
        repeated
            .err()
            .unwrap()
            .to_string()
            .contains("two columns called x")
    );
}

/// The first of `cells`, as a number in a table that has the others too.
fn number(cells: &[&str], chosen: Option<DecimalMark>) -> Option<String> {
    let row = table(&format!("x;y\n{}", cells.join("\n")), chosen).next()?;
    Some(row.number(Some(0)).ok()?.into_owned())
}

#[test]
fn every_clear_spelling_of_a_number_reads_alike() {
    for cell in "-1200.5|-1200,5|-1,200.5|-1.200,5|-1 200,5|-1\u{a0}200.5|-1'200.5".split('|') {
        assert_eq!(number(&[cell], None).unwrap(), "-1200.5");
        assert_eq!(parse_decimal(cell), Ok(-1200.5));
    }
    assert_eq!(number(&["1.200.300"], None).unwrap(), "1200300");
    assert_eq!(number(&["0,707"], None).unwrap(), "0.707");
    assert_eq!(number(&["0,5 + sqrt(2)"], None).unwrap(), "0.5 + sqrt(2)");
    for text in ["1,20.5", "1 2", "1,2,3", "1,000", "NaN"] {
        assert!(parse_decimal(text).is_err(), "{text}");
    }
}

#[test]
fn an_ambiguous_number_goes_by_the_others_or_is_refused() {
    assert_eq!(number(&["1,414", "0,5"], None).unwrap(), "1.414");
    assert_eq!(number(&["1.414", "2,828"], None).unwrap(), "1.414");
    assert_eq!(number(&["1,414", "0.5"], None), None);
    assert_eq!(number(&["1.414", "1.200.000"], None), None);
    assert_eq!(
        number(&["1,414", "0,5"], Some(DecimalMark::Point)).unwrap(),
        "1414"
    );
    let row = table("x,y\n\"1,414\",0", None).next().unwrap();
    assert!(
        row.number(Some(0))
            .unwrap_err()
            .to_string()
            .contains("--decimal")
    );
}

#[test]
fn counts_read_in_every_spelling_and_never_wrap() {
    for text in ["1000000", " 1_000_000", "1e6", "10^6", "1000E3"] {
        assert_eq!(parse_count(text), Ok(1_000_000_u64));
    }
    for text in "|-1|1.5|1,000|2^64|1e999999999999|2^|e3".split('|') {
        assert!(parse_count::<u64>(text).is_err(), "{text}");
    }
    assert!(parse_count::<u128>("2^121").is_err());
}

fn names(bytes: &[u8]) -> Vec<(String, String)> {
    let files = find_files(&[Input::memory("t.csv", bytes)], &[], |_| false, &());
    let reader = Patterns::default();
    let items = items_in(&reader, files, Default::default()).flatten();
    items.map(|it| (it.name, it.place.to_string())).collect()
}

#[test]
fn russian_and_western_tables_are_told_apart() {
    let russian = ["кот", "Ёж", "дом 2", "Лебедь", "гусь и утка", "№1 заяц"];
    let western = ["café", "Größe", "niño", "à côté", "Œuf 90°", "Åse – ø"];
    for (encoding, words) in [(WINDOWS_1251, russian), (WINDOWS_1252, western)] {
        let text = format!("name,rle\n{},3o!\n", words.join(",3o!\n"));
        assert_eq!(names(&encoding.encode(&text).0), names(text.as_bytes()));
    }
}

#[test]
fn a_streamed_table_reads_as_a_whole_one_does() {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(0);
    let words = [
        "a", ",", "кот", "字", "🂡", "\r\n", "\r\r\n", "\rx", "\n", "\"\"",
    ];
    let mut word = || words[rng.random_range(0..words.len())];
    let mut row = |_| {
        format!(
            "\"n{}\",3o!\r\n",
            String::from_iter([(); 9].map(|()| word()))
        )
    };
    let text = format!(
        "\u{feff}name,rle\r\n{}",
        String::from_iter((0..500).map(&mut row))
    );
    let whole = names(text.as_bytes());
    assert_eq!(whole.len(), 500);
    // Past a megabyte a table is streamed.
    let text = text + &" ".repeat(1 << 20);
    let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
    assert!(names(text.as_bytes()) == whole && names(&utf16) == whole);
}

#[test]
fn a_record_is_written_as_its_map_of_fields_would_be() {
    use parlor_formats::records::{CsvWriter, printable};
    use serde_json::{Value, json};

    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(0);
    let texts = ["", "null", "a\n\"b\"\\", "кот,\u{1b}", "{:}"];
    let mut values = vec![json!(null), json!(-0.5), json!(true), json!([]), json!({})];
    values.extend(
        texts
            .iter()
            .flat_map(|&it| [json!(it), json!([{ it: [it] }]), json!({ it: {} })]),
    );
    for _ in 0..300 {
        let row = [(); 3].map(|()| &values[rng.random_range(0..values.len())]);
        let mut writer =
            CsvWriter::new(Vec::new(), ["a", "b\n", "c", "d"].map(String::from).into());
        writer
            .write(&json!({ "a": row[0], "b\n": row[1], "c": row[2] }))
            .unwrap();
        let written = writer.finish().unwrap();
        let read = csv::Reader::from_reader(&*written)
            .into_records()
            .next()
            .unwrap()
            .unwrap();
        let plain = row.iter().chain(&[&Value::Null]).map(|value| match value {
            Value::Null => String::new(),
            Value::String(text) => printable(text).into_owned(),
            other => printable(&other.to_string()).into_owned(),
        });
        assert_eq!(read, Vec::from_iter(plain));
    }
}
