//! What a request is answered with.

use axum::http::StatusCode;
use base64::prelude::{BASE64_STANDARD, Engine};
use parlor_plots::Picture;
use serde_json::{Value, json};

/// The page may run only its own scripts, and no text can be made into markup.
const PAGE_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";
/// For a sheet to print, which carries its own style.
const SHEET_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; \
    frame-ancestors 'none'";

pub type Answer = Result<Reply, Refusal>;

pub struct Reply {
    pub status: StatusCode,
    pub media: &'static str,
    pub policy: &'static str,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn file(media: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status: StatusCode::OK,
            media,
            policy: PAGE_POLICY,
            body: body.into(),
        }
    }

    /// A page from `parlor-plots` that has no text of the user's in it.
    pub fn sheet(body: Vec<u8>) -> Self {
        Self {
            policy: SHEET_POLICY,
            ..Self::file("text/html; charset=utf-8", body)
        }
    }
}

impl From<Value> for Reply {
    fn from(value: Value) -> Self {
        Self::file("application/json", value.to_string())
    }
}

/// For an `img` element. No route serves an SVG, since one may hold an upload.
pub fn svg_address(svg: &[u8]) -> String {
    format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(svg))
}

pub fn pictures(all: Vec<Picture>) -> Value {
    let drawn = all.into_iter().filter(|it| it.kind == "svg");
    drawn
        .map(|it| json!({ "title": it.title, "source": svg_address(&it.bytes) }))
        .collect()
}

#[derive(Debug)]
pub struct Refusal {
    status: StatusCode,
    cause: String,
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl Into<String>) -> Self {
        Self {
            status,
            cause: cause.into(),
        }
    }

    pub fn wrong(cause: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause.to_string())
    }

    pub fn missing(cause: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, cause)
    }
}

impl From<parlor_jobs::Error> for Refusal {
    fn from(error: parlor_jobs::Error) -> Self {
        Self::wrong(error)
    }
}

impl From<Refusal> for parlor_jobs::Error {
    fn from(refusal: Refusal) -> Self {
        Self::Failed(refusal.cause)
    }
}

impl From<Refusal> for Reply {
    fn from(Refusal { status, cause }: Refusal) -> Self {
        Self {
            status,
            ..json!({ "error": cause }).into()
        }
    }
}
