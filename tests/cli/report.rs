use crate::{Sandbox, csv_rows};

#[test]
fn the_report_is_self_contained_and_repeatable() {
    let sandbox = Sandbox::new();
    sandbox.json("report", 0);
    sandbox.json("report --out again --threads 1", 0);
    let page = sandbox.read("notebooks-out/index.html");
    assert_eq!(page, sandbox.read("again/index.html"));
    assert!(page.len() < 3_000_000 && !page.contains("http") && !page.contains("<script"));
    assert!(page.contains("53.38%") && page.contains("The tangram makes these 13."));
    assert_eq!(
        page.matches("<figure").count(),
        page.matches("<figcaption>").count()
    );
    assert_eq!(page.matches("class=\"filmstrip\"").count(), 15);

    let links: Vec<&str> = page
        .split("<a href=\"")
        .skip(1)
        .filter_map(|rest| rest.split('"').next())
        .collect();
    assert!(links.len() > 10);
    for link in links {
        match link.strip_prefix('#') {
            Some(id) => assert!(page.contains(&format!("id=\"{id}\""))),
            None if link.ends_with(".html") => {
                assert!(
                    sandbox
                        .read(&format!("notebooks-out/{link}"))
                        .contains("<h1>")
                );
            }
            None => assert!(!csv_rows(&sandbox.read(&format!("notebooks-out/{link}"))).is_empty()),
        }
    }
    let verdicts = csv_rows(&sandbox.read("notebooks-out/tangram-verdicts.csv"));
    assert_eq!(
        verdicts
            .iter()
            .filter(|row| row["verdict"] == "infeasible")
            .count(),
        11
    );
}
