//! HTTP on one connection, in bounded time and memory, for the page and for the metrics.

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use axum::Router;
use axum::http::header::CONNECTION;
use axum::http::{HeaderValue, StatusCode};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};

use crate::limits::{HTTP_HEAD_TIME, MAX_HTTP_HEAD};

/// Whether a connection's first bytes could open an HTTP request.
pub(super) fn may_open_a_request(first: &[u8]) -> bool {
    ["GET ", "HEAD ", "POST ", "PUT ", "PATCH ", "DELETE ", "OPTIONS "]
        .map(str::as_bytes)
        .iter()
        .any(|method| first.starts_with(method) || method.starts_with(first))
}

/// Answers requests, whose bodies nothing reads, until the connection ends or switches protocols.
/// After a switch it returns the bytes that were read beyond the last request. The caller bounds
/// the time in all, which a client that does not read would stretch.
pub(crate) async fn serve(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    routes: Router,
    most_requests: u32,
) -> Option<Vec<u8>> {
    let routes = TowerToHyperService::new(routes);
    let (answered, switched) = (&AtomicU32::new(0), &AtomicBool::new(false));
    let service = service_fn(|request| {
        let answer = routes.call(request);
        Box::pin(async move {
            let Ok(mut response) = answer.await;
            if response.status() == StatusCode::SWITCHING_PROTOCOLS {
                switched.store(true, Relaxed);
            } else if answered.fetch_add(1, Relaxed) + 1 >= most_requests {
                response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
            }
            Ok::<_, Infallible>(response)
        })
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HTTP_HEAD_TIME)
        .max_buf_size(MAX_HTTP_HEAD)
        .max_header_size(MAX_HTTP_HEAD)
        .half_close(true)
        .serve_connection(TokioIo::new(stream), service);
    let rest = connection.without_shutdown().await.ok()?.read_buf;
    // A copy, since a slice would hold on to the whole buffer for as long as the player stays.
    switched.load(Relaxed).then(|| rest.to_vec())
}
