//! What the server answers over HTTP.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Extension;
use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::*;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tungstenite::handshake::server::create_response_with_body;

use super::files::File;
use super::{PageAddress, site};

/// The server's own files, and nothing inline. Trusted Types make a browser refuse text as HTML.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

/// The routes of a server that listens there, and has those public names.
pub(crate) fn routes(listening: SocketAddr, names: Vec<String>) -> Router {
    Router::new()
        .route("/ws", get(handshake))
        .route("/invitation.json", get(invitation))
        .fallback(get(file))
        .with_state(listening)
        .layer(from_fn_with_state(Arc::from(names), guard))
}

/// Lets a request through only under one of this server's names, and gives its answer the policy.
async fn guard(State(names): State<Arc<[String]>>, mut request: Request, next: Next) -> Response {
    let Some(host) = site::host(request.headers()) else {
        return (StatusCode::BAD_REQUEST, "The request names no host.\n").into_response();
    };
    if !site::is_ours(&host, &names) {
        let advice = "This server does not go by that name. Open it by its IP address, or start it \
                      with --web-name and the name.\n";
        return (StatusCode::FORBIDDEN, advice).into_response();
    }
    // Older Safaris do not count a WebSocket as 'self'.
    let policy = HeaderValue::try_from(format!("{POLICY}; connect-src 'self' ws://{host}"));
    request.extensions_mut().insert(host);
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(CONTENT_SECURITY_POLICY, policy.unwrap_or(HeaderValue::from_static(POLICY)));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response
}

/// Its 101 ends HTTP on the connection, which the transport then reads as a WebSocket.
async fn handshake(Extension(host): Extension<Authority>, request: Request) -> Response {
    if !site::is_same_origin(request.headers(), &host) {
        return (StatusCode::FORBIDDEN, "Only this server's own page may connect.\n")
            .into_response();
    }
    create_response_with_body(&request, Body::empty).unwrap_or_else(|cause| {
        (StatusCode::BAD_REQUEST, format!("This is a WebSocket. {cause}\n")).into_response()
    })
}

/// The address that worked for the asker works for others, unless it was the machine's own.
async fn invitation(
    State(listening): State<SocketAddr>,
    Extension(host): Extension<Authority>,
) -> impl IntoResponse {
    let is_own = host.host() == "localhost"
        || site::ip(&host).is_some_and(|ip| ip.is_loopback() || ip.is_unspecified());
    let page = if is_own { PageAddress::of(listening) } else { PageAddress::named(host.as_str()) };
    let body = serde_json::json!({ "address": page.to_string(), "modules": page.modules() });
    ([(CONTENT_TYPE, "application/json")], body.to_string())
}

async fn file(uri: Uri, asked: HeaderMap) -> Response {
    let Some(file) = File::at(uri.path()) else {
        return (StatusCode::NOT_FOUND, "There is no such page. Try / or /projector.\n")
            .into_response();
    };
    let packed = file.packed();
    let about =
        [(CONTENT_TYPE, file.media_type()), (ETAG, &packed.etag), (VARY, "accept-encoding")];
    if lists(&asked, IF_NONE_MATCH, &packed.etag) {
        (StatusCode::NOT_MODIFIED, about).into_response()
    } else if lists(&asked, ACCEPT_ENCODING, "gzip") {
        (about, [(CONTENT_ENCODING, "gzip")], packed.gzip.as_slice()).into_response()
    } else {
        (about, file.text).into_response()
    }
}

/// Whether a header's list has this item, with no weight on it.
fn lists(headers: &HeaderMap, name: HeaderName, item: &str) -> bool {
    let values = headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    values.flat_map(|value| value.split(',')).any(|listed| listed.trim() == item)
}
