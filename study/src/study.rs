//! The analysis board itself: it takes orders, and hands each to the part that it concerns.

use std::sync::Arc;

use inarow_coach::words::count;
use inarow_protocol::text::first_word;
use inarow_protocol::{Position, Rules, Symmetry};
use inarow_records::{Entry, Error, NodeId, Reader, Reading, Rows, Source, Tree};

use crate::collection::Collection;
use crate::order::{Edit, Order, Way};
use crate::place::Place;
use crate::review::{tree_of, tree_of_moves};
use crate::shelf::{Form, Game, Shelf};
use crate::stones::Stones;
use crate::{edits, paste};

/// Some games as trees, and a place in one of them.
#[derive(Clone, Debug)]
pub struct Study {
    pub(crate) shelf: Shelf,
    /// The games of a file that holds several, as they were read, by their numbers on the board.
    pub(crate) own: Arc<Collection>,
    rows: Option<Rows>,
}

/// What an order has done besides what the view shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Obeyed {
    /// Whether it named moves to play.
    pub has_played: bool,
    /// An order that makes the same change with no collection at hand, if this one needed it.
    pub instead: Option<String>,
}

impl Study {
    /// The most memory for a board that has a machine to itself. A tree counts its text in 32 bits.
    pub const MAX_BYTES: usize = 1 << 30;

    /// An empty board. `rows` is how they are counted, if not as is usual for the rules.
    pub fn new(rules: Rules, rows: Option<Rows>) -> Self {
        Self::of(Tree::new(rules, rows), rows)
    }

    /// A board at the end of a game's moves, which do not count as unsaved work.
    pub fn at_end_of(game: &inarow_protocol::Game, rows: Option<Rows>) -> Self {
        let mut study = Self::of(tree_of(game, rows), rows);
        let (tree, place) = study.shelf.tree_and_place();
        place.go(tree, Way::End).expect("every line has an end");
        study
    }

    /// A board at the start of a tree.
    pub fn of(tree: Tree, rows: Option<Rows>) -> Self {
        let shelf = Shelf::new(vec![Game::own(Form::Open(Box::new(tree)))]);
        Self { shelf, own: Arc::default(), rows }
    }

    /// A board at the start of a file's first game. `look` is shown each game as it is read.
    /// It is refused as soon as its games take more than `most_bytes` of memory.
    pub fn open(
        reader: &mut Reader,
        rows: Option<Rows>,
        most_bytes: usize,
        mut look: impl FnMut(&Source),
    ) -> Result<Self, Error> {
        let (mut games, mut own, mut bytes) = (Vec::new(), Collection::default(), 0);
        while let Some(entry) = reader.next_entry() {
            let source = match entry? {
                Entry::Game(mut saved) => {
                    let source = saved.to_source(rows);
                    saved.source = None;
                    own.insert(games.len() as u64 + 1, &saved);
                    source
                }
                Entry::Study { source, .. } => source,
            };
            look(&source);
            games.push(Game::own(Form::Folded(source)));
            bytes += games[games.len() - 1].bytes();
            if bytes + own.bytes() > most_bytes {
                let (place, limit) = (reader.place(), most_bytes >> 20);
                return Err(Error::BadInput(format!(
                    "{place}: the games so far are over a board's limit of {limit} MiB of memory"
                )));
            }
        }
        let own = Arc::new(if own.len() > 1 { own } else { Collection::default() });
        Ok(Self { shelf: Shelf::new(games), own, rows })
    }

    /// Carries out a line that a person could type, or else changes nothing and says why.
    /// `others` are the games that `see` opens.
    pub fn obey(&mut self, line: &str, others: &Collection) -> Result<Obeyed, String> {
        let (rules, rows, mut obeyed) = (self.rules(), self.shelf.tree().rows(), Obeyed::default());
        match Order::parse(line, rules)? {
            Order::Go(way) => {
                let (tree, place) = self.shelf.tree_and_place();
                place.go(tree, way)?;
            }
            // A tree finds its text by 32-bit offsets, and each edit writes its node again.
            Order::Edit(_) if self.shelf.tree().bytes() > 2 * Self::MAX_BYTES => {
                return Err("this game's edits take over 2 GiB: save it, and open it again".into());
            }
            Order::Edit(edit) => {
                self.shelf.edit(|tree, place| edits::edit(tree, place, edit))?;
                obeyed.has_played = matches!(edit, Edit::Play(_));
            }
            Order::Undo => self.shelf.undo()?,
            Order::Rotate => self.shelf.place.rotate(rules, rows)?,
            Order::Mirror => self.shelf.place.mirror(rules)?,
            Order::Paste(text) => self.paste(text)?,
            Order::New(wanted) => {
                let tree = Tree::new(wanted.unwrap_or(rules), self.rows);
                self.shelf.add(vec![Game::own(Form::Open(Box::new(tree)))], false);
            }
            Order::Game(number) => self.show_game(number, None)?,
            Order::SeeOwn(number) => self.show_game(number, self.stones().position().ok())?,
            Order::See(number) => {
                let sgf = others
                    .to_sgf(number, self.rows)
                    .ok_or(format!("there is no game {number} to see"))?;
                self.borrow(&sgf)?;
                obeyed.instead = Some(format!("borrow {sgf}"));
            }
        }
        Ok(obeyed)
    }

    /// As [`obey`](Self::obey), with the orders that only a program gives: `at PLACE`, `borrow SGF`
    /// and `saved`. A page keeps such orders, so what they mean must not change.
    pub fn replay(&mut self, line: &str, others: &Collection) -> Result<Obeyed, String> {
        match first_word(line) {
            ("at", place) => self.go_to(place)?,
            ("borrow", sgf) => self.borrow(sgf)?,
            ("saved", "") => self.mark_saved(),
            _ => return self.obey(line, others),
        }
        Ok(Obeyed::default())
    }

    /// Where it is, as [`go_to`](Self::go_to) takes it.
    pub fn place(&self) -> String {
        format!("{} {}", self.shelf.shown(), self.shelf.place.written(self.shelf.tree()))
    }

    /// Goes back to a place.
    pub fn go_to(&mut self, place: &str) -> Result<(), String> {
        let (game, rest) = first_word(place);
        let found =
            game.parse().ok().and_then(|game| self.shelf.show(game, |it| Place::read(it, rest)));
        found.ok_or_else(|| "the board has no such place".into())
    }

    fn show_game(&mut self, number: usize, at: Option<Position>) -> Result<(), String> {
        let shown = number
            .checked_sub(1)
            .and_then(|index| self.shelf.show(index, |it| Some(place_of(it, at))));
        shown.ok_or_else(|| {
            format!("the board has {}", count(self.shelf.games().len() as u64, "game"))
        })
    }

    fn borrow(&mut self, sgf: &str) -> Result<(), String> {
        let at = self.stones().position().ok();
        let trees =
            paste::trees(sgf, Reading { rows: self.rows, ..Reading::default() })?.into_iter();
        self.shelf.add(
            trees.map(|it| Game { form: Form::Folded(it), is_borrowed: true }).collect(),
            false,
        );
        self.show_game(self.shelf.shown() + 1, at)
    }

    /// SGF becomes further games. Moves join the game that is shown, if it starts as they do.
    fn paste(&mut self, text: &str) -> Result<(), String> {
        if text.contains('(') && text.contains(';') {
            // A text that names no rules is most likely of the game that is being studied.
            let rules = Some(self.rules()).filter(|it| it.run() == Rules::GOMOKU.run());
            let trees = paste::trees(text, Reading { rules, rows: self.rows, encoding: None })?;
            self.shelf.add(trees.into_iter().map(|it| Game::own(Form::Folded(it))).collect(), true);
            return Ok(());
        }
        let (rules, moves) = paste::moves(text, self.rules())?;
        let start = Stones::after(self.shelf.tree(), &[NodeId::ROOT], self.shelf.place.symmetry);
        if rules == self.rules() && start.position() == Ok(Position::new(rules)) {
            return self.shelf.edit(|tree, place| {
                place.go(tree, Way::Depth(0))?;
                edits::play(tree, place, &moves)
            });
        }
        let mut tree = Tree::new(rules, self.rows);
        let mut place = Place::root(&tree);
        edits::play(&mut tree, &mut place, &moves)?;
        self.shelf.add(vec![Game::own(Form::Open(Box::new(tree)))], true);
        self.shelf.place = place;
        Ok(())
    }

    pub(crate) fn stones(&self) -> Stones {
        Stones::after(self.shelf.tree(), self.shelf.place.path(), self.shelf.place.symmetry)
    }

    /// The rules of the game that is shown.
    pub fn rules(&self) -> Rules {
        self.shelf.tree().rules()
    }

    /// The position that is shown, unless the game is over there or a disc floats.
    pub fn open_position(&self) -> Option<Position> {
        let stones = self.stones();
        stones.position().ok().filter(|_| stones.ending().is_none())
    }

    /// The number and the title of each game, from this number on.
    pub fn titles(&self, first: usize) -> impl Iterator<Item = (usize, String)> {
        (1..)
            .zip(self.shelf.games())
            .skip(first.saturating_sub(1))
            .map(|(at, game)| (at, game.title()))
    }

    /// Its games as one SGF file, the way round that they came.
    pub fn to_sgf(&self) -> String {
        self.shelf.to_sgf()
    }

    /// The position alone as SGF, the way round that it is shown.
    pub fn position_sgf(&self) -> String {
        let (stones, rows) = (self.stones(), Some(self.shelf.tree().rows()));
        let mut tree = tree_of_moves(self.rules(), rows, stones.moves.iter().flatten().copied());
        if stones.moves.is_none() {
            let cells = Vec::from_iter(stones.all().map(|(cell, side, _)| (cell, Some(side))));
            tree.set_up(NodeId::ROOT, &cells, stones.turn);
        }
        tree.to_sgf()
    }

    /// Whether it is one empty board.
    pub fn is_blank(&self) -> bool {
        self.shelf.games().len() == 1 && self.shelf.tree().is_blank()
    }

    /// Whether it has work that no file has.
    pub fn is_unsaved(&self) -> bool {
        self.shelf.is_unsaved()
    }

    /// Says that a file has it all.
    pub fn mark_saved(&mut self) {
        self.shelf.mark_saved();
    }

    /// A number that changes whenever its games do, or they are saved.
    pub fn revision(&self) -> u64 {
        self.shelf.revision
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> usize {
        self.shelf.bytes() + self.own.bytes()
    }
}

/// Where a tree's main line has this position, turned so as to show it; or else its start.
fn place_of(tree: &Tree, wanted: Option<Position>) -> Place {
    let mut place = Place::root(tree);
    let found = wanted.and_then(|wanted| {
        let (count, plain) = (wanted.stones().count(), place.symmetry);
        let mut stones = Stones::after(tree, &[], plain);
        let depth = place.line().iter().position(|&node| {
            tree.changes(node, |change| stones.change(change, plain));
            stones.all().count() >= count
        })?;
        let shows_it = |&it: &Symmetry| {
            Stones::after(tree, &place.line()[..=depth], it).position() == Ok(wanted)
        };
        Some((depth, Symmetry::all(tree.rules()).find(shows_it)?))
    });
    if let Some((depth, symmetry)) = found {
        place.symmetry = symmetry;
        place.go(tree, Way::Depth(depth)).expect("the line is that long");
    }
    place
}
