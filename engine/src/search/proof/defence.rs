//! The prover where the defender is to move: every move has to lose.

use super::idle::IdleFours;
use super::{Branch, Note, Role, Search, Span, doubled};
use crate::board::{MOST_PASSES, Shape, Situation, Spot, Spots};

impl Search<'_> {
    /// Works on the position until it is proven, or its effort leaves the span.
    pub(super) fn defend(&mut self, span: Span, twin: u64) -> Note {
        let (key, started) = (self.board.key(), self.nodes);
        let known = self.proofs.get(key, Role::Defender).unwrap_or(Note::NEW);
        if known.is_settled() {
            return known;
        }
        let start = self.proofs.branches.len();
        let note = match self.board.situation() {
            Situation::Lost => Note::proof(None, 2),
            Situation::Win | Situation::Fork | Situation::Full => Note::HOPELESS,
            Situation::Block(spot) => self.defend_by(Some(spot), span, twin, None).before(spot),
            Situation::Calm if self.proofs.passes == MOST_PASSES => Note::HOPELESS,
            Situation::Calm => self.defend_freely(known, span, twin),
            situation => self.answer_threat(situation, known, span, twin),
        };
        self.proofs.branches.truncate(start);
        if !self.stopped {
            self.proofs.put(key, Role::Defender, note, self.nodes - started);
        }
        note
    }

    fn answer_threat(
        &mut self,
        situation: Situation,
        mut note: Note,
        span: Span,
        twin: u64,
    ) -> Note {
        let (start, defences) =
            (self.proofs.branches.len(), self.open_defences(situation, |_| true));
        let mut moves = defences.moves;
        let is_copy = moves.is_empty() || moves.any(|spot| self.twin_beats(twin, Some(spot)));
        if note.points.is_none() && !is_copy {
            self.evaluate_effort(&mut note, Role::Defender, 0);
            if !span.holds(note.effort) {
                return note;
            }
        }
        self.list_defences(defences.moves, &note, twin);
        self.try_with_fours(note, defences.idle, start, span, twin)
    }

    /// Where nothing forces the defender, it passes. Once that is proven to lose, so is every move
    /// outside the proof's zone. Until then the likeliest defence is tried beside the pass.
    fn defend_freely(&mut self, mut note: Note, span: Span, twin: u64) -> Note {
        if note.points.is_none() && !self.twin_beats(twin, None) {
            self.evaluate_effort(&mut note, Role::Defender, self.efforts.calm);
            if !span.holds(note.effort) {
                return note;
            }
        }
        let guess = match note.points {
            Some(_) => self.guess(&note, self.efforts.untried_pass),
            None => doubled(self.efforts.copy),
        };
        let known = self.proofs.get(self.board.key_after_pass(), Role::Attacker);
        let start = self.proofs.branches.len();
        self.proofs.branches.push(Branch::new(None, self.efforts.pass, known, guess));
        if !known.is_some_and(|known| known.is_proven()) {
            if note.points.is_some() {
                self.list_likeliest_defence(&note);
            }
            let tried = self.try_defences(note, start, span, twin);
            if self.proofs.branches[start].effort > 0.0 {
                return tried;
            }
            self.proofs.branches.truncate(start + 1);
        }
        let defences = self.open_defences(Situation::Calm, |_| true);
        self.list_defences(defences.moves, &note, twin);
        self.try_with_fours(note, defences.idle, start, span, twin)
    }

    fn twin_beats(&self, twin: u64, spot: Option<Spot>) -> bool {
        self.proofs.proof(self.twin_after(twin, spot), Role::Attacker).is_some()
    }

    /// A position that has not been evaluated is a copy of its twin, and its moves need no ranking.
    fn list_defences(&mut self, spots: Spots, note: &Note, twin: u64) {
        if note.points.is_none() {
            return self.list_copies(spots, twin);
        }
        let (start, efforts) = (self.moves.len(), self.efforts);
        self.evaluator.rank(self.board, spots, self.moves);
        let top = self.moves[start..].iter().max().map_or(0, |ranked| ranked.logit());
        for index in start..self.moves.len() {
            let ranked = self.moves[index];
            let share =
                efforts.untried_defence - (top - ranked.logit()) * efforts.defence_by_gap / 64;
            self.list_defence(ranked.spot(), self.guess(note, share) + doubled(efforts.copy));
        }
        self.moves.truncate(start);
    }

    fn list_likeliest_defence(&mut self, note: &Note) {
        let start = self.moves.len();
        self.evaluator.rank(
            self.board,
            self.board.candidates_from(Shape::TWO_OPEN_TWOS),
            self.moves,
        );
        if let Some(likeliest) = self.moves.drain(start..).max() {
            self.list_defence(likeliest.spot(), self.guess(note, self.efforts.untried_defence));
        }
    }

    fn list_copies(&mut self, spots: Spots, twin: u64) {
        for spot in spots {
            let is_beaten = self.twin_beats(twin, Some(spot));
            let guess = if is_beaten { self.efforts.copy } else { self.efforts.new_in_copy };
            self.list_defence(spot, doubled(guess));
        }
    }

    fn list_defence(&mut self, spot: Spot, guess: f32) {
        let known = self.proofs.get(self.board.key_after(spot), Role::Attacker);
        self.proofs.branches.push(Branch::new(Some(spot), 0, known, guess));
    }

    /// Tries the listed defences, and then each of the idle fours that disturbs their proofs.
    fn try_with_fours(
        &mut self,
        note: Note,
        mut idle: IdleFours,
        start: usize,
        span: Span,
        twin: u64,
    ) -> Note {
        let mut tested = start;
        loop {
            let tried = self.try_defences(note, start, span, twin);
            if !tried.is_proven() {
                return tried;
            }
            let before = idle.spots();
            for index in tested..self.proofs.branches.len() {
                if let Some(spot) = self.proofs.branches[index].spot {
                    self.test_idle_fours(&mut idle, Some(spot));
                }
            }
            let disturbing = before.without(&idle.spots());
            if disturbing.is_empty() {
                return Note { plies: tried.plies.max(idle.plies()), ..tried };
            }
            tested = self.proofs.branches.len();
            self.list_copies(disturbing, twin);
        }
    }

    /// Works on the hardest of the listed defences, until the sum leaves the span or a pass is proven.
    fn try_defences(&mut self, mut note: Note, start: usize, span: Span, twin: u64) -> Note {
        loop {
            let branches = &self.proofs.branches[start..];
            let (mut at, mut most, mut second, mut others) = (0, 0.0_f32, 0.0_f32, 0.0);
            for (index, branch) in branches.iter().enumerate() {
                let effort = branch.weighted();
                others += effort.min(most);
                second = second.max(effort.min(most));
                if effort > most {
                    (at, most) = (index, effort);
                }
            }
            note.effort = most + others;
            if note.is_proven() {
                let plies = branches.iter().map(|branch| branch.plies + 1).max().unwrap_or(0);
                let longest =
                    branches.iter().max_by_key(|branch| (branch.spot.is_some(), branch.plies));
                return Note::proof(longest.and_then(|branch| branch.spot), plies);
            } else if !span.holds(note.effort) || !self.may_go_on_proving() {
                return note;
            }
            let Branch { spot, cost, .. } = branches[at];
            let beaten = branches.iter().find(|branch| branch.effort == 0.0);
            let sibling = beaten.map(|branch| self.key_after(branch.spot));
            let floor =
                (span.floor - others).max(second * doubled(-self.efforts.defence_slack.max(0)));
            let own_span = Span { floor, limit: span.limit - others }.divided_by(doubled(cost));
            let after = self.defend_by(spot, own_span, twin, sibling);
            self.proofs.branches[start + at] = Branch::new(spot, cost, Some(after), 0.0);
            if spot.is_none() && after.is_proven() {
                return note;
            }
        }
    }

    /// The note of the position after a defence. Its twin follows the same defence if that is beaten,
    /// and is otherwise the `sibling`: the position after another defence that is.
    fn defend_by(
        &mut self,
        spot: Option<Spot>,
        span: Span,
        twin: u64,
        sibling: Option<u64>,
    ) -> Note {
        let (key, defender) = (self.board.key(), self.board.turn());
        let sibling = sibling.filter(|_| !self.twin_beats(twin, spot));
        let mut twin = sibling.unwrap_or(self.twin_after(twin, spot));
        let Some(spot) = spot else { return self.after_pass(|search| search.attack(span, twin)) };
        let is_new_four = sibling.is_some() && self.board.shape(defender, spot) >= Shape::FOUR;
        let block = is_new_four.then(|| self.board.stoppers(defender, spot).next()).flatten();
        self.play(spot);
        if block.is_some() {
            // After the four and its block, the position is most like the one before them.
            twin = self.twin_after(key, block);
        }
        let note = self.attack(span, twin);
        self.board.undo();
        note
    }
}
