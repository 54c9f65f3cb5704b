//! The standings and the cross table, as cells of text for a terminal or a page.

use super::Summary;
use super::ratings::Rating;
use super::tally::Totals;
use crate::names::{MAX_LENGTH, shortened};

/// The most players that get a cross table.
pub(super) const MAX_CROSSED: usize = 64;

/// A table whose first column names its rows.
pub(crate) struct Grid {
    pub(crate) titles: Vec<String>,
    pub(crate) rows: Vec<Vec<String>>,
}

pub(super) fn name(totals: &Totals) -> String {
    shortened(&totals.name, MAX_LENGTH + 4)
}

pub(super) fn results([losses, draws, wins]: [u64; 3]) -> String {
    format!("+{wins} ={draws} -{losses}")
}

impl Summary {
    pub(crate) fn standings(&self) -> Grid {
        let players = &self.tally.players;
        let (is_timed, is_rated) = (players.iter().any(|it| it.time.moves > 0), players.len() > 2);
        let mut titles =
            vec!["Player", "Wins", "Draws", "Losses", "Score", "As X", "As O", "Forfeits"];
        titles.extend(["ms a move", "Longest"].into_iter().filter(|_| is_timed));
        titles.extend(is_rated.then_some("Rating"));
        let row = |index: usize| {
            let totals = &players[index];
            let [losses, draws, wins] = totals.results();
            let mut row =
                vec![name(totals), wins.to_string(), draws.to_string(), losses.to_string()];
            row.push(format!("{:.1}%", 100.0 * totals.score()));
            row.extend([results(totals.by_side.x), results(totals.by_side.o)]);
            row.push(totals.forfeit_count().to_string());
            if is_timed {
                let times = [totals.time.mean_ms().unwrap_or(0.0), totals.time.longest_ms];
                row.extend(times.map(|ms| format!("{ms:.1}")));
            }
            row.extend(is_rated.then(|| self.rating(index)));
            row
        };
        let titles = titles.into_iter().map(String::from).collect();
        Grid { titles, rows: self.ranking().into_iter().map(row).collect() }
    }

    fn rating(&self, index: usize) -> String {
        let Rating { elo, margin, is_firm } = self.ratings[index];
        let elo = elo.round() + 0.0;
        match margin.filter(|_| !self.tally.is_mostly_repeats()) {
            Some(margin) => format!("{elo:+} ± {margin:.0}"),
            None if is_firm => format!("{elo:+}"),
            None => format!("{elo:+} ?"),
        }
    }

    /// Each player's results against each other, in the standings' order.
    pub(crate) fn cross_table(&self) -> Option<Grid> {
        let order =
            Some(self.ranking()).filter(|order| (3..=MAX_CROSSED).contains(&order.len()))?;
        let row = |(place, &player): (usize, &usize)| {
            let against = order.iter().map(|&other| match self.tally.duel(player, other) {
                sample if sample.count() == 0 => ".".into(),
                sample => results(sample.games),
            });
            let title = format!("{} {}", place + 1, name(&self.tally.players[player]));
            [title].into_iter().chain(against).collect()
        };
        let numbers = (1..=order.len()).map(|place| place.to_string());
        let titles = ["Against".into()].into_iter().chain(numbers).collect();
        Some(Grid { titles, rows: order.iter().enumerate().map(row).collect() })
    }
}
