//! Listening on loopback, and deciding whose requests are answered.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;

use crate::limits::{MAX_BODY, MAX_UPLOAD, MEGABYTE};
use crate::reply::{Refusal, Reply};
use crate::routes;
use crate::store::Store;

/// A server that has its port, and is yet to answer.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    port: u16,
    threads: Option<usize>,
}

impl Server {
    /// Port 0 picks a free one. Each job gets `threads`, or one for each core.
    pub fn bind(port: u16, threads: Option<usize>) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let port = listener.local_addr()?.port();
        Ok(Self {
            listener,
            port,
            threads,
        })
    }

    /// Where its page is.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Answers requests until the process ends.
    pub fn run(self) -> io::Result<()> {
        let (store, port) = (Arc::new(Store::new(self.threads)), self.port);
        let router = Router::new().fallback(move |request| async move {
            Response::from(
                answer(store, port, request)
                    .await
                    .unwrap_or_else(Reply::from),
            )
        });
        self.listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            axum::serve(listener, router).await
        })
    }
}

/// Any site that the user visits can send requests here. It can even read the answers, if it points
/// a name of its own at this machine.
fn check_sender(headers: &HeaderMap, port: u16, path: &str) -> Result<(), Refusal> {
    let is_here = |host: &str| {
        let (name, given) = host.rsplit_once(':').unwrap_or((host, "80"));
        let is_loopback = name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost");
        is_loopback && given == port.to_string()
    };
    let all = |name: &str| {
        headers
            .get_all(name)
            .into_iter()
            .map(|it| it.to_str().unwrap_or_default())
    };
    let is_own_origin = |origin: &str| origin.strip_prefix("http://").is_some_and(is_here);
    // A link from another site may open the page, and do no more.
    let is_foreign = |site| !["same-origin", "none"].contains(&site) && path != "/";
    let cause = if !headers.contains_key("host") || !all("host").all(is_here) {
        "this server answers only to 127.0.0.1 and localhost, on its own port"
    } else if !all("origin").all(is_own_origin) || all("sec-fetch-site").any(is_foreign) {
        "this server answers only its own page"
    } else {
        return Ok(());
    };
    Err(Refusal::new(StatusCode::FORBIDDEN, cause))
}

async fn answer(store: Arc<Store>, port: u16, request: Request) -> Result<Reply, Refusal> {
    let (head, body) = request.into_parts();
    check_sender(&head.headers, port, head.uri.path())?;
    let too_large = || {
        let cause = format!(
            "the files of one job may hold {} MB in all",
            MAX_UPLOAD / MEGABYTE
        );
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
    };
    let length = head
        .headers
        .get("content-length")
        .and_then(|it| it.to_str().ok()?.parse().ok());
    if length > Some(MAX_BODY) {
        return Err(too_large());
    }
    let body = axum::body::to_bytes(body, MAX_BODY)
        .await
        .map_err(|_| too_large())?;
    let route = move || routes::route(&store, head.method.as_str(), head.uri.path(), &body);
    let panicked = |_| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "internal error");
    tokio::task::spawn_blocking(route).await.map_err(panicked)?
}

impl From<Reply> for Response {
    fn from(reply: Reply) -> Self {
        let response = Response::builder()
            .status(reply.status)
            .header("content-type", reply.media)
            .header("content-security-policy", reply.policy)
            .header("x-content-type-options", "nosniff")
            .header("cross-origin-resource-policy", "same-origin")
            .header("cross-origin-opener-policy", "same-origin")
            .header("cache-control", "no-store");
        response
            .body(reply.body.into())
            .expect("the headers are valid")
    }
}
