//! Whom `parlor serve` answers, and what it refuses. `tests/browser` drives its screens.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::{Sandbox, wait_until};

struct Server {
    process: Child,
    host: String,
    sandbox: Sandbox,
}

impl Server {
    fn start() -> Self {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command("serve --port 0 --no-open --threads 1");
        let (mut process, mut line) = (command.spawn().unwrap(), String::new());
        BufReader::new(process.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        let port = line.strip_prefix("http://127.0.0.1:").unwrap();
        let host = format!("127.0.0.1:{}", port.strip_suffix("/\n").unwrap());
        Self {
            process,
            host,
            sandbox,
        }
    }

    /// The status, and all that came with it. `head` is the request's first line and its headers.
    fn send(&self, head: &str, body: &str) -> (u16, String) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), String::new());
        let request = format!("{head}\r\nConnection: close\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply)
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.send(&format!("GET {path} HTTP/1.1\r\nHost: {}", self.host), "")
    }

    fn post(&self, path: &str, body: Value) -> (u16, Value) {
        let (host, body) = (&self.host, body.to_string());
        let length = body.len();
        let head = format!("POST /api/{path} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {length}");
        let (status, reply) = self.send(&head, &body);
        let (_, body) = reply.split_once("\r\n\r\n").unwrap();
        (status, serde_json::from_str(body).unwrap())
    }

    /// The start of the routes of the job.
    #[track_caller]
    fn begin(&self, kind: &str, order: Value) -> String {
        let (status, job) = self.post(kind, order);
        assert_eq!(status, 200, "{job}");
        format!("jobs/{}", job["id"].as_str().unwrap())
    }

    fn outcome(&self, job: &str) -> Value {
        let report = || self.post(&format!("{job}/report"), json!(0)).1;
        wait_until(|| report()["phase"] != "running");
        report()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

#[test]
fn only_its_own_page_is_answered() {
    let server = Server::start();
    let (own, port) = (&server.host, server.host.split(':').nth(1).unwrap());
    for (headers, status) in [
        (format!("Host: {own}"), 200),
        (format!("Host: localhost:{port}"), 200),
        (format!("Host: {own}\r\nOrigin: http://{own}"), 200),
        (format!("Host: example.com:{port}"), 403),
        (format!("Host: localhost.example.com:{port}"), 403),
        ("Host: 127.0.0.1".to_owned(), 403),
        ("Accept: */*".to_owned(), 403),
        (format!("Host: {own}\r\nOrigin: http://example.com"), 403),
        (format!("Host: {own}\r\nOrigin: http://127.0.0.1:1"), 403),
        (format!("Host: {own}\r\nOrigin: null"), 403),
    ] {
        for path in ["/", "/api/jobs"] {
            let head = format!("GET {path} HTTP/1.1\r\n{headers}");
            assert_eq!(server.send(&head, "").0, status, "{head}");
        }
    }
    let linked = |path| {
        let head = format!("GET {path} HTTP/1.1\r\nHost: {own}\r\nSec-Fetch-Site: cross-site");
        server.send(&head, "").0
    };
    assert_eq!([linked("/"), linked("/api/jobs")], [200, 403]);
    let page = server.get("/").1;
    assert!(page.contains("content-security-policy: default-src 'none'; script-src 'self';"));
}

#[test]
fn a_request_names_no_file_and_starts_no_program() {
    let server = Server::start();
    (server.sandbox)
        .write("secret.rle", "#N hidden\n3o!")
        .write("secret.wkt", "POLYGON((0 0,4 0,4 2,0 2,0 0))")
        .write("secret.csv", crate::fixture("stall.csv"));
    for path in ["/secret.rle", "/../secret.rle", "/%2e%2e/secret.rle"] {
        assert_eq!(server.get(path).0, 404);
    }
    for (kind, order) in [
        ("tangram", json!({ "names": ["secret.wkt"] })),
        (
            "tangram",
            json!({ "names": ["cat"], "settings": { "pieces": ["secret.wkt"] } }),
        ),
        (
            "tangram",
            json!({ "names": ["cat"], "settings": { "out": ["made"] } }),
        ),
        ("strategy", json!({ "settings": { "save": ["made"] } })),
        (
            "play",
            json!({ "settings": { "bot": ["exec:touch made"] } }),
        ),
        ("play", json!({ "settings": { "log": ["made"] } })),
        (
            "tournament",
            json!({ "settings": { "bot": ["nash", "policy:secret.csv"] } }),
        ),
        (
            "tournament",
            json!({ "settings": { "bot": ["nash", "a=exec:touch made"] } }),
        ),
    ] {
        assert_eq!(server.post(kind, order.clone()).0, 400, "{order}");
    }
    for order in [
        json!({ "names": ["secret.rle"] }),
        json!({ "files": [{ "name": "secret.rle", "data": "" }] }),
    ] {
        let report = server.outcome(&server.begin("life", order));
        assert_eq!(report["entries"][0]["kind"], "error");
    }
    assert!(!server.sandbox.path("made").exists());
}

#[test]
fn a_full_server_says_so_and_has_room_again_after_a_cancel() {
    let server = Server::start();
    let long = json!({ "settings": { "bot": ["honest", "random"], "games": ["1000000000"] } });
    let jobs = [(); 4].map(|()| server.begin("tournament", long.clone()));
    let short = || server.post("life", json!({ "names": ["glider"] }));
    let (status, refusal) = short();
    assert_eq!(status, 503);
    assert!(refusal.to_string().contains("4 jobs are running"));
    for job in jobs {
        server.post(&format!("{job}/cancel"), json!({}));
        assert_eq!(server.outcome(&job)["phase"], "cancelled");
    }
    wait_until(|| short().0 == 200);

    let head = format!(
        "POST /api/life HTTP/1.1\r\nHost: {}\r\nContent-Length: 200000000",
        server.host
    );
    let (status, refusal) = server.send(&head, "");
    assert!(status == 413 && refusal.contains("100 MB"), "{refusal}");
}

#[test]
fn a_game_shows_no_closed_fist_and_takes_each_legal_move_once() {
    let server = Server::start();
    let game = server.begin("play", json!({ "settings": { "bot": ["honest"] } }));
    let play = |asked: u8, action: u8| {
        let body = json!({ "asked": asked, "action": action });
        server.outcome(&game);
        server.post(&format!("{game}/move"), body).0
    };
    assert_eq!([play(1, 4), play(1, 2), play(1, 2)], [400, 200, 400]);
    let summary = &server.outcome(&game)["summary"];
    assert_eq!(summary["question"]["hand"], 2);
    assert!(!summary.to_string().contains("hands"));
}

#[test]
fn nonsense_is_refused_and_the_server_goes_on() {
    let server = Server::start();
    let job = server.begin("life", json!({ "names": ["glider"] }));
    server.outcome(&job);
    let window = |generation: &str, x: f64, width: i64| {
        let moment = json!({ "index": 0, "generation": generation });
        json!({ "moment": moment, "x": x, "y": 0, "width": width, "height": 8, "scale": 1e300 })
    };
    for (action, body, status) in [
        ("view", window("0", -1e300, 8), 200),
        ("view", window("0", 0.0, 1 << 40), 400),
        ("view", window("-1", 0.0, 8), 400),
        ("pattern", json!(7), 404),
        ("table", json!("all"), 400),
        ("hint", json!({}), 400),
        ("retry", json!({ "index": 0, "settings": {} }), 400),
        ("move", json!({ "asked": 0, "action": 0 }), 400),
        ("remove", json!({}), 200),
        ("report", json!(0), 404),
    ] {
        let reply = server.post(&format!("{job}/{action}"), body);
        assert_eq!(reply.0, status, "{action}: {}", reply.1);
    }
}

#[test]
fn a_port_that_is_taken_is_an_error() {
    let server = Server::start();
    let port = server.host.split(':').nth(1).unwrap();
    let output = server
        .sandbox
        .run(&format!("serve --no-open --port {port}"));
    assert_eq!((output.status, output.stdout.as_str()), (1, ""));
    assert!(output.stderr.contains("cannot listen on port"));
}
