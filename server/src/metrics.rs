//! Serves the figures of a running server over HTTP, on a port of their own.

use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::message::{Control, report};
use crate::transport::{http, tcp};

const MAX_SCRAPES: usize = 16;
const SCRAPE_TIME: Duration = Duration::from_secs(5);

pub(crate) async fn serve(listener: TcpListener, control: Control) {
    let routes = Router::new()
        .route("/", get(scrape))
        .route("/metrics", get(scrape))
        .fallback((StatusCode::NOT_FOUND, "Try GET /metrics.\n"))
        .with_state(control);
    let mut scrapes = JoinSet::new();
    loop {
        while scrapes.len() >= MAX_SCRAPES {
            scrapes.join_next().await;
        }
        let stream = tcp::accept(&listener).await;
        scrapes.spawn(timeout(SCRAPE_TIME, http::serve(stream, routes.clone(), 1)));
    }
}

async fn scrape(State(control): State<Control>) -> Response {
    let Some(figures) = report(&control).await else {
        return (StatusCode::SERVICE_UNAVAILABLE, "The server is stopping.\n").into_response();
    };
    let text = "text/plain; version=0.0.4; charset=utf-8";
    ([(CONTENT_TYPE, text)], figures.to_string()).into_response()
}
