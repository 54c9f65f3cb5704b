//! HTTP on one connection, in bounded time and memory, for the page and for the metrics.

use std::convert::Infallible;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use futures_util::future::BoxFuture;
use http_body_util::Full;
use hyper::body::Incoming;
use hyper::header::{ALLOW, CONNECTION, CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};

use crate::limits::{HTTP_HEAD_TIME, MAX_HTTP_HEAD};

pub(crate) type Request = hyper::Request<Incoming>;
pub(crate) type Response = hyper::Response<Full<Bytes>>;

/// What the players' port answers over HTTP.
pub(crate) type Routes = Arc<dyn Fn(&Request) -> Response + Send + Sync>;

/// Any kind of connection, as one type, so that hyper's server is compiled only once.
pub(crate) trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

pub(crate) fn found(media_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    response
}

pub(crate) fn refused(status: StatusCode, why: &str) -> Response {
    let mut response = found("text/plain; charset=utf-8", format!("{why}\n"));
    *response.status_mut() = status;
    response
}

/// Whether a connection's first bytes could open an HTTP request.
pub(super) fn may_open_a_request(first: &[u8]) -> bool {
    ["GET ", "HEAD ", "POST ", "PUT ", "PATCH ", "DELETE ", "OPTIONS "]
        .map(str::as_bytes)
        .iter()
        .any(|method| first.starts_with(method) || method.starts_with(first))
}

/// Answers requests, whose bodies nothing reads, until the connection ends or switches protocols.
/// After a switch it returns the last request's query, and the bytes that were read beyond it. The
/// caller bounds the time in all, which a client that does not read would stretch.
pub(crate) async fn serve(
    stream: &mut dyn Stream,
    answer: &(dyn Fn(Request) -> BoxFuture<'static, Response> + Sync),
    most_requests: u32,
) -> Option<(String, Vec<u8>)> {
    let (answered, switched) = (&AtomicU32::new(0), &OnceLock::new());
    let service = service_fn(|request: Request| {
        let only_reads = matches!(*request.method(), Method::GET | Method::HEAD);
        let asked = request.uri().clone();
        let answer = only_reads.then(|| answer(request));
        Box::pin(async move {
            let mut response = match answer {
                Some(answer) => answer.await,
                None => wrong_method(),
            };
            if response.status() == StatusCode::SWITCHING_PROTOCOLS {
                switched.get_or_init(|| asked.query().unwrap_or_default().to_owned());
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
    switched.get().map(|query| (query.clone(), rest.to_vec()))
}

fn wrong_method() -> Response {
    let mut response = refused(StatusCode::METHOD_NOT_ALLOWED, "Only GET and HEAD are served.");
    response.headers_mut().insert(ALLOW, HeaderValue::from_static("GET, HEAD"));
    response
}
