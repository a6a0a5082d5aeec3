//! The attributes and CSS properties that decide what is filled. usvg takes a value that it cannot
//! parse for the default, so each is checked here first.

use std::str::FromStr;

use svgtypes::{Length, NumberListParser, Paint, PathParser, Transform, TransformOrigin, ViewBox};

/// The CSS properties that usvg applies, and that change what is filled.
const APPLIED: &str = "fill fill-opacity fill-rule opacity display visibility clip-path clip-rule \
    mask filter overflow transform transform-origin marker marker-start marker-mid marker-end";
/// Those that it applies, and that only tell a background or a stroke.
const COSMETIC: &str = "color background-color stop-opacity stroke stroke-width stroke-opacity";
/// Those that change what is filled in a browser, and that it does not apply.
const UNAPPLIED: &str = "d translate rotate scale offset offset-path zoom all mask-image \
    -webkit-mask -webkit-mask-image -webkit-clip-path -webkit-transform transform-box";
/// These are attributes to usvg, and to a browser also CSS properties.
const LENGTHS: &str = "x y width height r rx ry cx cy";

fn is_among(list: &str, name: &str) -> bool {
    list.contains(name) && list.split(' ').any(|it| it == name)
}

pub fn matters(property: &str) -> bool {
    [APPLIED, UNAPPLIED, LENGTHS]
        .iter()
        .any(|list| is_among(list, property))
}

pub fn is_length(name: &str) -> bool {
    is_among(LENGTHS, name)
}

pub fn unsupported(feature: &str) -> String {
    let feature = feature.trim();
    format!("the SVG uses {feature:.60}, which cannot be read; save it as plain SVG or as PNG")
}

/// The value of the attribute that stands for a CSS declaration on a `tag`, if one is needed.
pub fn from_css(tag: &str, name: &str, value: &str) -> Result<Option<String>, String> {
    let lower = value.to_lowercase();
    let is_default = is_among("none normal auto view-box", &lower);
    let has_geometry = is_among("rect circle ellipse use", tag) && is_length(name);
    let refusal = || unsupported(&format!("the style {name}: {value}"));
    match name {
        "transform" => css_transform(&lower).map(Some).ok_or_else(refusal),
        _ if is_among(APPLIED, name) || is_among(COSMETIC, name) => Ok(Some(value.to_owned())),
        _ if (is_among(UNAPPLIED, name) || has_geometry) && !is_default => Err(refusal()),
        _ => Ok(None),
    }
}

/// CSS needs the units that the attribute forbids. Without them, viewers disagree.
fn css_transform(value: &str) -> Option<String> {
    let function = |text: &str| {
        let (name, arguments) = text.split_once('(')?;
        let unit = match name.trim() {
            "translate" => "px",
            "rotate" => "deg",
            "matrix" | "scale" => "",
            _ => return None,
        };
        let bare = |it: &str| {
            Some(
                it.strip_suffix(unit)
                    .or((it == "0").then_some(it))?
                    .to_owned(),
            )
        };
        let numbers: Option<Vec<_>> = arguments.split(',').map(str::trim).map(bare).collect();
        Some(format!("{name}({})", numbers?.join(",")))
    };
    let functions = value.split_terminator(')').filter(|&it| it != "none");
    functions.map(function).collect()
}

/// An attribute's value as usvg needs it. `None` if it is to be left out, as viewers leave it out.
pub fn checked(tag: &str, name: &str, value: &str) -> Result<Option<String>, String> {
    let value = value.trim();
    // Keywords and units may be in any case, but a link's target may not.
    let is_keyword = matters(name) && name != "d" && name != "transform" && !value.contains("url(");
    let value = match is_keyword {
        true => value.to_lowercase().replace("currentcolor", "currentColor"),
        false => value.to_owned(),
    };
    let is_link =
        value.starts_with("url(") && value[4..].trim_matches(['"', '\'', ' ']).starts_with('#');
    let is_shape = is_among("rect circle ellipse use svg", tag);
    let is_read = match name {
        _ if value.is_empty() => return Ok(None),
        _ if is_among(APPLIED, name) && is_among("initial unset revert", &value) => false,
        "d" if tag == "path" => value == "none" || PathParser::from(&*value).all(|it| it.is_ok()),
        "points" => {
            let numbers = Result::<Vec<_>, _>::from_iter(NumberListParser::from(&*value));
            numbers.is_ok_and(|it| it.len() % 2 == 0)
        }
        "transform" => value == "none" || Transform::from_str(&value).is_ok(),
        "transform-origin" => TransformOrigin::from_str(&value).is_ok(),
        "viewBox" => ViewBox::from_str(&value).is_ok(),
        "href" => tag != "use" || value.starts_with('#'),
        "fill" if Paint::from_str(&value).is_err() && !value.contains('(') => return Ok(None),
        "fill" => Paint::from_str(&value).is_ok(),
        "clip-path" | "mask" => is_link || !value.contains('('),
        "filter" => true,
        _ if is_shape && is_length(name) => value == "auto" || Length::from_str(&value).is_ok(),
        _ => !is_among(APPLIED, name) || is_link || !value.contains('('),
    };
    match is_read {
        true => Ok(Some(value)),
        false => Err(unsupported(&format!("{name}=\"{value:.30}\" on a {tag}"))),
    }
}
