//! Serves the figures of a running server over HTTP, on a port of their own.

use std::time::Duration;

use futures_util::FutureExt;
use hyper::StatusCode;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::transport::http::{self, Request, Response};
use crate::transport::message::{Control, report};
use crate::transport::tcp;

const MAX_SCRAPES: usize = 16;
const SCRAPE_TIME: Duration = Duration::from_secs(5);

pub(crate) async fn serve(listener: TcpListener, control: Control) {
    let mut scrapes = JoinSet::new();
    loop {
        while scrapes.len() >= MAX_SCRAPES {
            scrapes.join_next().await;
        }
        let (mut stream, control) = (tcp::accept(&listener).await, control.clone());
        let answer = move |request| scrape(request, control.clone()).boxed();
        scrapes
            .spawn(timeout(SCRAPE_TIME, async move { http::serve(&mut stream, &answer, 1).await }));
    }
}

async fn scrape(request: Request, control: Control) -> Response {
    if !matches!(request.uri().path(), "/" | "/metrics") {
        return http::refused(StatusCode::NOT_FOUND, "Try GET /metrics.");
    }
    match report(&control).await {
        Some(figures) => {
            http::found("text/plain; version=0.0.4; charset=utf-8", figures.to_string())
        }
        None => http::refused(StatusCode::SERVICE_UNAVAILABLE, "The server is stopping."),
    }
}
