//! What the server answers over HTTP.

use std::net::SocketAddr;
use std::sync::Arc;

use hyper::StatusCode;
use hyper::header::*;
use hyper::http::uri::Authority;
use tungstenite::handshake::server::create_response_with_body;

use super::files::File;
use super::{PageAddress, site};
use crate::transport::http::{Request, Response, Routes, found, refused};

/// The server's own files, and nothing inline. Trusted Types make a browser refuse text as HTML.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

/// The routes of a server that listens there, and has those public names.
pub(crate) fn routes(listening: SocketAddr, names: Vec<String>) -> Routes {
    Arc::new(move |request| {
        let Some(host) = site::host(request.headers()) else {
            return refused(StatusCode::BAD_REQUEST, "The request names no host.");
        };
        if !site::is_ours(&host, &names) {
            let advice = "This server does not go by that name. Open it by its IP address, or \
                          start it with --web-name and the name.";
            return refused(StatusCode::FORBIDDEN, advice);
        }
        let response = match request.uri().path() {
            "/ws" => handshake(request, &host),
            "/invitation.json" => invitation(listening, &host),
            path => file(path, request.headers()),
        };
        with_policy(response, &host)
    })
}

fn with_policy(mut response: Response, host: &Authority) -> Response {
    // Older Safaris do not count a WebSocket as 'self'.
    let policy = HeaderValue::try_from(format!("{POLICY}; connect-src 'self' ws://{host}"));
    let headers = response.headers_mut();
    headers.insert(CONTENT_SECURITY_POLICY, policy.unwrap_or(HeaderValue::from_static(POLICY)));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response
}

/// Its 101 ends HTTP on the connection, which the transport then reads as a WebSocket.
fn handshake(request: &Request, host: &Authority) -> Response {
    if !site::is_same_origin(request.headers(), host) {
        return refused(StatusCode::FORBIDDEN, "Only this server's own page may connect.");
    }
    create_response_with_body(request, Default::default).unwrap_or_else(|cause| {
        refused(StatusCode::BAD_REQUEST, &format!("This is a WebSocket. {cause}"))
    })
}

/// The address that worked for the asker works for others, unless it was the machine's own.
fn invitation(listening: SocketAddr, host: &Authority) -> Response {
    let is_own = host.host() == "localhost"
        || site::ip(host).is_some_and(|ip| ip.is_loopback() || ip.is_unspecified());
    let page = if is_own { PageAddress::of(listening) } else { PageAddress::named(host.as_str()) };
    let body = serde_json::json!({ "address": page.to_string(), "modules": page.modules() });
    found("application/json", body.to_string())
}

fn file(path: &str, asked: &HeaderMap) -> Response {
    let Some(file) = File::at(path) else {
        return refused(StatusCode::NOT_FOUND, "There is no such page. Try / or /projector.");
    };
    let (packed, mut response) = (file.packed(), found(file.media_type(), ""));
    if lists(asked, IF_NONE_MATCH, &packed.etag) {
        *response.status_mut() = StatusCode::NOT_MODIFIED;
    } else if lists(asked, ACCEPT_ENCODING, "gzip") {
        response.headers_mut().insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        *response.body_mut() = packed.gzip.as_slice().into();
    } else {
        *response.body_mut() = file.text.into();
    }
    response.headers_mut().insert(ETAG, HeaderValue::from_static(&packed.etag));
    response.headers_mut().insert(VARY, HeaderValue::from_static("accept-encoding"));
    response
}

/// Whether a header's list has this item, with no weight on it.
fn lists(headers: &HeaderMap, name: HeaderName, item: &str) -> bool {
    let values = headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    values.flat_map(|value| value.split(',')).any(|listed| listed.trim() == item)
}
