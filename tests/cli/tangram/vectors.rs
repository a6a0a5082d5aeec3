//! SVG and GeoJSON.

use parlor_tangram::Silhouette;

use super::assert_fits;
use crate::{Sandbox, column};

fn svg(attributes: &str, body: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' {attributes}>{body}</svg>")
}

#[test]
fn an_svg_is_the_union_of_its_fills_in_its_own_coordinates() {
    let rectangle = Silhouette::from_wkt("POLYGON ((10 10, 50 10, 50 30, 10 30))").unwrap();
    let canvas = "viewBox='0 0 60 40'";
    let plain = "<rect x='10' y='10' width='40' height='20'/>";
    for text in [
        svg("", plain),
        format!(
            "\n<?xml version='1.0'?><!-- x,y -->\n{}",
            svg("width='30mm' viewBox='-5,5 60,40' height='1in'", plain)
        ),
        svg("viewBox='10 10 40 20'", plain),
        svg(
            canvas,
            &format!("<rect width='100%' height='100%'/><g fill='#fff'>{plain}</g>"),
        ),
        svg(
            canvas,
            &format!("<path d='M5 5H55V35H5z' fill='white'/>{plain}"),
        ),
        svg(&format!("{canvas} style='background-color:#eee'"), plain),
        svg(
            canvas,
            "<g transform='translate(50 10)'>\
             <path transform='rotate(90) scale(2)' d='m0 0h10v20h-10z'/></g>",
        ),
        svg(
            canvas,
            "<defs><rect id='a' width='20' height='20'/></defs>\
             <use href='#a' x='10' y='10'/>\
             <use href='#a' transform='matrix(-1 0 0 1 50 10)'/>",
        ),
        svg(canvas, "<path d='M10 10H50V30H10z M20 15H30V25H20z'/>"),
        svg(
            canvas,
            "<path fill-rule='evenodd' d='M10 10H58V30H10z M50 10H58V30H50z'/>",
        ),
        svg(
            canvas,
            "<path d='M10 10C20 10 30 10 50 10Q50 20 50 30H30.02V10.1h-.04V30H10z'/>",
        ),
        svg(
            canvas,
            &format!(
                "<style>.no{{fill:none}}</style>\
                 <clipPath id='c'><rect width='60' height='40'/></clipPath>\
                 <g clip-path='url(#c)'>{plain}</g>\
             <circle class='no' r='9' stroke='red'/><circle r='9' opacity='0'/>\
                 <circle r='9' display='none'/><line x2='9' y2='9'/>\
                 <image href='other.svg' width='9' height='9'/>"
            ),
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("other.svg", svg("", "<rect width='9' height='9'/>"));
        let record = &sandbox.write("a.svg", &text).json("tangram solve a.svg", 0)[0];
        assert_eq!(
            (&record["verdict"], &record["exact"]),
            (&"feasible".into(), &false.into()),
            "{text}"
        );
        assert_fits(record, &rectangle, 0.0);
    }
}

#[test]
fn bad_svgs_are_refused_with_the_cause() {
    let deep = "<g>".repeat(150_000) + &"</g>".repeat(150_000);
    for (text, cause) in [
        (
            svg("", "<rect>"),
            "not valid XML: expected 'rect' tag, not 'svg' at 1:",
        ),
        (
            "<?xml version='1.0'?><html/>".to_owned(),
            "a html, not an SVG",
        ),
        (svg("", "<text>cat</text>"), "no shape or line"),
        (
            svg(
                "",
                "<clipPath id='c'><circle r='5'/><circle r='2' cx='9'/></clipPath>\
                 <rect width='9' height='9' clip-path='url(#c)'/>",
            ),
            "clip path",
        ),
        (svg("", "<path d='M1 1L2 2L5 5z'/>"), "(1, 1) is flat"),
        (svg("", &deep), "the SVG cannot be read"),
    ] {
        let records = Sandbox::new()
            .write("a.svg", text)
            .json("tangram solve a.svg", 1);
        assert!(
            column(&records, "error")[0].contains(cause),
            "{}",
            records[0]
        );
    }
}

#[test]
fn each_geojson_feature_is_an_item() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "all.geojson",
        r#"{"type": "FeatureCollection", "features": [
        {"type": "Feature", "properties": {"Name": "half"}, "geometry":
            {"type": "Polygon", "coordinates": [[[0,0,9], [0.3,0,9], [0.3,0.3,9], [0,0,9]]]}},
        {"type": "Feature", "id": 7, "properties": null, "geometry": {"type": "MultiPolygon",
            "coordinates": [[[[0,0],[3,0],[3,3],[0,3]], [[1,1],[2,1],[2,2],[1,2]]]]}},
        {"type": "Feature", "geometry": {"type": "Point", "coordinates": [0, 0]}},
        {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [[[0, "1"]]]}},
        {"type": "Feature", "geometry": null}]}"#,
    );
    sandbox.write(
        "bare.json",
        r#"{"type": "Polygon", "coordinates": [[[0,0],[2,2],[2,0],[0,2]]]}"#,
    );
    sandbox.write("cut.geojson", "{\"type\":\n \"Polygon\", ");
    let records = sandbox.json("tangram solve all.geojson bare.json cut.geojson", 1);
    assert_eq!(
        column(&records, "name"),
        ["half", "7", "all:3", "all:4", "all:5", "bare", "cut"]
    );
    assert_eq!(column(&records, "verdict")[..2], ["feasible", "infeasible"]);
    assert_eq!(records[0]["exact"], true);
    let causes = [
        "feature 3: expected a Polygon",
        "feature 4: expected a position",
        "feature 5: there is no geometry",
        "crosses itself at (1, 1)",
        "line 2",
    ];
    for (error, cause) in column(&records, "error")[2..].iter().zip(causes) {
        assert!(error.contains(cause), "{error}");
    }
}
