//! `inarow play --two`: two people take turns at one keyboard. It needs no server.

use std::io::{self, Write};
use std::path::PathBuf;

use inarow_coach::words::count;
use inarow_protocol::text::{first_word, folded, printable, quoted};
use inarow_protocol::v2::{Seek, Start};
use inarow_protocol::{Action, Cell, Game, Outcome, Reason, Record, Referee, Rules, format_moves};
use inarow_records::{Missing, Rows, SavedGame};
use serde::{Deserialize, Serialize};

use super::held_file::HeldFile;
use super::settings::Settings;
use super::wording;
use crate::data;
use crate::drawing::{Drawing, stone};
use crate::failure::warn;
use crate::prompt::Prompt;
use crate::sparring::{Leaving, even_opening, history, walk_through};

const HELP: &str = "\
  b2             a move for whoever's turn it is (3x3: 1 to 9; connect4: b)
  board, moves   draw the board again; list the moves
  undo           take the last move back
  review         where the game turned; done comes back here
  new [RULES]    another game, like new gomoku
  quit           leave; an unfinished game is offered again next time";

/// A game as it is kept until it ends.
#[derive(Serialize, Deserialize)]
struct Unfinished {
    rules: Rules,
    moves: Vec<Cell>,
    opening: usize,
    kept_as: Option<u64>,
}

struct Table {
    referee: Referee,
    rows: Option<Rows>,
    /// The game's number in the history, once it has ended, even if it went on after that.
    kept_as: Option<u64>,
    /// Where unfinished games are kept, if this one is.
    folder: Option<PathBuf>,
    file: Option<HeldFile<Unfinished>>,
}

pub(super) fn run(settings: &Settings) -> anyhow::Result<()> {
    let (seek, mut prompt) = (&settings.seek, Prompt::new());
    // A script's moves were written for a new game, and a person's must not be lost to it.
    let is_kept = settings.resume || Prompt::is_attended();
    let folder =
        is_kept.then(|| data::path("two-players").inspect_err(|it| warn(it)).ok()).flatten();
    let referee = opened(seek, seek.rules.unwrap_or_default())?;
    let mut table = Table { referee, rows: settings.rows, kept_as: None, folder, file: None };
    table.take_up(settings, &mut prompt)?;
    let mut screen = table.first_screen();
    while let Some(line) = prompt.ask(&screen, &table.prompt())? {
        let line = folded(&line);
        screen = match first_word(&line) {
            ("quit" | "exit" | "q", "") => break,
            ("" | "board", "") => table.board(),
            ("help" | "?", _) => HELP.into(),
            ("moves", "") => format_moves(table.referee.game.moves()),
            ("undo" | "takeback", "") => table.undo(),
            ("new" | "rematch" | "again", rules) => table.begin(seek, rules, &mut prompt)?,
            ("review", "") if table.referee.game.moves().is_empty() => "Nobody has moved.".into(),
            ("review", "") => match table.review(&mut prompt)? {
                Leaving::Review => table.board(),
                Leaving::Program => break,
            },
            _ => table.play(&line),
        };
    }
    if table.file.is_some() {
        writeln!(io::stdout(), "`inarow play --two` offers this game again.")?;
    }
    Ok(())
}

/// The game before its first move. The opening that was asked for goes with its own rules alone.
fn opened(seek: &Seek, rules: Rules) -> anyhow::Result<Referee> {
    let moves = match seek.start {
        _ if rules != seek.rules.unwrap_or_default() => Vec::new(),
        Some(Start::Balanced) => even_opening(rules, seek.seed),
        _ => seek.opening.clone().unwrap_or_default(),
    };
    Ok(Referee::new(Game::from_moves(rules, &moves)?, Start::Plain))
}

impl Table {
    /// Goes on with the latest unfinished game, unless the flags or the players want another.
    fn take_up(
        &mut self,
        Settings { seek, resume, .. }: &Settings,
        prompt: &mut Prompt,
    ) -> io::Result<()> {
        let fits = |game: &Unfinished| seek.rules.is_none_or(|rules| rules == game.rules);
        let found = self.folder.as_ref().and_then(|folder| HeldFile::find(folder, fits));
        let found = found.filter(|_| *resume || seek.start.is_none()).and_then(|file| {
            Some((Game::from_moves(file.content.rules, &file.content.moves).ok()?, file))
        });
        let Some((game, file)) = found else {
            let none = "There is no unfinished game for two.";
            return if *resume { writeln!(io::stdout(), "{none}") } else { Ok(()) };
        };
        let board = Drawing::of(&game).with_rows(self.rows);
        let screen = format!("{board}\nThis game for two is unfinished.");
        match if *resume { Some(true) } else { prompt.confirm(&screen, "Go on with it?")? } {
            Some(true) => {
                self.referee = Referee::resume(game, Start::Plain, None, file.content.opening);
                (self.kept_as, self.file) = (file.content.kept_as, Some(file));
            }
            Some(false) => file.discard(),
            None => {}
        }
        Ok(())
    }

    fn first_screen(&self) -> String {
        let rules = wording::rules(self.referee.game.rules());
        format!(
            "{rules}\nTake turns at this keyboard. For the commands, type help.\n{}",
            self.board()
        )
    }

    fn board(&self) -> String {
        let game = &self.referee.game;
        let end = game.ending().map_or(String::new(), |ending| match ending.result.winner() {
            Some(side) => format!("{} wins with {} in a row!", stone(side), game.rules().run()),
            None => "A draw: no move is left.".into(),
        });
        format!("\n{}\n{end}", Drawing::of(game).with_rows(self.rows))
    }

    fn prompt(&self) -> String {
        self.referee
            .actor()
            .map_or("new, undo, review or quit".into(), |side| format!("{} to move", stone(side)))
    }

    fn play(&mut self, line: &str) -> String {
        let cell = match self.referee.game.position().parse_cell(line) {
            Ok(cell) => cell,
            Err(fault) if line.chars().count() == 1 => return format!("! {fault}."),
            Err(_) => return format!("{} is not a cell or a command. Type help.", quoted(line)),
        };
        if let Err(refusal) = self.referee.take(Action::Place(cell)) {
            return format!("! {refusal}.");
        }
        self.keep();
        self.board()
    }

    fn undo(&mut self) -> String {
        let moves = self.referee.game.moves();
        let Some(&last) = moves.last() else { return "There is no move to take back.".into() };
        self.referee.take_back(moves.len() - 1);
        self.keep();
        format!("Taken back: {last}.\n{}", self.board())
    }

    fn begin(&mut self, seek: &Seek, rules: &str, prompt: &mut Prompt) -> anyhow::Result<String> {
        let rules = match rules {
            "" => self.referee.game.rules(),
            named => match named.parse() {
                Ok(rules) => rules,
                Err(fault) => return Ok(format!("! {fault}.")),
            },
        };
        if self.is_under_way() && Prompt::is_attended() {
            let moves = count(self.referee.game.moves().len() as u64, "move");
            let cost = format!("This game has had {moves}, and is not over.");
            if prompt.confirm(&cost, "Give it up?")? != Some(true) {
                return Ok(self.board());
            }
        }
        (self.referee, self.kept_as) = (opened(seek, rules)?, None);
        self.keep();
        Ok(self.first_screen())
    }

    fn review(&self, prompt: &mut Prompt) -> anyhow::Result<Leaving> {
        let rows = Rows::chosen_or_usual(self.rows, self.referee.game.rules());
        walk_through(&self.saved(), rows, prompt)
    }

    fn is_under_way(&self) -> bool {
        self.referee.actor().is_some() && self.referee.game.moves().len() > self.referee.opening
    }

    fn saved(&self) -> SavedGame {
        let Referee { game, opening, .. } = &self.referee;
        let end = game.ending().map(|ending| (ending.result, ending.reason));
        let (result, reason) = end.unwrap_or((Outcome::Draw, Reason::Agreement));
        let (rules, moves) = (game.rules(), game.moves().to_vec());
        let record =
            Record { game: 1, rules, x: "first".into(), o: "second".into(), moves, result, reason };
        SavedGame {
            opening: Some(*opening).filter(|&moves| moves > 0),
            missing: if end.is_some() { Missing::Nothing } else { Missing::Result },
            ..record.into()
        }
    }

    /// Puts a finished game in the history, and has a file for exactly as long as one is under way.
    fn keep(&mut self) {
        let complain = |what: &str, error: anyhow::Error| {
            warn(format!("{what}: {}", printable(&format!("{error:#}"))));
        };
        if self.referee.actor().is_none() {
            match history::keep(self.saved(), self.kept_as) {
                Ok(number) => self.kept_as = Some(number),
                Err(error) => complain("this game is not in your history", error),
            }
        }
        let stale = self.file.take();
        if let Some(folder) = self.folder.as_ref().filter(|_| self.is_under_way()) {
            let Referee { ref game, opening, .. } = self.referee;
            let (rules, moves) = (game.rules(), game.moves().to_vec());
            match HeldFile::write(
                folder,
                Unfinished { rules, moves, opening, kept_as: self.kept_as },
            ) {
                Ok(file) => self.file = Some(file),
                Err(error) => {
                    self.folder = None;
                    complain("this game cannot be resumed after a restart", error);
                }
            }
        }
        // Last, so that a kill between the two leaves a file.
        if let Some(file) = stale {
            file.discard();
        }
    }
}
