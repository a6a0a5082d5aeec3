use parlor_tangram::{Options, catalogue};

use crate::verdict;

#[test]
fn every_entry_is_found_by_name_and_has_the_verdict_of_its_group() {
    assert_eq!(catalogue::entries().len(), 72);
    for entry in catalogue::entries() {
        for space in [" ", "-", "_"] {
            let name = entry.name.to_uppercase().replace(' ', space);
            assert_eq!(catalogue::find(&name), Some(entry));
        }
        let expected = match entry.group.starts_with("impossible") {
            true => "infeasible",
            false => "feasible",
        };
        let found = verdict(entry.wkt, &Options::default());
        assert_eq!(found.name(), expected, "{}", entry.name);
    }
    assert_eq!(catalogue::find("name"), None);
}
