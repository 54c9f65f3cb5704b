//! Who is muted or kept out. It holds to a key, under any name, and never to an address.

use std::collections::HashMap;

use super::{KeyHash, Sanction, Sanctioned, names};

#[derive(Debug, Default)]
pub(super) struct Sanctions {
    by_key: HashMap<KeyHash, Sanctioned>,
    /// One with no key has only a name to be known by. These go by its fold, until a restart.
    keyless: HashMap<String, Sanction>,
}

impl Sanctions {
    pub(super) fn new(kept: impl IntoIterator<Item = (KeyHash, Sanctioned)>) -> Self {
        Self { by_key: kept.into_iter().collect(), keyless: HashMap::new() }
    }

    pub(super) fn against(&self, key: Option<KeyHash>, name: &str) -> Option<Sanction> {
        match key {
            Some(key) => self.by_key.get(&key).map(|it| it.sanction),
            None => self.keyless.get(&names::fold(name)).copied(),
        }
    }

    /// The harshest that stands against any of a member's keys.
    pub(super) fn against_any(&self, keys: &[KeyHash]) -> Option<Sanction> {
        keys.iter().filter_map(|key| Some(self.by_key.get(key)?.sanction)).max()
    }

    /// A milder sanction leaves a harsher one standing. Returns what then stands.
    pub(super) fn impose(&mut self, key: Option<KeyHash>, name: &str, new: Sanction) -> Sanctioned {
        let sanction = self.against(key, name).map_or(new, |old| old.max(new));
        let sanctioned = Sanctioned { sanction, name: name.into() };
        match key {
            Some(key) => _ = self.by_key.insert(key, sanctioned.clone()),
            None => _ = self.keyless.insert(names::fold(name), sanction),
        }
        sanctioned
    }

    /// Lifts what is held against the name's keys, or was imposed under that name. Returns the keys
    /// that are pardoned, and `None` for the name itself.
    pub(super) fn pardon(&mut self, keys: &[KeyHash], name: &str) -> Vec<Option<KeyHash>> {
        let fold = names::fold(name);
        let lifted =
            self.by_key.extract_if(|key, it| keys.contains(key) || names::fold(&it.name) == fold);
        let keyless = self.keyless.remove(&fold).map(|_| None);
        lifted.map(|(key, _)| Some(key)).chain(keyless).collect()
    }
}
