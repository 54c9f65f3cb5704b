//! Asking a player for a game by name, and being asked.

use inarow_protocol::v2::{Challenge, Challenged, Challenger, Request, Start};

use super::Session;
use super::answers::Then;
use super::commands::FINISH_FIRST;
use crate::drawing::BOLD;
use crate::terminal::typed::GameTerms;
use crate::terminal::wording;

/// Beyond this many the oldest is forgotten, and can still be answered by name.
const MOST_RECEIVED: usize = 100;

#[derive(Default)]
pub(super) struct Challenges {
    /// Whom we have asked.
    pub(super) sent: Option<String>,
    /// Who has asked us, the latest last.
    pub(super) received: Vec<String>,
}

impl Session {
    pub(super) fn challenge(&mut self, name: String, terms: GameTerms) {
        self.point_out_slip(terms.clock);
        let (GameTerms { rules, clock, side, start }, own) = (terms, &self.settings.seek);
        let start = start.or(own.start.and_then(Start::unless_plain));
        let challenge = Challenge::new(name).rules(rules.or(own.rules)).clock(clock.or(own.clock));
        self.go_to_the_lobby();
        self.request(challenge.side(side).start(start));
    }

    pub(super) fn on_challenge_sent(&mut self, to: String) {
        self.print(format!("You challenge {to}."));
        self.challenges.sent = Some(to);
    }

    pub(super) fn on_challenge_declined(&mut self, by: &str) {
        self.challenges.sent.take_if(|to| to == by);
        self.notify(format!("{by} does not take up your challenge."));
    }

    pub(super) fn on_challenged(&mut self, challenged: Challenged) {
        let Challenged { from, rules, clock, you, start, .. } = challenged;
        if self.ignores(&from) {
            return self.send(Request::Decline(Challenger::new(from)));
        }
        let terms = wording::terms(Some(rules), clock, start);
        let side = you.map(|you| format!(", with you as {you}")).unwrap_or_default();
        let (accept, decline) = (format!("{BOLD}accept{BOLD:#}"), format!("{BOLD}decline{BOLD:#}"));
        self.notify(format!("{from} challenges you to {terms}{side}. Type {accept} or {decline}."));
        let received = &mut self.challenges.received;
        received.retain(|other| *other != from);
        received.push(from);
        received.drain(..received.len().saturating_sub(MOST_RECEIVED));
    }

    pub(super) fn on_challenge_withdrawn(&mut self, from: &str) {
        if self.take_challenge(Some(from)).is_some() {
            self.notify(format!("The challenge from {from} no longer stands."));
        }
    }

    /// With no name, it answers the latest.
    pub(super) fn answer_challenge(&mut self, name: Option<String>, accepts: bool) {
        if accepts && self.is_playing_a_person() {
            return self.print(FINISH_FIRST);
        }
        let Some(from) = self.take_challenge(name.as_deref()).or(name) else {
            return self.print("Nobody has challenged you.");
        };
        if accepts {
            if self.is_playing() {
                self.stand_up();
            }
            self.request(Request::Accept(Challenger::new(from)));
        } else {
            let told = Then::Say(format!("You decline the challenge from {from}."));
            self.request_then(Request::Decline(Challenger::new(from)), told);
        }
    }

    pub(super) fn decline_the_ignored(&mut self) {
        for name in self.ignored.clone() {
            if let Some(from) = self.take_challenge(Some(&name)) {
                self.send(Request::Decline(Challenger::new(from)));
            }
        }
    }

    pub(super) fn take_challenge(&mut self, name: Option<&str>) -> Option<String> {
        let is_meant =
            |from: &String| name.is_none_or(|it| it.to_lowercase() == from.to_lowercase());
        let at = self.challenges.received.iter().rposition(is_meant)?;
        Some(self.challenges.received.remove(at))
    }
}
