//! A board's games, which of them is shown, and how to take each change back.

use inarow_records::{Checkpoint, Source, Tree};

use crate::place::Place;

#[derive(Clone, Debug)]
pub(crate) struct Game {
    pub(crate) form: Form,
    /// Whether it is only being looked at, and so is left out of what is saved.
    pub(crate) is_borrowed: bool,
}

/// A game stays text until it is first shown, and only then becomes a tree.
#[derive(Clone, Debug)]
pub(crate) enum Form {
    Folded(Source),
    Open(Box<Tree>),
}

#[derive(Clone, Debug)]
struct Undo {
    shown: usize,
    place: Place,
    change: Change,
}

#[derive(Clone, Debug)]
enum Change {
    Edited {
        checkpoint: Checkpoint,
        was_borrowed: bool,
    },
    /// Games were added from this index on, perhaps in place of a blank one.
    Added {
        first: usize,
        blank: Option<Game>,
        is_work: bool,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Shelf {
    /// Never empty, and the one that is shown is open.
    games: Vec<Game>,
    shown: usize,
    pub(crate) place: Place,
    undos: Vec<Undo>,
    /// The length of `undos` when it was last saved. `None` once work that was saved is undone.
    saved: Option<usize>,
    /// Counts every change and undo.
    pub(crate) revision: u64,
}

impl Game {
    pub(crate) fn own(form: Form) -> Self {
        Self { form, is_borrowed: false }
    }

    fn open(&mut self) -> &mut Tree {
        if let Form::Folded(source) = &self.form {
            self.form = Form::Open(Box::new(source.tree()));
        }
        let Form::Open(tree) = &mut self.form else { unreachable!("it has just been opened") };
        tree
    }

    pub(crate) fn title(&self) -> String {
        match &self.form {
            Form::Folded(source) => source.title(),
            Form::Open(tree) => tree.title(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>()
            + match &self.form {
                Form::Folded(source) => source.bytes(),
                Form::Open(tree) => tree.bytes(),
            }
    }
}

impl Undo {
    fn is_work(&self) -> bool {
        !matches!(self.change, Change::Added { is_work: false, .. })
    }
}

impl Shelf {
    /// At the start of the first game, of which there must be one.
    pub(crate) fn new(mut games: Vec<Game>) -> Self {
        let place = Place::root(games[0].open());
        Self { games, shown: 0, place, undos: Vec::new(), saved: Some(0), revision: 0 }
    }

    pub(crate) fn games(&self) -> &[Game] {
        &self.games
    }

    pub(crate) fn shown(&self) -> usize {
        self.shown
    }

    pub(crate) fn tree(&self) -> &Tree {
        let Form::Open(tree) = &self.games[self.shown].form else { unreachable!("it is shown") };
        tree
    }

    /// The tree and the place, for a move within it.
    pub(crate) fn tree_and_place(&mut self) -> (&Tree, &mut Place) {
        (self.games[self.shown].open(), &mut self.place)
    }

    /// Shows a game at the place that `find` gives, unless there is no such game or place.
    pub(crate) fn show(
        &mut self,
        index: usize,
        find: impl FnOnce(&Tree) -> Option<Place>,
    ) -> Option<()> {
        (self.place, self.shown) = (find(self.games.get_mut(index)?.open())?, index);
        Some(())
    }

    /// Changes the game that is shown, wholly or not at all.
    pub(crate) fn edit(
        &mut self,
        change: impl FnOnce(&mut Tree, &mut Place) -> Result<(), String>,
    ) -> Result<(), String> {
        let (game, mut place) = (&mut self.games[self.shown], self.place.clone());
        let (tree, shown) = (game.open(), self.shown);
        let checkpoint = tree.checkpoint();
        change(tree, &mut place).inspect_err(|_| tree.go_back_to(checkpoint))?;
        let place = std::mem::replace(&mut self.place, place);
        if tree.checkpoint() != checkpoint {
            let was_borrowed = std::mem::take(&mut game.is_borrowed);
            self.note(Undo { shown, place, change: Change::Edited { checkpoint, was_borrowed } });
        }
        Ok(())
    }

    /// Adds games, of which there must be one, and shows the first. They replace a last one that is
    /// blank, unless they are borrowed.
    pub(crate) fn add(&mut self, games: Vec<Game>, is_work: bool) {
        let is_spare = self.shown + 1 == self.games.len() && self.tree().is_blank();
        let blank = self.games.pop_if(|_| is_spare && !games[0].is_borrowed);
        let (first, shown, place) = (self.games.len(), self.shown, self.place.clone());
        self.games.extend(games);
        self.show(first, |tree| Some(Place::root(tree)));
        self.note(Undo { shown, place, change: Change::Added { first, blank, is_work } });
    }

    fn note(&mut self, undo: Undo) {
        self.undos.push(undo);
        self.revision += 1;
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.undos.is_empty()
    }

    pub(crate) fn undo(&mut self) -> Result<(), String> {
        let undo = self.undos.pop().ok_or("there is nothing to undo")?;
        if self.saved > Some(self.undos.len()) {
            self.saved = (!undo.is_work()).then_some(self.undos.len());
        }
        match undo.change {
            Change::Edited { checkpoint, was_borrowed } => {
                self.games[undo.shown].open().go_back_to(checkpoint);
                self.games[undo.shown].is_borrowed = was_borrowed;
            }
            Change::Added { first, blank, .. } => drop(self.games.splice(first.., blank)),
        }
        (self.shown, self.place, self.revision) = (undo.shown, undo.place, self.revision + 1);
        Ok(())
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.saved.is_none_or(|saved| self.undos[saved..].iter().any(Undo::is_work))
    }

    pub(crate) fn mark_saved(&mut self) {
        (self.saved, self.revision) = (Some(self.undos.len()), self.revision + 1);
    }

    /// Every game but those that are borrowed and out of sight.
    pub(crate) fn to_sgf(&self) -> String {
        let kept =
            self.games.iter().enumerate().filter(|(at, it)| !it.is_borrowed || *at == self.shown);
        let written = kept.map(|(_, game)| match &game.form {
            Form::Folded(source) => source.tree().to_sgf(),
            Form::Open(tree) => tree.to_sgf(),
        });
        written.collect()
    }

    pub(crate) fn bytes(&self) -> usize {
        let undos =
            self.undos.iter().map(|undo| size_of::<Undo>() + size_of_val(undo.place.line()));
        self.games.iter().map(Game::bytes).chain(undos).sum()
    }
}
