//! What the server answers over HTTP.

use std::net::SocketAddr;
use std::sync::Arc;

use headers::{ETag, HeaderMapExt, IfNoneMatch, SecWebsocketVersion};
use http_encoding_headers::{AcceptEncoding, Encoding};
use hyper::StatusCode;
use hyper::header::*;
use hyper::http::uri::Authority;
use tungstenite::handshake::server::create_response_with_body;

use super::files::File;
use super::{PageAddress, site};
use crate::certificate::Certificate;
use crate::qr;
use crate::transport::http::{Request, Response, Routes, found, refused};
use crate::transport::seal;

/// The server's own files, and nothing inline. Trusted Types make a browser refuse text as HTML.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

/// A server's page, and the names that it goes by.
pub(crate) struct Site {
    listening: SocketAddr,
    names: Vec<String>,
    /// Its address, if it has a certificate.
    secure: Option<PageAddress>,
    /// Whether `/board` is one person's analysis board.
    is_personal: bool,
}

impl Site {
    pub(crate) fn new(
        listening: SocketAddr,
        names: &[String],
        certificate: Option<&Certificate>,
        is_personal: bool,
    ) -> Self {
        let mut names = Vec::from_iter(names.iter().flat_map(|name| site::bare_name(name)));
        names.extend(certificate.into_iter().flat_map(Certificate::names));
        let secure = certificate.map(|_| PageAddress::secure(listening, names.first()));
        Self { listening, names, secure, is_personal }
    }

    pub(crate) fn address(&self) -> PageAddress {
        self.secure.clone().unwrap_or_else(|| PageAddress::of(self.listening))
    }

    pub(crate) fn routes(self) -> Routes {
        Arc::new(move |request| self.answer(request))
    }

    fn answer(&self, request: &Request) -> Response {
        let Some(host) = site::host(request.headers()) else {
            return refused(StatusCode::BAD_REQUEST, "The request must name one host.");
        };
        if !site::is_ours(&host, &self.names) {
            let advice = "This server does not go by that name. Open it by its IP address, or \
                          start it with --web-name and the name.";
            return refused(StatusCode::FORBIDDEN, advice);
        }
        let response = match request.uri().path() {
            "/ws" => handshake(request, &host),
            "/invitation.json" => self.invitation(request, &host),
            "/board" if self.is_personal => file("/", request.headers()),
            path => file(path, request.headers()),
        };
        with_policy(response, &host)
    }

    /// The address that worked for the asker works for others, unless it was the machine's own.
    fn invitation(&self, request: &Request, host: &Authority) -> Response {
        let is_own = host.host() == "localhost"
            || site::ip(host).is_some_and(|ip| ip.is_loopback() || ip.is_unspecified());
        let is_asked = !is_own && self.secure.is_none();
        // A proxy may have added TLS. Not every one says so, but the page knows.
        let is_secure = request.uri().query() == Some("https")
            || request.headers().get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
        let page =
            if is_asked { PageAddress::named(host.as_str(), is_secure) } else { self.address() };
        let address = page.to_string();
        let body = serde_json::json!({ "address": address, "modules": qr::modules(&address) });
        found("application/json", body.to_string())
    }
}

fn with_policy(mut response: Response, host: &Authority) -> Response {
    // Older Safaris do not count a WebSocket as 'self'.
    let policy =
        HeaderValue::try_from(format!("{POLICY}; connect-src 'self' ws://{host} wss://{host}"));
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
    if request
        .uri()
        .query()
        .is_some_and(|it| it.starts_with("share=") && seal::share_in(it).is_none())
    {
        return refused(StatusCode::BAD_REQUEST, "A share is 32 bytes in lower-case hex.");
    }
    let asked = request.headers();
    if asked.contains_key(UPGRADE) && asked.typed_get() != Some(SecWebsocketVersion::V13) {
        let mut response =
            refused(StatusCode::UPGRADE_REQUIRED, "This WebSocket is of version 13.");
        response.headers_mut().typed_insert(SecWebsocketVersion::V13);
        response.headers_mut().typed_insert(headers::Upgrade::websocket());
        response.headers_mut().typed_insert(headers::Connection::upgrade());
        return response;
    }
    create_response_with_body(request, Default::default).unwrap_or_else(|cause| {
        refused(StatusCode::BAD_REQUEST, &format!("This is a WebSocket. {cause}"))
    })
}

fn file(path: &str, asked: &HeaderMap) -> Response {
    let Some(file) = File::at(path) else {
        return refused(StatusCode::NOT_FOUND, "There is no such page. Try / or /projector.");
    };
    let (packed, mut response) = (file.packed(), found(file.media_type(), ""));
    let cached = asked.typed_get::<IfNoneMatch>().zip(packed.etag.parse::<ETag>().ok());
    if cached.is_some_and(|(cached, etag)| !cached.precondition_passes(&etag)) {
        *response.status_mut() = StatusCode::NOT_MODIFIED;
    } else if prefers_gzip(asked) {
        response.headers_mut().insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        *response.body_mut() = packed.gzip.as_slice().into();
    } else {
        *response.body_mut() = file.text.into();
    }
    response.headers_mut().insert(ETAG, HeaderValue::from_static(&packed.etag));
    response.headers_mut().insert(VARY, HeaderValue::from_static("accept-encoding"));
    response
}

fn prefers_gzip(asked: &HeaderMap) -> bool {
    let Some(accepted) = asked.typed_get::<AcceptEncoding>() else { return false };
    let listed = |wanted| accepted.items().iter().find(|(it, _)| *it == wanted).map(|it| it.1);
    let weight = |coding| listed(coding).or(listed(Encoding::Wildcard)).unwrap_or(0.0);
    weight(Encoding::Gzip) > 0.0 && weight(Encoding::Gzip) >= weight(Encoding::Identity)
}
