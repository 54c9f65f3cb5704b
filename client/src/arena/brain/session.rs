//! A brain's half of the conversation, as text in and text out.

use std::time::Instant;

use inarow_engine::{Choice, Engine, Limits, Stop, Value};
use inarow_protocol::text::quoted;
use inarow_protocol::{Cell, Position, Rules, Side, format_moves};

use super::settings::Settings;
use crate::arena::lines::{self, keyword, numbers};

const ABOUT: &str = concat!("name=\"inarow\", version=\"", env!("CARGO_PKG_VERSION"), "\"");
const RUN: u8 = 5;

/// What goes after `ERROR`.
type Refusal = String;

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Brain,
    Opponent,
}

type Stones = Vec<(Cell, Owner)>;

pub(super) struct Session {
    settings: Settings,
    /// Made at the first move, and again after its memory or threads change.
    engine: Option<Engine>,
    stop: Stop,
    rules: Option<Rules>,
    stones: Stones,
    /// The stones since `BOARD`, or the first thing wrong with them, until `DONE`.
    incoming: Option<Result<Stones, Refusal>>,
}

impl Session {
    pub(super) fn new(stop: Stop) -> Self {
        let settings = Settings::default();
        Self { settings, engine: None, stop, rules: None, stones: Vec::new(), incoming: None }
    }

    /// The lines that answer one of the manager's. A refused command changes nothing.
    pub(super) fn answer(&mut self, line: &str) -> Option<String> {
        let (command, rest) = keyword(line);
        let outcome = match (command.as_str(), self.incoming.take()) {
            ("DONE", Some(stones)) => stones.and_then(|stones| self.reply_to(stones)),
            ("INFO", incoming) => {
                self.incoming = incoming;
                self.inform(rest);
                return None;
            }
            (_, Some(stones)) => {
                self.incoming = Some(stones.and_then(|stones| self.with_listed(stones, line)));
                return None;
            }
            ("BOARD", _) => {
                self.incoming = Some(Ok(Vec::new()));
                return None;
            }
            ("ABOUT", _) => Ok(ABOUT.into()),
            ("START", _) => self.start(numbers(rest).map(|[side]| [side, side])),
            ("RECTSTART", _) => self.start(numbers(rest)),
            ("RESTART", _) => self.rules().map(|rules| self.clear(rules)),
            ("BEGIN", _) => self.reply_to(self.stones.clone()),
            ("TURN", _) => self.turn(rest),
            ("TAKEBACK", _) => self.take_back(rest),
            _ => Ok(format!("UNKNOWN command {}", quoted(&command))),
        };
        Some(outcome.unwrap_or_else(|refusal| format!("ERROR {refusal}")))
    }

    fn inform(&mut self, text: &str) {
        let (key, value) = keyword(text);
        let size = |settings: &Settings| (settings.options.memory, settings.options.threads);
        let before = size(&self.settings);
        self.settings.set(&key, value);
        if size(&self.settings) != before {
            self.engine = None;
        }
    }

    fn start(&mut self, size: Option<[i64; 2]>) -> Result<String, Refusal> {
        let rules = size.and_then(|[width, height]| {
            Rules::new(width.try_into().ok()?, height.try_into().ok()?, RUN).ok()
        });
        Ok(self.clear(rules.ok_or("the board must be 5 to 20 cells across")?))
    }

    fn clear(&mut self, rules: Rules) -> String {
        self.rules = Some(rules);
        self.stones.clear();
        self.settings.start_game();
        "OK".into()
    }

    fn rules(&self) -> Result<Rules, Refusal> {
        self.rules.ok_or_else(|| "START comes first".into())
    }

    fn cell(&self, text: &str) -> Result<Cell, Refusal> {
        let rules = self.rules()?;
        let cell = numbers(text).and_then(lines::cell).filter(|&cell| rules.contains(cell));
        cell.ok_or_else(|| format!("{} is not a column and a row of this board", quoted(text)))
    }

    fn with(&self, mut stones: Stones, place: &str, owner: Owner) -> Result<Stones, Refusal> {
        let cell = self.cell(place)?;
        if stones.iter().any(|&(taken, _)| taken == cell) {
            return Err(format!("{} is already taken", quoted(place)));
        }
        stones.push((cell, owner));
        Ok(stones)
    }

    fn with_listed(&self, stones: Stones, line: &str) -> Result<Stones, Refusal> {
        match line.rsplit_once(',').map(|(place, owner)| (place, owner.trim())) {
            Some((place, "1")) => self.with(stones, place, Owner::Brain),
            Some((place, "2")) => self.with(stones, place, Owner::Opponent),
            _ => Err(format!("{} is neither x,y,1 nor x,y,2 nor DONE", quoted(line))),
        }
    }

    fn turn(&mut self, place: &str) -> Result<String, Refusal> {
        self.reply_to(self.with(self.stones.clone(), place, Owner::Opponent)?)
    }

    fn take_back(&mut self, place: &str) -> Result<String, Refusal> {
        let cell = self.cell(place)?;
        let index = self.stones.iter().position(|&(taken, _)| taken == cell);
        self.stones.remove(index.ok_or_else(|| format!("{} holds no stone", quoted(place)))?);
        Ok("OK".into())
    }

    fn reply_to(&mut self, mut stones: Stones) -> Result<String, Refusal> {
        let started = Instant::now();
        let rules = self.rules()?;
        self.settings.check()?;
        let own = stones.iter().filter(|&&(_, owner)| owner == Owner::Brain).count();
        let side = if 2 * own < stones.len() { Side::O } else { Side::X };
        let sides = stones
            .iter()
            .map(|&(cell, owner)| (cell, if owner == Owner::Brain { side } else { !side }));
        let position = Position::set_up(rules, sides, side).map_err(|cause| cause.to_string())?;
        let settings = &mut self.settings;
        let limits = Limits { stop: self.stop.clone(), ..settings.limits() };
        let engine = self.engine.get_or_insert_with(|| Engine::new(settings.options));
        let choice = engine.choose(&position, settings.level, settings.seed(), &limits);
        let choice = choice.ok_or("the board is full")?;
        stones.push((choice.cell, Owner::Brain));
        self.stones = stones;
        settings.spend(started.elapsed());
        Ok(announce(&choice, started.elapsed().as_millis()))
    }
}

fn announce(Choice { cell, value, line, depth, nodes, .. }: &Choice, ms: u128) -> String {
    let value = match value {
        Value::Win { plies } => format!("+M{plies}"),
        Value::Loss { plies } => format!("-M{plies}"),
        Value::Draw => "draw".into(),
        Value::Estimate(points) => points.to_string(),
    };
    let (line, column, row) = (format_moves(line), cell.column(), cell.row());
    format!("MESSAGE depth {depth} value {value} nodes {nodes} ms {ms} line {line}\n{column},{row}")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The last line of each answer to commands that are separated by `|`.
    fn answers(commands: &str) -> Vec<String> {
        let mut session = Session::new(Stop::default());
        session.answer("INFO max_node 2000");
        let answers = commands.split('|').filter_map(|command| session.answer(command));
        answers.map(|answer| answer.lines().last().unwrap().into()).collect()
    }

    const FOUR: &str = "BOARD|0,2,1|1,2,1|2,2,1|3,2,1|0,6,2|1,6,2|2,6,2|3,6,2|DONE";

    #[test]
    fn the_brain_makes_its_own_five_whichever_side_it_has() {
        assert_eq!(answers(&format!("RECTSTART 20,8|{FOUR}")), ["OK", "4,2"]);
        let second = FOUR.replace("DONE", "19,7,2|done");
        assert_eq!(answers(&format!("rectstart 20, 8|{second}")), ["OK", "4,2"]);
    }

    #[test]
    fn a_rule_that_is_not_played_is_an_error_until_it_changes() {
        for rule in ["1", "2", "4", "8", "renju"] {
            let said =
                answers(&format!("INFO rule {rule}|START 15|BEGIN|TURN 1,1|INFO rule 0|{FOUR}"));
            assert!(said[1..3].iter().all(|line| line.starts_with("ERROR rule")), "{said:?}");
            assert_eq!(said[3], "4,2");
        }
    }

    #[test]
    fn a_refused_command_gets_one_error_and_changes_nothing() {
        for bad in [
            "START 4",
            "START 21",
            "START x",
            "TURN 15,0",
            "TURN -1,0",
            "TURN 0,2",
            "TAKEBACK 9,9",
            "BOARD|1,1,1|1,1,2|2,2,1|DONE",
            "BOARD|1,1,3|DONE",
            "INFO timeout_turn soon|TURN 9,9",
        ] {
            let said = answers(&format!("START 15|{FOUR}|TAKEBACK 4,2|{bad}|BEGIN"));
            assert!(said[3].starts_with("ERROR "), "{bad}: {said:?}");
            assert_eq!(said[4..], ["4,2"], "{bad}");
        }
        assert_eq!(answers("BEGIN|RESTART"), ["ERROR START comes first"; 2]);
    }
}
