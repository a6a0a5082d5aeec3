//! The page's own files, which are built into the program.

use crate::reply::Reply;

macro_rules! files {
    ($($name:literal)+) => { &[$(($name, include_str!(concat!("../page/", $name)))),+] };
}

const FILES: &[(&str, &str)] = files! {
    "index.html" "style.css" "games.css" "api.js" "app.js" "dom.js" "files.js" "forms.js" "home.js"
    "jobs.js" "life.js" "life-canvas.js" "life-draughts.js" "life-editor.js"
    "life-pattern.js" "life-viewer.js"
    "play.js" "play-review.js" "play-table.js" "strategy.js" "table.js" "tangram.js"
    "tangram-figure.js" "tournament.js"
};

pub fn file(name: &str) -> Option<Reply> {
    let name = if name.is_empty() { "index.html" } else { name };
    let media = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        _ => "text/javascript; charset=utf-8",
    };
    Some(Reply::file(media, FILES.iter().find(|it| it.0 == name)?.1))
}
