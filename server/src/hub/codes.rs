//! The codes that are open: making one, and finding what it grants.

use std::collections::HashMap;
use std::net::IpAddr;

use inarow_protocol::v2::{Code, CodeUse, ErrorCode};
use ring::digest::{SHA256, digest};

use super::refusal::{Handled, Refusal};
use super::{KeyHash, MemberId, Secret};
use crate::limits::{ALL_WRONG_CODES_RATE, CODE_LIFE, WRONG_CODE_RATE};
use crate::rate::{Bucket, Buckets, Moment};

/// What a code gives. Each has one open code at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Grant {
    Device(MemberId),
    Recovery(MemberId),
    Organiser,
}

impl Grant {
    pub(super) fn what(self) -> CodeUse {
        match self {
            Self::Device(_) => CodeUse::Device,
            Self::Recovery(_) => CodeUse::Recovery,
            Self::Organiser => CodeUse::Organiser,
        }
    }

    pub(super) fn member(self) -> Option<MemberId> {
        if let Self::Device(member) | Self::Recovery(member) = self { Some(member) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct OpenCode {
    pub(super) grant: Grant,
    /// The token of the one who asked for it, which outlasts their reload.
    pub(super) asker: Secret,
    /// The key that has used it, which may bring it again, since its welcome may have been lost.
    pub(super) used_by: Option<KeyHash>,
}

#[derive(Debug, Default)]
pub(super) struct Codes {
    open: HashMap<[u8; 5], OpenCode>,
    by_grant: HashMap<Grant, [u8; 5]>,
    made: u64,
    wrong: Buckets<Option<IpAddr>>,
    all_wrong: Bucket,
}

impl Codes {
    pub(super) fn make(&mut self, grant: Grant, asker: Secret, seed: Secret) -> Code {
        self.remove(grant);
        let bytes = loop {
            self.made += 1;
            let hash = digest(&SHA256, &[&seed.0[..], &self.made.to_be_bytes()].concat());
            let bytes = std::array::from_fn(|place| hash.as_ref()[place]);
            if !self.open.contains_key(&bytes) {
                break bytes;
            }
        };
        self.open.insert(bytes, OpenCode { grant, asker, used_by: None });
        self.by_grant.insert(grant, bytes);
        Code::of(bytes)
    }

    pub(super) fn remove(&mut self, grant: Grant) {
        if let Some(bytes) = self.by_grant.remove(&grant) {
            self.open.remove(&bytes);
        }
    }

    /// Past the limit on tries even the right code is refused. Otherwise guessing could go on.
    pub(super) fn find(
        &mut self,
        code: &Code,
        key: KeyHash,
        address: Option<IpAddr>,
        now: Moment,
    ) -> Handled<OpenCode> {
        let refuse = |message: String| Refusal::new(ErrorCode::BadCode, message);
        let bytes = code.bytes().map_err(|cause| refuse(cause.to_string()))?;
        let mut all_wrong = self.all_wrong;
        (self.wrong.check(&address, WRONG_CODE_RATE, now))
            .and_then(|()| all_wrong.take(ALL_WRONG_CODES_RATE, 1, now))
            .map_err(|_| {
                refuse("too many wrong codes have been tried: wait a few seconds".into())
            })?;
        match self.open.get(&bytes).filter(|open| open.used_by.is_none_or(|user| user == key)) {
            Some(&open) => Ok(open),
            None => {
                self.all_wrong = all_wrong;
                self.wrong.charge(address, WRONG_CODE_RATE, now);
                let minutes = CODE_LIFE.as_secs() / 60;
                Err(refuse(format!(
                    "that code is mistyped, used or over {minutes} minutes old: check it, or ask for another"
                )))
            }
        }
    }

    pub(super) fn spend(&mut self, grant: Grant, key: KeyHash) {
        if let Some(open) = self.by_grant.get(&grant).and_then(|bytes| self.open.get_mut(bytes)) {
            open.used_by = Some(key);
        }
    }
}
