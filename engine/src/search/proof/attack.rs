//! The prover where the attacker is to move: one move has to win.

use super::{Branch, Note, Role, Search, Span, doubled};
use crate::board::{Class, MOST_PASSES, Shape, Situation, Spot, Spots};

impl Search<'_> {
    /// Works on the position until it is proven, or its effort leaves the span.
    pub(super) fn attack(&mut self, span: Span, twin: u64) -> Note {
        let (key, started) = (self.board.key(), self.nodes);
        let known = self.proofs.get(key, Role::Attacker).unwrap_or(Note::NEW);
        if known.is_settled() {
            return known;
        }
        let note = match self.board.situation() {
            Situation::Win => Note::proof(None, 1),
            Situation::Fork => Note::proof(None, 3),
            Situation::Lost | Situation::Full => Note::HOPELESS,
            Situation::Block(spot) => self.attack_by(spot, span, twin).before(spot),
            situation => self.choose_attack(known, situation, span, twin),
        };
        if !self.stopped {
            self.proofs.put(key, Role::Attacker, note, self.nodes - started);
        }
        note
    }

    /// The note of the position after this move.
    fn attack_by(&mut self, spot: Spot, span: Span, twin: u64) -> Note {
        let twin = self.twin_after(twin, Some(spot));
        self.play(spot);
        let note = self.defend(span, twin);
        self.board.undo();
        note
    }

    fn choose_attack(
        &mut self,
        mut note: Note,
        situation: Situation,
        span: Span,
        twin: u64,
    ) -> Note {
        if note.points.is_none() {
            if let Some(copied) = self.copy_attack(span, twin) {
                return copied;
            }
            if situation != Situation::Blocks
                && let Some((spot, score)) = self.win_by_fours()
            {
                let plies = (score.plies() - self.board.ply()) as u16;
                return Note { is_by_fours: true, ..Note::proof(Some(spot), plies) };
            }
            self.evaluate_effort(&mut note, Role::Attacker, 0);
            if !span.holds(note.effort) {
                return note;
            }
        }
        let start = self.proofs.branches.len();
        self.list_attacks(self.attacks(situation), &note, span, twin);
        let note = self.try_attacks(note, start, span, twin);
        self.proofs.branches.truncate(start);
        note
    }

    /// Plays the twin's winning move, unless there is none or it turns out to be hard work here.
    fn copy_attack(&mut self, span: Span, twin: u64) -> Option<Note> {
        let model = self.proofs.proof(twin, Role::Attacker).filter(|model| !model.is_by_fours)?;
        let is_legal =
            |&spot: &Spot| self.board.is_free(spot) && !self.board.is_foul(self.board.turn(), spot);
        let (spot, most) = (model.best.filter(is_legal)?, doubled(self.efforts.copy_limit));
        let after = self.attack_by(spot, Span { limit: span.limit.min(most), ..span }, twin);
        (after.effort <= most).then(|| after.before(spot))
    }

    fn attacks(&self, situation: Situation) -> Spots {
        let (board, attacker) = (&*self.board, self.board.turn());
        match situation {
            Situation::Blocks => board.blocks(),
            Situation::Threatened => board.defences(),
            _ if self.proofs.passes < MOST_PASSES => board.candidates(),
            _ => board.legal(attacker, board.spots(attacker, Shape::OPEN_THREE)),
        }
    }

    /// Lists the moves that are within the span, and the cheapest of the others.
    fn list_attacks(&mut self, spots: Spots, note: &Note, span: Span, twin: u64) {
        let start = self.moves.len();
        self.evaluator.rank(self.board, spots, self.moves);
        let top = self.moves[start..].iter().max().map_or(0, |ranked| ranked.logit());
        let twins_choice = self.proofs.proof(twin, Role::Attacker).and_then(|model| model.best);
        let searchs_choice = self.table.get(self.board.key()).and_then(|entry| entry.best);
        let (efforts, (related, unrelated_cost)) = (&self.efforts, self.related_moves());
        let [after_threat, after_quiet] =
            [0, efforts.calm].map(|more| self.guess(note, efforts.untried_attack + more));
        let mut next: Option<Branch> = None;
        for ranked in &self.moves[start..] {
            let spot = ranked.spot();
            let shape = self.board.shape(self.board.turn(), spot);
            let gap = (top - ranked.logit()) * efforts.by_gap / 64;
            let cost = if twins_choice == Some(spot) { gap / 2 } else { gap }
                + self.cost_of_shape(shape)
                + if related.contains(spot) { 0 } else { unrelated_cost }
                - if searchs_choice == Some(spot) { efforts.choice_of_search } else { 0 };
            // Most moves have never been tried, and a look in the table is slow.
            let may_be_known = cost <= note.widest.into();
            let known =
                may_be_known.then(|| self.proofs.get(self.board.key_after(spot), Role::Defender));
            let guess = if shape >= Shape::OPEN_THREE { after_threat } else { after_quiet };
            let branch = Branch::new(Some(spot), cost.max(0), known.flatten(), guess);
            if branch.weighted() <= span.limit {
                self.proofs.branches.push(branch);
            } else if next.is_none_or(|next| branch.weighted() < next.weighted()) {
                next = Some(branch);
            }
        }
        self.proofs.branches.extend(next);
        self.moves.truncate(start);
    }

    fn cost_of_shape(&self, shape: Shape) -> i32 {
        let efforts = &self.efforts;
        match shape {
            _ if shape >= Shape::new(Class::FOUR, Class::THREE) => {
                efforts.four - efforts.double_threat
            }
            _ if shape >= Shape::new(Class::FOUR, Class::TWO.opened()) => efforts.four,
            _ if shape >= Shape::FOUR => efforts.four + efforts.bare_four,
            _ if shape >= Shape::DOUBLE_THREE => efforts.three - efforts.double_threat,
            _ if shape >= Shape::OPEN_THREE => efforts.three,
            _ => efforts.quiet + efforts.quiet_after_pass * self.proofs.passes as i32,
        }
    }

    /// The cells that build on the attacker's last move, and what any other costs. Threats that have
    /// nothing to do with each other would otherwise be tried in every order.
    fn related_moves(&self) -> (Spots, i32) {
        let (board, attacker) = (&*self.board, self.board.turn());
        let Some(last) = board.move_before_last() else { return (Spots::default(), 0) };
        let was_four = board.classes(attacker, last).contains(&Class::FOUR);
        let cost = if was_four { self.efforts.unrelated_to_four } else { self.efforts.unrelated };
        (board.on_lines_of(attacker, last, Class::TWO).collect(), cost)
    }

    /// Works on the cheapest of the listed moves, until one is proven or all are beyond the span.
    fn try_attacks(&mut self, mut note: Note, start: usize, span: Span, twin: u64) -> Note {
        loop {
            let (mut at, mut least, mut second) = (start, f32::INFINITY, f32::INFINITY);
            for (index, branch) in self.proofs.branches.iter().enumerate().skip(start) {
                let effort = branch.weighted();
                second = second.min(effort.max(least));
                if effort < least {
                    (at, least) = (index, effort);
                }
            }
            note.effort = least;
            let Some(&Branch { spot: Some(spot), cost, plies, .. }) = self.proofs.branches.get(at)
            else {
                return note;
            };
            if note.is_proven() {
                return Note::proof(Some(spot), plies + 1);
            } else if !span.holds(least) || !self.may_go_on_proving() {
                return note;
            }
            let limit = span.limit.min(second * doubled(self.efforts.attack_slack.max(0)));
            let after =
                self.attack_by(spot, Span { limit, ..span }.divided_by(doubled(cost)), twin);
            self.proofs.branches[at] = Branch::new(Some(spot), cost, Some(after), 0.0);
            note.widest = note.widest.max(cost as i16);
        }
    }
}
