//! Telling this server's own page from another site's.
//!
//! Any page that a guest has open can aim a WebSocket here, but its `Origin` gives it away. A site
//! can hide that by pointing its own name at this machine (DNS rebinding), and then its `Host` does.

use std::net::IpAddr;

use headers::{HeaderMapExt, Origin};
use hyper::header::{HOST, ORIGIN};
use hyper::http::uri::Authority;
use hyper::{HeaderMap, Uri};

/// Endings that the public DNS does not hand out, so that no outsider owns a name under them.
const PRIVATE_ENDINGS: [&str; 7] =
    [".local", ".localhost", ".localdomain", ".lan", ".home", ".home.arpa", ".internal"];

/// The longest name in the DNS, and a port.
const MAX_HOST: usize = 260;

/// The name and port under which a request came.
pub(super) fn host(headers: &HeaderMap) -> Option<Authority> {
    let [host] = Vec::from_iter(headers.get_all(HOST))[..] else { return None };
    let host = Authority::try_from(host.as_bytes()).ok()?;
    (host.as_str().len() <= MAX_HOST && !host.as_str().contains('@')).then_some(host)
}

/// The bare name in what people give as one: with a port, a last dot, or as a whole address.
pub(super) fn bare_name(given: &str) -> Result<String, String> {
    let address = given.trim().parse::<Uri>().ok().filter(|_| given.is_ascii());
    let name = address.as_ref().and_then(Uri::host).filter(|name| !name.contains('*'));
    name.map(|name| name.trim_end_matches('.').to_ascii_lowercase()).ok_or_else(|| {
        "give one name such as club.example.org, and in its xn-- form if it has other letters"
            .into()
    })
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
    let is_same = |origin: Origin| {
        let usual = match origin.scheme() {
            "http" => 80,
            "https" => 443,
            _ => return false,
        };
        origin.hostname().eq_ignore_ascii_case(host.host())
            && origin.port().unwrap_or(usual) == host.port_u16().unwrap_or(usual)
    };
    !headers.contains_key(ORIGIN) || headers.typed_get().is_some_and(is_same)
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
    fn a_name_may_be_given_with_a_port_a_dot_or_a_scheme() {
        for given in
            ["Club.example", "club.example:7333", "club.example.", "https://club.example./a"]
        {
            assert_eq!(bare_name(given).unwrap(), "club.example");
        }
        for given in ["", "*.example", "a b", "klüb.example"] {
            assert!(bare_name(given).is_err(), "{given}");
        }
    }

    #[test]
    fn a_schemes_usual_port_may_be_left_out_on_either_side() {
        for (origin, host, is_same) in [
            ("https://den", "den:443", true),
            ("http://den:80", "den", true),
            ("http://den", "den:443", false),
            ("https://den:8443", "den", false),
        ] {
            let headers = HeaderMap::from_iter([(ORIGIN, origin.parse().unwrap())]);
            assert_eq!(
                is_same_origin(&headers, &host.parse().unwrap()),
                is_same,
                "{origin} {host}"
            );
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
