//! The command line of the first release, as scripts use it. The fixture's commands use every flag,
//! and it records the status, columns and JSON types that each gave. It never changes.

use serde_json::{Map, Value};

use crate::{Sandbox, fixture};

/// Adds the type of every value in `value`, by a path like `pieces[].vertices[][]`.
fn add_types(value: &Value, path: &str, types: &mut Map<String, Value>) {
    let name = match value {
        Value::Null => return,
        Value::Array(items) => {
            return (items.iter()).for_each(|item| add_types(item, &format!("{path}[]"), types));
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                add_types(
                    field,
                    format!("{path}.{name}").trim_start_matches('.'),
                    types,
                );
            }
            "object"
        }
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "text",
    };
    types.insert(path.to_owned(), name.into());
}

#[test]
fn released_flags_and_fields_still_work() {
    let sandbox = Sandbox::new();
    for line in fixture("released-commands.jsonl").lines() {
        let released: Value = serde_json::from_str(line).unwrap();
        let arguments = released["arguments"].as_str().unwrap();
        let mut types = Map::new();
        for record in sandbox.json(arguments, released["status"].as_i64().unwrap() as i32) {
            add_types(&record, "", &mut types);
        }
        for (path, name) in released["types"].as_object().unwrap() {
            assert_eq!(types.get(path), Some(name), "{arguments}: {path}");
        }
        // A later release may add columns, but the old ones keep their order.
        let csv = sandbox.run(&format!("{arguments} --format csv")).stdout;
        let mut columns = csv.lines().next().unwrap().split(',');
        for name in released["columns"].as_str().unwrap().split(',') {
            assert!(columns.any(|column| column == name), "{arguments}: {name}");
        }
    }
}

#[test]
fn released_commands_with_formats_of_their_own_still_work() {
    let sandbox = Sandbox::new();
    let rules = "--players 2 --tokens 1 --ending first-out --after-draw same --calls any";
    let tree = sandbox.run(&format!("spoof efg {rules} --single-round"));
    assert!(tree.status == 0 && tree.stdout.starts_with("EFG 2 R"));
    assert!(sandbox.run("--version").stdout.starts_with("parlor "));
}
