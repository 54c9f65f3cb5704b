//! The terms that an organiser may give a tournament, and what those left out come to.

use std::time::Duration;

use inarow_protocol::Clock;
use inarow_protocol::text::{MAX_TITLE, printable};
use inarow_protocol::v2::{CreateTournament, Format, Stage, TournamentId};

use super::TournamentHead;
use crate::hub::House;
use crate::hub::refusal::{Handled, Refusal};
use crate::limits::{LONGEST_ARENA, LONGEST_PAUSE, MAX_ENTRANTS, MAX_ROUNDS};

/// Time to see the last result and the standings.
const USUAL_PAUSE: Duration = Duration::from_secs(15);
const USUAL_ARENA_PAUSE: Duration = Duration::from_secs(3);

pub(super) fn checked_head(
    id: TournamentId,
    terms: &CreateTournament,
    house: House,
) -> Handled<TournamentHead> {
    let (rules, start) = house.game_for(terms.rules, terms.start)?;
    let clock = terms.clock.or(house.clock).unwrap_or_else(usual_clock);
    check_format(terms)?;
    let pause = terms.pause.map(|it| time(it, LONGEST_PAUSE, "pause for 0 seconds to a day"));
    let length = |it: f64| time(60.0 * it, LONGEST_ARENA, "let an arena run for a year at most");
    let usual_pause = if terms.format == Format::Arena { USUAL_ARENA_PAUSE } else { USUAL_PAUSE };
    Ok(TournamentHead {
        id,
        name: checked_name(terms.name.as_deref().unwrap_or_default())?,
        format: terms.format,
        rules,
        clock,
        start,
        pause: pause.transpose()?.unwrap_or(usual_pause),
        rounds: terms.rounds,
        manual: terms.manual,
        double: terms.double,
        invited: terms.from.is_some(),
        plain_tie_breaks: false,
        time_left: terms.minutes.map(length).transpose()?,
        stage: Stage::Open,
        round: 0,
        stopping: false,
        held: false,
        corrections: 0,
        news: 0,
    })
}

/// Without a clock, one slow game could hold up its round for ever.
fn usual_clock() -> Clock {
    "5m+3".parse().expect("it is a clock")
}

impl TournamentHead {
    /// What is played in it, for a knockout among its best that names nothing else.
    pub(super) fn game(&self) -> House {
        House { rules: Some(self.rules), clock: Some(self.clock), start: self.start }
    }
}

fn checked_name(name: &str) -> Handled<Option<String>> {
    let name = printable(name).split_whitespace().collect::<Vec<_>>().join(" ");
    if name.chars().count() > MAX_TITLE {
        return Err(Refusal::bad(format!("a tournament's name has up to {MAX_TITLE} characters")));
    }
    Ok(Some(name).filter(|name| !name.is_empty()))
}

fn check_format(terms: &CreateTournament) -> Handled {
    let &CreateTournament { format, rounds, minutes, manual, double, from, best, .. } = terms;
    if !matches!(format, Format::Swiss | Format::RoundRobin | Format::Arena | Format::Knockout) {
        Err(Refusal::bad("choose swiss, round_robin, knockout or arena"))
    } else if manual && format == Format::Arena {
        Err(Refusal::bad("an arena has no rounds to start by hand"))
    } else if double && format != Format::RoundRobin {
        Err(Refusal::bad("only a round robin can be double"))
    } else if from.is_some() != best.is_some() || from.is_some() && format != Format::Knockout {
        Err(Refusal::bad("only a knockout takes `from` and `best`, and it takes them together"))
    } else if best.is_some_and(|best| !(2..=MAX_ENTRANTS).contains(&(best as usize))) {
        Err(Refusal::bad(format!("a knockout has 2 to {MAX_ENTRANTS} players")))
    } else if rounds.is_some() && format != Format::Swiss {
        Err(Refusal::bad("only a Swiss takes a number of rounds"))
    } else if minutes.is_some() && format != Format::Arena {
        Err(Refusal::bad("only an arena takes a number of minutes"))
    } else if rounds.is_some_and(|rounds| !(1..=MAX_ROUNDS).contains(&rounds)) {
        Err(Refusal::bad(format!("a Swiss has 1 to {MAX_ROUNDS} rounds")))
    } else {
        Ok(())
    }
}

fn time(seconds: f64, longest: Duration, fault: &str) -> Handled<Duration> {
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|&time| time <= longest);
    time.ok_or_else(|| Refusal::bad(fault))
}
