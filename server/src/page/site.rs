//! Telling this server's own page from another site's.
//!
//! Any page that a guest has open can aim a WebSocket here, but its `Origin` gives it away. A site
//! can hide that by pointing its own name at this machine (DNS rebinding), and then its `Host` does.

use std::net::IpAddr;

use hyper::HeaderMap;
use hyper::header::{HOST, ORIGIN};
use hyper::http::uri::Authority;

/// Endings that the public DNS does not hand out, so that no outsider owns a name under them.
const PRIVATE_ENDINGS: [&str; 7] =
    [".local", ".localhost", ".localdomain", ".lan", ".home", ".home.arpa", ".internal"];

/// The longest name in the DNS, and a port.
const MAX_HOST: usize = 260;

/// The name and port under which a request came.
pub(super) fn host(headers: &HeaderMap) -> Option<Authority> {
    let host = headers.get(HOST).filter(|host| host.len() <= MAX_HOST)?;
    Authority::try_from(host.as_bytes()).ok()
}

pub(super) fn ip(host: &Authority) -> Option<IpAddr> {
    host.host().trim_matches(['[', ']']).parse().ok()
}

/// Whether no outsider can own this name, or it is one of the server's `own`.
pub(super) fn is_ours(host: &Authority, own: &[String]) -> bool {
    let name = host.host().trim_end_matches('.').to_ascii_lowercase();
    ip(host).is_some()
        || !host.host().contains('.')
        || PRIVATE_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || own.iter().any(|own| own.eq_ignore_ascii_case(&name))
}

/// A program sends no `Origin`, and could as well use TCP. A proxy in front may have added TLS.
pub(super) fn is_same_origin(headers: &HeaderMap, host: &Authority) -> bool {
    headers.get_all(ORIGIN).iter().all(|origin| {
        let parts = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
        matches!(parts, Some(("http" | "https", authority)) if host == authority)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_that_no_outsider_can_own_are_ours() {
        let ours = |host: &str| is_ours(&host.parse().unwrap(), &["Club.example".into()]);
        for host in
            ["10.0.0.2:7333", "[::1]:80", "localhost", "den", "Den.LOCAL.", "club.example:1"]
        {
            assert!(ours(host), "{host}");
        }
        for host in
            ["other.example", "10.0.0.2.example", "den.local.example", "aclub.example", "ai."]
        {
            assert!(!ours(host), "{host}");
        }
    }

    #[test]
    fn an_origin_must_match_in_name_and_port() {
        let same = |origin: &str| {
            let headers = HeaderMap::from_iter([(ORIGIN, origin.parse().unwrap())]);
            is_same_origin(&headers, &"den:7333".parse().unwrap())
        };
        assert!(same("http://den:7333") && same("https://DEN:7333"));
        for origin in ["http://den", "http://den:733", "http://den:7333.example", "null", ""] {
            assert!(!same(origin), "{origin}");
        }
    }
}
