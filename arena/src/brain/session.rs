//! A brain's half of the conversation, as text in and text out.

use std::time::Instant;

use inarow_engine::{Engine, Limits, Stop};
use inarow_protocol::text::quoted;
use inarow_protocol::{Position, Rules, Side};

use super::Refusal;
use super::search::Search;
use super::settings::Settings;
use super::stones::{List, Stones};
use crate::gomocup::{keyword, numbers, place};

const ABOUT: &str = concat!("name=\"inarow\", version=\"", env!("CARGO_PKG_VERSION"), "\"");
const RUN: u8 = 5;

/// What a command leaves to do.
enum Task {
    Say(String),
    Nothing,
    /// To move on this board, and to show so many lines of play.
    Move(Stones, usize),
    Swap2(Stones),
}

/// A brain, which is given its manager's lines one by one.
pub struct Session {
    settings: Settings,
    /// Made at the first move, and again after its memory or threads change.
    engine: Option<Engine>,
    ended: Stop,
    board: Option<Stones>,
    /// A list of stones, or the first thing wrong with it, until `DONE`.
    incoming: Option<(List, Result<Stones, Refusal>)>,
}

impl Session {
    /// Once `ended` is raised, a search says nothing more.
    pub fn new(ended: Stop) -> Self {
        Self { settings: Settings::default(), engine: None, ended, board: None, incoming: None }
    }

    /// Says the lines that answer one of the manager's. A refused command changes nothing.
    /// `stop` ends the search, if the line asks for one.
    pub fn answer(&mut self, line: &str, stop: &Stop, say: &mut dyn FnMut(String)) {
        let (board, lines) = match self.read(line) {
            Ok(Task::Nothing) => return,
            Ok(Task::Say(line)) => return say(line),
            Err(refusal) => return say(format!("ERROR {refusal}")),
            Ok(Task::Move(board, lines)) => (board, Some(lines)),
            Ok(Task::Swap2(board)) => (board, None),
        };
        let ended = self.ended.clone();
        let mut say = |line| {
            if !ended.is_raised() {
                say(line);
            }
        };
        let answer = self.search(board, lines, stop, &mut say);
        say(answer.unwrap_or_else(|refusal| format!("ERROR {refusal}")));
    }

    fn read(&mut self, line: &str) -> Result<Task, Refusal> {
        let (command, rest) = keyword(line);
        match (command.as_str(), &mut self.incoming) {
            ("INFO", _) => self.inform(rest),
            ("DONE", Some(_)) => return self.end_list(),
            (_, Some((list, listed))) => {
                if let Ok(Err(refusal)) = listed.as_mut().map(|board| board.add_listed(*list, line))
                {
                    *listed = Err(refusal);
                }
            }
            ("BOARD", _) => self.begin_list(List::Board),
            ("YXBOARD", _) => self.begin_list(List::Quiet),
            ("SWAP2BOARD", _) => self.begin_list(List::Swap2),
            ("YXHASHCLEAR", _) => self.engine = None,
            ("YXSHOWINFO", _) => {}
            _ => return self.obey(&command, rest),
        }
        Ok(Task::Nothing)
    }

    /// The commands that have an answer.
    fn obey(&mut self, command: &str, rest: &str) -> Result<Task, Refusal> {
        let board = self.board();
        match command {
            "ABOUT" => return Ok(Task::Say(ABOUT.into())),
            "START" | "RECTSTART" => self.start(new_board(command, rest)?),
            "RESTART" => self.start(board?.cleared()),
            "TAKEBACK" => {
                let mut board = board?;
                board.take_back(rest)?;
                self.board = Some(board);
            }
            "BEGIN" => return Ok(Task::Move(board?, 1)),
            "TURN" => {
                let mut board = board?;
                return board.play_opponent(rest).map(|()| Task::Move(board, 1));
            }
            "YXNBEST" => {
                let lines =
                    rest.parse().map_err(|_| "YXNBEST takes the number of moves to show")?;
                let mut board = board?;
                board.forget_side();
                return Ok(Task::Move(board, lines));
            }
            "YXSHOWFORBID" => {
                let board = board?;
                let cells = self.position(&board, board.turn())?.forbidden().into_iter();
                let cells = cells.map(|cell| format!("{:02}{:02}", cell.column(), cell.row()));
                return Ok(Task::Say(format!("FORBID {}.", cells.collect::<String>())));
            }
            _ => return Ok(Task::Say(format!("UNKNOWN command {}", quoted(command)))),
        }
        Ok(Task::Say("OK".into()))
    }

    fn inform(&mut self, text: &str) {
        let (key, value) = keyword(text);
        let before = self.settings.options;
        self.settings.set(&key, value);
        if self.settings.options != before {
            self.engine = None;
        }
    }

    fn start(&mut self, board: Stones) {
        self.board = Some(board);
        self.settings.start_game();
    }

    fn board(&self) -> Result<Stones, Refusal> {
        self.board.clone().ok_or_else(|| "START comes first".into())
    }

    fn begin_list(&mut self, list: List) {
        self.incoming = Some((list, self.board().map(|board| board.cleared())));
    }

    fn end_list(&mut self) -> Result<Task, Refusal> {
        let Some((list, listed)) = self.incoming.take() else { return Ok(Task::Nothing) };
        let mut board = listed?;
        board.end_list(list);
        Ok(match list {
            List::Board => Task::Move(board, 1),
            List::Swap2 => Task::Swap2(board),
            List::Quiet => {
                self.board = Some(board);
                Task::Nothing
            }
        })
    }

    fn position(&self, board: &Stones, turn: Side) -> Result<Position, Refusal> {
        let rules = board.size().with_variant(self.settings.variant()?);
        board.position(rules.map_err(|cause| cause.to_string())?, turn)
    }

    /// Finds a move and shows so many lines, or with none answers `SWAP2BOARD`.
    fn search(
        &mut self,
        mut board: Stones,
        lines: Option<usize>,
        stop: &Stop,
        say: &mut dyn FnMut(String),
    ) -> Result<String, Refusal> {
        let started = Instant::now();
        let position = self.position(&board, board.own())?;
        let settings = &mut self.settings;
        settings.check()?;
        let engine = self.engine.get_or_insert_with(|| Engine::new(settings.options));
        engine.limit_depth(settings.depth);
        let (level, seed) = (settings.level, settings.seed());
        let limits = Limits { stop: stop.clone(), ..settings.limits() };
        let mut search = Search { engine, position, level, seed, limits, started, say };
        let answer = match lines {
            Some(lines) => {
                let cell = search.best_move(&board, lines)?;
                board.play_own(cell);
                place(cell)
            }
            // Play goes on with BOARD, so the stones of the answer need not be kept.
            None => search.swap2(&board)?,
        };
        self.board = Some(board);
        settings.spend(started.elapsed());
        Ok(answer)
    }
}

/// `START 15`, `RECTSTART 20,8`, or Yixin-Board's `START 20 8`, whose cells have the row first.
fn new_board(command: &str, size: &str) -> Result<Stones, Refusal> {
    let words: Option<Vec<i64>> = size.split_whitespace().map(|word| word.parse().ok()).collect();
    let (sides, is_yixins) = match (command, words.as_deref()) {
        ("START", Some(&[side])) => (Some([side, side]), false),
        ("START", Some(&[width, height])) => (Some([height, width]), true),
        ("START", _) => (None, false),
        _ => (numbers(size), false),
    };
    let rules = sides.and_then(|[width, height]| {
        Rules::new(width.try_into().ok()?, height.try_into().ok()?, RUN).ok()
    });
    Ok(Stones::new(rules.ok_or("the board must be 5 to 20 cells across")?, is_yixins))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// All that is said to commands that are separated by `|`.
    fn said(commands: &str) -> Vec<String> {
        let (mut session, mut said) = (Session::new(Stop::default()), Vec::new());
        for command in ["INFO max_node 2000"].into_iter().chain(commands.split('|')) {
            session.answer(command, &Stop::default(), &mut |line| said.push(line));
        }
        said
    }

    fn answers(commands: &str) -> Vec<String> {
        said(commands).into_iter().filter(|line| !line.starts_with("MESSAGE")).collect()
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
        for rule in ["3", "16", "renju"] {
            let said =
                answers(&format!("INFO rule {rule}|START 15|BEGIN|TURN 1,1|INFO rule 0|{FOUR}"));
            assert!(said[1..3].iter().all(|line| line.starts_with("ERROR rule")), "{said:?}");
            assert_eq!(said[3], "4,2");
        }
    }

    #[test]
    fn six_in_a_row_are_made_only_where_they_win() {
        let six = "BOARD|0,7,1|0,0,2|1,7,1|1,0,2|2,7,1|2,0,2|4,7,1|14,14,2|5,7,1|3,0,2|DONE";
        for (rule, cell) in [(0, "3,7"), (1, "4,0"), (2, "4,0"), (4, "4,0"), (8, "3,7"), (9, "4,0")]
        {
            assert_eq!(answers(&format!("START 15|INFO rule {rule}|{six}"))[1], cell, "{rule}");
        }
    }

    #[test]
    fn after_yxboard_a_turn_is_for_the_side_to_move_whoever_is_called_the_brain() {
        for (black, white) in [(1, 2), (2, 1)] {
            let stones = (0..3).map(|at| format!("{at},2,{black}|{},9,{white}|", 2 * at));
            let set_up = format!("YXBOARD|{}DONE", stones.collect::<String>());
            assert_eq!(answers(&format!("START 15|{set_up}|TURN 3,2")), ["OK", "4,2"]);
        }
    }

    #[test]
    fn yixin_board_is_shown_forbidden_cells_and_lines_in_its_own_names() {
        let threes = "yxboard|5,7,1|0,0,2|6,7,1|2,0,2|7,5,1|4,0,2|7,6,1|6,0,2|done|yxshowforbid";
        assert_eq!(answers(&format!("start 15 15|INFO rule 2|{threes}"))[1], "FORBID 0707.");
        assert_eq!(answers(&format!("start 15 15|{threes}"))[1], "FORBID .");
        let lines = said(&format!("start 9 15|{FOUR}"));
        assert!(lines[lines.len() - 2].ends_with(" pv c11"), "{lines:?}");
        let lines = said("START 15|yxboard|7,7,1|done|yxnbest 3");
        assert!(lines.len() == 5 && lines[3].contains(" multipv 3 ev "), "{lines:?}");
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
            "SWAP2BOARD|1,1|DONE",
            "INFO timeout_turn soon|TURN 9,9",
        ] {
            let said = answers(&format!("START 15|{FOUR}|TAKEBACK 4,2|{bad}|BEGIN"));
            assert!(said[3].starts_with("ERROR "), "{bad}: {said:?}");
            assert_eq!(said[4..], ["4,2"], "{bad}");
        }
        assert_eq!(answers("BEGIN|RESTART"), ["ERROR START comes first"; 2]);
    }
}
