//! Whether the server that answers is one to talk to, and which key it gets.

use inarow_protocol::client::{Address, Fingerprint, Link};
use inarow_protocol::v2::Key;

use super::Keys;
use crate::failure::warn;

/// Which servers may answer at an address where another was met before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Allowed {
    /// Any: the player has named its fingerprint, or runs it.
    Any,
    /// One that is known from elsewhere, which gets only its own key.
    Known,
    /// None, since it is to be sent a secret that is not filed under its fingerprint.
    Same,
}

impl Allowed {
    /// For an address as the player typed it.
    pub(crate) fn at(typed: Option<&Address>, sends_a_secret: bool) -> Self {
        match typed.and_then(Address::fingerprint) {
            Some(_) => Self::Any,
            None if sends_a_secret => Self::Same,
            None => Self::Known,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "this is not the server that you met at {place} before, so nothing was sent to it.\n\
     That one's fingerprint is {known}.\n\
     The address may have gone to another server, or someone may be posing as yours.\n\
     If the host's screen shows {found}, accept it by giving\n\
     its address once as {found}@{place}"
)]
struct Stranger {
    place: String,
    known: Fingerprint,
    found: Fingerprint,
}

/// The player's key for a server.
pub(crate) struct Met {
    pub(crate) key: Option<Key>,
    pub(crate) is_first_visit: bool,
}

/// Pins a server that has answered. Without a usable file there is no key to lose, so the player
/// may go on as a guest unless they would send another secret.
pub(crate) fn meet(answered: &Address, allowed: Allowed) -> anyhow::Result<Met> {
    match Keys::change(|keys| keys.meet(answered, allowed)) {
        Err(error) if !error.is::<Stranger>() => {
            // A file that cannot be written may still be read.
            if let Ok(mut keys) = Keys::load() {
                keys.meet(answered, allowed)?;
            } else if allowed == Allowed::Same {
                return Err(error);
            }
            warn(format!("{error:#}. With no key you play as a guest, unrated"));
            Ok(Met { key: None, is_first_visit: false })
        }
        met => met,
    }
}

/// Meets the server at an address, for a command that then makes connections of its own. The
/// address that it gives holds them to that server.
#[tokio::main(flavor = "current_thread")]
pub(crate) async fn reach(
    typed: &Address,
    sends_a_secret: bool,
) -> anyhow::Result<(Address, Option<Key>)> {
    let answered = Link::connect(typed).await?.address().unwrap_or(typed).clone();
    let Met { key, .. } = meet(&answered, Allowed::at(Some(typed), sends_a_secret))?;
    Ok((answered, key))
}

impl Keys {
    fn meet(&mut self, answered: &Address, allowed: Allowed) -> anyhow::Result<Met> {
        let is_first_visit = self.all_at(answered).is_empty();
        let known = self.met_at(answered).find_map(|(server, _)| server.fingerprint());
        let mut has_moved = false;
        if let Some(found) = answered.fingerprint() {
            has_moved = known != Some(found);
            let is_welcome =
                allowed == Allowed::Any || allowed == Allowed::Known && !is_first_visit;
            if let Some(known) = known.filter(|_| has_moved && !is_welcome) {
                return Err(Stranger { place: answered.short(), known, found }.into());
            }
            let unfiled = self.met_at(answered).take_while(|(it, _)| it.fingerprint().is_none());
            let unfiled: Vec<_> = unfiled.map(|(_, key)| (answered.clone(), key.clone())).collect();
            has_moved &= unfiled.is_empty();
            self.0.extend(unfiled.into_iter().rev());
        }
        let latest = self.all_at(answered).first().copied().cloned();
        let key = latest.clone().map_or_else(Key::random, Ok)?;
        if has_moved || latest.is_none() {
            self.0.push((answered.clone(), key.clone()));
        }
        Ok(Met { key: Some(key), is_first_visit })
    }
}

#[cfg(test)]
mod tests {
    use super::Allowed::*;
    use super::*;

    fn at(host: &str, server: &str) -> Address {
        host.parse::<Address>().unwrap().pinned(Fingerprint::of(server.as_bytes()))
    }

    fn key(keys: &mut Keys, answered: Address, allowed: Allowed) -> Option<Key> {
        keys.meet(&answered, allowed).ok().map(|met| met.key.unwrap())
    }

    #[test]
    fn a_key_follows_its_server_and_goes_to_no_other() {
        let keys = &mut Keys::default();
        let ours = key(keys, at("den", "ours"), Same).unwrap();
        assert_eq!(key(keys, at("attic", "ours"), Same), Some(ours.clone()));
        for host in ["den", "attic"] {
            assert_eq!(key(keys, at(host, "other"), Known), None);
        }
        let other = key(keys, at("den", "other"), Any).unwrap();
        assert_ne!(other, ours);
        assert_eq!(key(keys, at("den", "other"), Same), Some(other));
        assert_eq!(key(keys, at("den", "ours"), Same), None);
        assert_eq!(key(keys, at("den", "ours"), Known), Some(ours.clone()));
        assert_ne!(key(keys, "plain://den".parse().unwrap(), Known), Some(ours));
    }

    #[test]
    fn lines_without_a_fingerprint_go_to_the_first_server_that_is_met_there() {
        let [older, newer] = ["the-older-key-of-den", "the-newer-key-of-den"].map(Key::new);
        let keys =
            &mut Keys([&older, &newer].map(|it| ("den".parse().unwrap(), it.clone())).into());
        for _ in 0..2 {
            assert_eq!(key(keys, at("den", "ours"), Known).as_ref(), Some(&newer));
        }
        assert_eq!((keys.all_at(&at("attic", "ours")), keys.0.len()), (vec![&newer, &older], 4));
        assert_eq!(keys.servers(), [&at("den", "ours")]);
        assert_ne!(key(keys, at("den", "other"), Any), Some(newer));
    }
}
