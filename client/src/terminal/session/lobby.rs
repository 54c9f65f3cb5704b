//! The other people at the server: their chat, their challenges, and who waits for a game.

use std::time::{Duration, Instant};

use inarow_protocol::v2::{
    AboutSeek, Challenge, Challenged, Challenger, Chat, Request, Seek, SeekListing, Start,
};

use super::output::{Output, Purpose};
use super::place::Place;
use super::player::point_out_slip;
use crate::drawing::{BOLD, FAINT};
use crate::terminal::typed::GameTerms;
use crate::terminal::wording;

/// Beyond this many challenges the oldest is forgotten, and can still be answered by name.
const MOST_CHALLENGERS: usize = 100;
/// How often someone who wanted a person, and has none, looks for one who has come since.
const LOOK_EVERY: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Lobby {
    /// Who has challenged us, the latest last.
    pub(super) challengers: Vec<String>,
    /// Those whose chat and challenges are hidden, in lower case.
    ignored: Vec<String>,
    /// Our latest challenge, to send again after a lost link.
    pub(super) sent: Option<Challenge>,
    /// The seeks as they were last listed.
    pub(super) waiting: Vec<SeekListing>,
    /// The waiting players whom we have pointed out.
    noticed: Vec<String>,
    /// When to ask again who is waiting.
    pub(super) look_at: Option<Instant>,
}

impl Lobby {
    /// Challenges a player. What the terms leave out comes from our `own` seek.
    pub(super) fn challenge(
        &mut self,
        to: String,
        terms: GameTerms,
        own: &Seek,
        place: &mut Place,
        out: &mut Output,
    ) {
        let GameTerms { rules, clock, side, start } = terms;
        point_out_slip(clock, out);
        let start = start.or(own.start.and_then(Start::unless_plain));
        let challenge = Challenge::new(to).rules(rules.or(own.rules)).clock(clock.or(own.clock));
        let challenge = self.sent.insert(challenge.side(side).start(start)).clone();
        place.go_to_the_lobby(out);
        out.send(challenge, Purpose::Command);
    }

    /// Takes up the seek that is listed under a name. For that it gives up a game against the bot.
    pub(super) fn take_seek(&self, name: &str, place: &mut Place, out: &mut Output) {
        let is_meant = |seek: &&SeekListing| seek.name.to_lowercase() == name.to_lowercase();
        let Some(seek) = self.waiting.iter().find(is_meant) else {
            return out.print(format!("{name} is not waiting for a game. To see who is: lobby"));
        };
        if place.is_playing() {
            place.stand_up(out);
        }
        out.send(Request::Take(AboutSeek::new(seek.seek)), Purpose::Command);
    }

    pub(super) fn on_chat(&self, chat: Chat, out: &mut Output) {
        let Chat { from, text, spectator, lobby, .. } = chat;
        // The mark comes first, where no name can be made to look like it.
        let mark = match (lobby, spectator) {
            (true, _) => format!("{FAINT}[lobby]{FAINT:#} "),
            (_, true) => format!("{FAINT}[spectator]{FAINT:#} "),
            _ => String::new(),
        };
        if !self.ignores(&from) {
            out.notify(format!("{mark}{BOLD}<{from}>{BOLD:#} {text}"));
        }
    }

    fn ignores(&self, name: &str) -> bool {
        self.ignored.contains(&name.to_lowercase())
    }

    pub(super) fn ignore(&mut self, name: &str, out: &mut Output) {
        self.ignored.push(name.to_lowercase());
        out.print(format!(
            "You no longer see chat or challenges from {name}. To undo it: unignore {name}"
        ));
        if let Some(from) = self.take_challenge(Some(name)) {
            out.send(Request::Decline(Challenger::new(from)), Purpose::Quiet);
        }
    }

    pub(super) fn unignore(&mut self, name: &str, out: &mut Output) {
        out.print(if self.ignores(name) {
            format!("You hear {name} again.")
        } else {
            format!("You are not ignoring {name}.")
        });
        self.ignored.retain(|ignored| *ignored != name.to_lowercase());
    }

    pub(super) fn on_challenged(&mut self, challenged: Challenged, out: &mut Output) {
        let Challenged { from, rules, clock, you, start, .. } = challenged;
        if self.ignores(&from) {
            out.send(Request::Decline(Challenger::new(from)), Purpose::Quiet);
            return;
        }
        let terms = wording::terms(Some(rules), clock, start);
        let side = you.map(|you| format!(", with you as {you}")).unwrap_or_default();
        let (accept, decline) = (format!("{BOLD}accept{BOLD:#}"), format!("{BOLD}decline{BOLD:#}"));
        out.notify(format!("{from} challenges you to {terms}{side}. Type {accept} or {decline}."));
        let received = &mut self.challengers;
        received.retain(|other| *other != from);
        received.push(from);
        received.drain(..received.len().saturating_sub(MOST_CHALLENGERS));
    }

    pub(super) fn on_challenge_withdrawn(&mut self, from: &str, out: &mut Output) {
        if self.take_challenge(Some(from)).is_some() {
            out.notify(format!("The challenge from {from} no longer stands."));
        }
    }

    /// With no name, it answers the latest. To accept, it gives up a game against the bot.
    pub(super) fn answer_challenge(
        &mut self,
        name: Option<String>,
        accepts: bool,
        place: &mut Place,
        out: &mut Output,
    ) {
        let Some(from) = self.take_challenge(name.as_deref()).or(name) else {
            return out.print("Nobody has challenged you.");
        };
        if accepts {
            if place.is_playing() {
                place.stand_up(out);
            }
            out.send(Request::Accept(Challenger::new(from)), Purpose::Command);
        } else {
            let done = Purpose::Say(format!("You decline the challenge from {from}."));
            out.send(Request::Decline(Challenger::new(from)), done);
        }
    }

    fn take_challenge(&mut self, name: Option<&str>) -> Option<String> {
        let is_meant =
            |from: &String| name.is_none_or(|it| it.to_lowercase() == from.to_lowercase());
        let at = self.challengers.iter().rposition(is_meant)?;
        Some(self.challengers.remove(at))
    }

    /// Sets the time of the next look for newcomers, if the player `is_looking` for one.
    pub(super) fn look_later(&mut self, is_looking: bool, now: Instant) {
        self.look_at = is_looking.then(|| now + LOOK_EVERY);
    }

    pub(super) fn look_now(&mut self, is_looking: bool, out: &mut Output) {
        self.look_later(is_looking, out.now);
        if is_looking {
            out.send(Request::List, Purpose::Quiet);
        }
    }

    /// Takes in who is waiting. If the player is told of them, `are_seen`, it gives the first whom
    /// they have not seen before.
    pub(super) fn newcomer<'a>(
        &mut self,
        waiting: &'a [SeekListing],
        are_seen: bool,
        own_name: &str,
    ) -> Option<&'a SeekListing> {
        if !are_seen {
            self.noticed.retain(|name| waiting.iter().any(|it| it.name == *name));
            return None;
        }
        let names = waiting.iter().map(|seek| seek.name.clone()).collect();
        let noticed = std::mem::replace(&mut self.noticed, names);
        waiting.iter().find(|SeekListing { name, .. }| {
            name != own_name && !noticed.contains(name) && !self.ignores(name)
        })
    }
}

/// Says how to play one who is waiting.
pub(super) fn point_out(seek: &SeekListing, out: &mut Output) {
    let terms = wording::terms(seek.rules, seek.clock, seek.start);
    let (name, game) = (&seek.name, if terms.is_empty() { "a game" } else { &terms });
    out.notify(format!("{name} is waiting for {game}. To play them: {BOLD}take {name}{BOLD:#}"));
}
