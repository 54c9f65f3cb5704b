//! The terms that an organiser may give a tournament, and what those left out come to.

use std::time::Duration;

use inarow_protocol::v2::{CreateTournament, Format, Stage, TournamentId};

use crate::hub::refusal::{Handled, Refusal};
use crate::hub::{House, TournamentHead};
use crate::limits::{LONGEST_ARENA, LONGEST_PAUSE, MAX_ROUNDS};

/// Time to see the last result and the standings.
const USUAL_PAUSE: Duration = Duration::from_secs(15);
const USUAL_ARENA_PAUSE: Duration = Duration::from_secs(3);

pub(super) fn checked_head(
    id: TournamentId,
    terms: &CreateTournament,
    house: House,
) -> Handled<TournamentHead> {
    let (rules, start) = house.game_for(terms.rules, terms.start)?;
    let clock = (terms.clock.or(house.clock))
        .ok_or_else(|| Refusal::bad("give the tournament a clock, like 5m+3"))?;
    check_format(terms)?;
    let pause = terms.pause.map(|it| time(it, LONGEST_PAUSE, "pause for 0 seconds to a day"));
    let length = |it: f64| time(60.0 * it, LONGEST_ARENA, "let an arena run for a year at most");
    let usual_pause = if terms.format == Format::Arena { USUAL_ARENA_PAUSE } else { USUAL_PAUSE };
    Ok(TournamentHead {
        id,
        format: terms.format,
        rules,
        clock,
        start,
        pause: pause.transpose()?.unwrap_or(usual_pause),
        rounds: terms.rounds,
        time_left: terms.minutes.map(length).transpose()?,
        stage: Stage::Open,
        round: 0,
        stopping: false,
    })
}

fn check_format(&CreateTournament { format, rounds, minutes, .. }: &CreateTournament) -> Handled {
    if !matches!(format, Format::Swiss | Format::RoundRobin | Format::Arena) {
        Err(Refusal::bad("choose swiss, round_robin or arena"))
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
