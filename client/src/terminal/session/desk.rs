//! The organiser's commands. One that cannot be undone first says what it will do, and asks.

use inarow_protocol::text::{folded, quoted};
use inarow_protocol::v2::{
    AboutTournament, Absence, AskHistory, Corrected, Entrant, Event, Format, PastGame, Request,
    SetEntry, SetResult, Stage, Tournament, TournamentId,
};
use inarow_protocol::{GameId, Outcome, Side};

use super::output::{Deed, Output, Purpose};
use crate::drawing::BOLD;
use crate::terminal::listings::tournament::{subject, title};
use crate::terminal::typed::{Entry, Ruling, Typed};
use crate::words;

#[derive(Default)]
pub(super) struct Desk {
    /// What a yes would send.
    asked: Option<(Request, Purpose)>,
}

pub(super) fn look_up_tournament(id: TournamentId, deed: Deed, out: &mut Output) {
    out.send(Request::Tournament(AboutTournament::new(id)), Purpose::LookUp(deed));
}

pub(super) fn look_up_game(game: GameId, ruling: Ruling, out: &mut Output) {
    let asked = AskHistory::new().everyone(true).before(GameId(game.0.saturating_add(1)));
    out.send(Request::History(asked), Purpose::LookUp(Deed::Result(game, ruling)));
}

impl Desk {
    pub(super) fn is_asking(&self) -> bool {
        self.asked.is_some()
    }

    /// Says whether the line was an answer. Any other is a no, and is then obeyed.
    pub(super) fn takes(&mut self, typed: &Typed, out: &mut Output) -> bool {
        if *typed == Typed::Enter {
            return self.is_asking();
        }
        let Some((request, purpose)) = self.asked.take() else { return false };
        if *typed == Typed::Yes {
            out.send(request, purpose);
        } else {
            out.print("That was not done.");
        }
        matches!(typed, Typed::Yes | Typed::No)
    }

    /// A script has nobody to ask.
    fn send(
        &mut self,
        request: Request,
        purpose: Purpose,
        warning: Option<String>,
        out: &mut Output,
    ) {
        match warning.filter(|_| !out.is_piped()) {
            Some(warning) => {
                out.print(warning);
                self.asked = Some((request, purpose));
            }
            None => _ = out.send(request, purpose),
        }
    }

    pub(super) fn organise(&mut self, request: Request, out: &mut Output) {
        let kicked = "They lose any game in progress, and are withdrawn from every tournament";
        let (done, warning) = match &request {
            Request::Mute(player) => {
                (format!("{} is muted. To undo it: pardon {0}", player.name), None)
            }
            Request::Kick(kick) if kick.keep_out => (
                format!("{} is kept out. To let them in: pardon {0}", kick.name),
                Some(format!("This sends {} away and keeps them out. {kicked}.", kick.name)),
            ),
            Request::Kick(kick) => (
                format!("{} is sent away, and may come back.", kick.name),
                Some(format!("This sends {} away. {kicked}.", kick.name)),
            ),
            Request::Pardon(player) => (format!("{} may come in and speak.", player.name), None),
            Request::EndGame(end) => {
                let how = end
                    .result
                    .map_or("with no result".into(), |it| format!("as {}", verdict(it, "X", "O")));
                (
                    format!("Game {} is ended.", end.game),
                    Some(format!("This ends game {} {how}.", end.game)),
                )
            }
            Request::ReplayGame(about) => (
                format!("The players of game {} have a new game.", about.game),
                Some(format!(
                    "This seats the players of game {} again now, and takes back a forfeit's point.",
                    about.game
                )),
            ),
            Request::Doors(doors) if doors.closed => {
                ("No new names come in. To undo it: open".into(), None)
            }
            Request::Doors(_) => ("Anyone may come in.".into(), None),
            _ => ("Done.".into(), None),
        };
        self.send(request, Purpose::Say(done), warning, out);
    }

    pub(super) fn on_looked_up(&mut self, deed: Deed, event: &Event, out: &mut Output) {
        match (deed, event) {
            (Deed::Start, Event::Tournament(it)) => {
                let request = Request::StartTournament(AboutTournament::new(it.tournament));
                self.send(request, Purpose::Command, warning_of_start(it), out);
            }
            (Deed::Stop, Event::Tournament(it)) => {
                let request = Request::StopTournament(AboutTournament::new(it.tournament));
                let warning = format!(
                    "This ends {} for good, once its games in progress are over.",
                    title(it)
                );
                let done = Purpose::Say(format!("{} pairs nobody any more.", subject(it)));
                self.send(request, done, (it.state != Stage::Finished).then_some(warning), out);
            }
            (Deed::Entry(entry, name), Event::Tournament(it)) => {
                self.set_entry(it, entry, &name, out)
            }
            (Deed::Result(game, ruling), Event::History(latest)) => {
                match latest.games.first().filter(|past| past.game == game) {
                    Some(past) => self.set_result(past, ruling, out),
                    None => out
                        .print(format!("No game {game} has been finished. To list them: results")),
                }
            }
            _ => {}
        }
    }

    fn set_entry(&mut self, it: &Tournament, entry: Entry, name: &str, out: &mut Output) {
        let (id, title) = (it.tournament, title(it));
        let done = match entry {
            Entry::Enter => format!("{name} is in {title}."),
            Entry::Withdraw => format!("{name} is no longer paired in {title}."),
            Entry::Skip => format!("{name} sits the next round out. To undo it: enter {id} {name}"),
        };
        let is_final =
            entry == Entry::Withdraw && it.format == Format::Knockout && it.state == Stage::Running;
        let warning =
            is_final.then(|| format!("This gives {name}'s tie in {title} to their opponent."));
        let request = SetEntry::new(id, name)
            .withdrawn(entry == Entry::Withdraw)
            .left_out(entry == Entry::Skip);
        self.send(request.into(), Purpose::Say(done), warning, out);
    }

    fn set_result(&mut self, past: &PastGame, ruling: Ruling, out: &mut Output) {
        let PastGame { game, x, o, .. } = past;
        let result = match ruling {
            Ruling::Result(result) => result,
            Ruling::Winner(name) => {
                let mut sides = Side::BOTH.into_iter().zip([x, o]);
                let Some((side, _)) = sides.find(|(_, player)| folded(player) == folded(&name))
                else {
                    return out.print(format!(
                        "Game {game} was between {x} and {o}, not {}.",
                        quoted(&name)
                    ));
                };
                Some(Outcome::win_for(side))
            }
        };
        let [old, new] = [past.standing(), result]
            .map(|it| it.map_or("annulled".into(), |it| verdict(it, x, o)));
        if past.standing() == result {
            return out.print(format!("Game {game} is {old} already."));
        }
        let warning = format!(
            "Game {game}, {x} against {o}, is {old}. It will be {new}, in the tables and the ratings."
        );
        let done = Purpose::Say(format!("Game {game} is now {new}."));
        self.send(SetResult::new(*game).result(result).into(), done, Some(warning), out);
    }
}

fn verdict(result: Outcome, x: &str, o: &str) -> String {
    match result {
        Outcome::X => format!("a win for {x}"),
        Outcome::O => format!("a win for {o}"),
        Outcome::Draw => "a draw".into(),
    }
}

/// None if there is nothing to start, which the server will say.
fn warning_of_start(it: &Tournament) -> Option<String> {
    let named = |absence| it.players.iter().filter(move |player| player.absence == Some(absence));
    let list = |absence| named(absence).map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
    let plays = |player: &&Entrant| {
        !player.withdrawn && player.absence.is_none_or(|it| it == Absence::Away)
    };
    let players = words::count(it.players.iter().filter(plays).count() as u64, "player");
    let mut text = match it.state {
        Stage::Open => format!("This starts {}, with {players}.", title(it)),
        _ if it.waiting && it.held => format!("This lets {} go on, with {players}.", title(it)),
        _ if it.waiting => {
            format!("This starts round {} of {}, with {players}.", it.round + 1, title(it))
        }
        _ => return None,
    };
    if named(Absence::LeftOut).next().is_some() {
        text += &format!("\nLeft out: {}.", list(Absence::LeftOut));
    }
    if named(Absence::Away).next().is_some() && it.format != Format::Arena {
        let remedy = if it.format == Format::Knockout { "withdraw" } else { "skip" };
        text += &format!(
            "\n{BOLD}Not connected: {}.{BOLD:#} To leave one out: {remedy} NAME",
            list(Absence::Away)
        );
    }
    Some(text)
}

/// What a player is told.
pub(super) fn correction(Corrected { game, x, o, result, .. }: &Corrected) -> String {
    let now = result.map_or("annulled".into(), |result| verdict(result, x, o));
    format!("{BOLD}The organiser has corrected game {game}, {x} against {o}: it is {now}.{BOLD:#}")
}
