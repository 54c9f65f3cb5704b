//! A brain's half of the conversation, as text in and text out.

use std::time::Instant;

use inarow_engine::{Engine, Limits, Stop};
use inarow_protocol::text::quoted;
use inarow_protocol::{Position, Rules, Side};

use super::Refusal;
use super::display::Display;
use super::search::{Question, Search};
use super::settings::{MAX_TABLE, Settings};
use super::stones::{List, Stones};
use crate::gomocup::{keyword, numbers};

const ABOUT: &str = concat!("name=\"inarow\", version=\"", env!("CARGO_PKG_VERSION"), "\"");
const RUN: u8 = 5;

/// What a command leaves to do.
enum Task {
    Say(String),
    Nothing,
    Think(Stones, Question),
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
    /// Whether the last command was one that is not obeyed, and its cells may follow.
    is_skipping: bool,
    /// Whether the manager has shown itself to be Yixin-Board, whatever its `START` says.
    is_yixins: bool,
}

impl Session {
    /// Once `ended` is raised, a search says nothing more.
    pub fn new(ended: Stop) -> Self {
        Self {
            settings: Settings::default(),
            engine: None,
            ended,
            board: None,
            incoming: None,
            is_skipping: false,
            is_yixins: false,
        }
    }

    /// Says the lines that answer one of the manager's. A refused command changes nothing.
    /// `stop` ends the search, if the line asks for one.
    pub fn answer(&mut self, line: &str, stop: &Stop, say: &mut dyn FnMut(String)) {
        let (board, question) = match self.read(line) {
            Ok(Task::Nothing) => return,
            Ok(Task::Say(text)) => return text.lines().for_each(|line| say(line.into())),
            Err(refusal) => return say(format!("ERROR {refusal}")),
            Ok(Task::Think(board, question)) => (board, question),
        };
        let ended = self.ended.clone();
        let mut say = |line| {
            if !ended.is_raised() {
                say(line);
            }
        };
        let answer = self.search(board, question, stop, &mut say);
        answer.unwrap_or_else(|refusal| vec![format!("ERROR {refusal}")]).into_iter().for_each(say);
    }

    fn read(&mut self, line: &str) -> Result<Task, Refusal> {
        let (command, rest) = keyword(line);
        if std::mem::take(&mut self.is_skipping)
            && (command == "DONE" || numbers::<2>(line).is_some())
        {
            self.is_skipping = command != "DONE";
            return Ok(Task::Nothing);
        }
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
            // Yixin-Board sends these unasked. There is no database to look in, and no block to lift.
            (
                "YXQUERYDATABASEALL" | "YXQUERYDATABASEALLT" | "YXBLOCKRESET" | "YXBLOCKPATHRESET",
                _,
            ) => {
                self.is_skipping = true;
            }
            _ => return self.obey(&command, rest),
        }
        Ok(Task::Nothing)
    }

    /// The commands that have an answer.
    fn obey(&mut self, command: &str, rest: &str) -> Result<Task, Refusal> {
        let board = self.board();
        match command {
            "ABOUT" => return Ok(Task::Say(ABOUT.into())),
            "YXSHOWINFO" => return Ok(Task::Say(self.meet_yixin_board())),
            "START" | "RECTSTART" => self.start(new_board(command, rest, self.is_yixins)?),
            "RESTART" => self.start(board?.cleared()),
            "TAKEBACK" => {
                let mut board = board?;
                board.take_back(rest)?;
                self.board = Some(board);
            }
            "BEGIN" => return Ok(Task::Think(board?, Question::Move(1))),
            "TURN" => {
                let mut board = board?;
                return board.play_opponent(rest).map(|()| Task::Think(board, Question::Move(1)));
            }
            "YXNBEST" => {
                let lines =
                    rest.parse().map_err(|_| "YXNBEST takes the number of moves to show")?;
                return Ok(for_side_to_move(board?, Question::Move(lines)));
            }
            "YXSEARCHDEFEND" => return Ok(for_side_to_move(board?, Question::Move(usize::MAX))),
            "YXBALANCEONE" | "YXBALANCETWO" => {
                let wanted = if rest.is_empty() { Ok(0) } else { rest.parse() };
                let wanted = wanted.map_err(|_| format!("{command} takes the value to aim at"))?;
                let moves = if command == "YXBALANCEONE" { 1 } else { 2 };
                return Ok(for_side_to_move(board?, Question::Balance(moves, wanted)));
            }
            // For a new game it sends no board.
            "YXSWAP2STEP1" => return Ok(Task::Think(board?.cleared(), Question::YixinsSwap2)),
            "YXSWAP2STEP2" | "YXSWAP2STEP3" => {
                return Ok(for_side_to_move(board?, Question::YixinsSwap2));
            }
            "YXSHOWFORBID" => {
                let board = board?;
                let cells = self.position(&board, board.turn())?.forbidden().into_iter();
                let cells = cells.map(|cell| format!("{:02}{:02}", cell.column(), cell.row()));
                return Ok(Task::Say(format!("FORBID {}.", cells.collect::<String>())));
            }
            _ => {
                self.is_skipping = command.starts_with("YX");
                return Ok(Task::Say(format!("UNKNOWN command {}", quoted(command))));
            }
        }
        Ok(Task::Say("OK".into()))
    }

    /// It offers as many threads and as much memory as it is told of, the latter as a power of two KiB.
    fn meet_yixin_board(&mut self) -> String {
        self.is_yixins = true;
        self.settings.detail.get_or_insert(1);
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        let memory = (MAX_TABLE / 1024).ilog2();
        format!("MESSAGE INFO MAX_THREAD_NUM {threads}\nMESSAGE INFO MAX_HASH_SIZE {memory}")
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
            List::Board => Task::Think(board, Question::Move(1)),
            List::Swap2 => Task::Think(board, Question::Swap2),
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

    fn search(
        &mut self,
        mut board: Stones,
        question: Question,
        stop: &Stop,
        say: &mut dyn FnMut(String),
    ) -> Result<Vec<String>, Refusal> {
        let started = Instant::now();
        let position = self.position(&board, board.own())?;
        let settings = &mut self.settings;
        settings.check()?;
        let engine = self.engine.get_or_insert_with(|| Engine::for_games(settings.options));
        engine.limit_depth(settings.depth);
        let (level, seed) = (settings.level, settings.seed());
        let limits = Limits { stop: stop.clone(), ..settings.limits() };
        let display = Display { board: &board, detail: settings.detail.unwrap_or(0), started, say };
        let mut search = Search { engine, position, level, seed, limits, display };
        let (answer, played) = search.answer(question)?;
        if let Some(cell) = played {
            board.play_own(cell);
        }
        self.board = Some(board);
        settings.spend(started.elapsed());
        Ok(answer)
    }
}

fn for_side_to_move(mut board: Stones, question: Question) -> Task {
    board.forget_side();
    Task::Think(board, question)
}

/// `START 15`, `RECTSTART 20,8`, or Yixin-Board's `START 20 8`, whose cells have the row first.
fn new_board(command: &str, size: &str, is_yixins: bool) -> Result<Stones, Refusal> {
    let words: Option<Vec<i64>> = size.split_whitespace().map(|word| word.parse().ok()).collect();
    let (sides, is_yixins) = match (command, words.as_deref()) {
        ("START", Some(&[side])) => (Some([side, side]), is_yixins),
        ("START", Some(&[width, height])) => (Some([height, width]), true),
        ("START", _) => (None, false),
        _ => (numbers(size), false),
    };
    let rules = sides.and_then(|[width, height]| {
        Rules::new(width.try_into().ok()?, height.try_into().ok()?, RUN).ok()
    });
    Ok(Stones::new(rules.ok_or("the board must be 5 to 20 cells across")?, is_yixins))
}
