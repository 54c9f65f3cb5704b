//! The summary as a person reads it.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::sample::{Estimate, Sample};
use super::tables::{name, results};
use super::tally::Totals;
use super::{Decision, Grid, Sprt, Summary, Tally};

/// The most rules or seeds that the heading lists.
const MAX_LISTED: usize = 4;
/// Of more players than these, a progress bar shows only the leaders.
const MAX_RUNNING: usize = 6;
/// The columns of the standings that a narrow window loses, in this order.
const LEAST_TELLING: [&[&str]; 3] = [&["As X", "As O"], &["Longest"], &["ms a move"]];
const HEADING: Style = Style::new().bold();

impl Summary {
    /// The summary for people, with a terminal's escape codes for bold. What would not fit in
    /// `width` columns is left out, the least telling first.
    pub fn text(&self, width: usize) -> String {
        if self.games() == 0 {
            return "No games were played.\n".into();
        }
        let (mut standings, mut notes) = (self.standings(), self.notes());
        for titles in LEAST_TELLING {
            if standings.width() > width {
                standings.leave_out(titles);
            }
        }
        let mut cross_table = self.cross_table();
        if cross_table.take_if(|grid| grid.width() > width).is_some() {
            notes.push(
                "The cross table is too wide for this window; `report --html` has it.".into(),
            );
        }
        let grids = [standings].into_iter().chain(cross_table);
        let mut parts: Vec<String> =
            [self.heading()].into_iter().chain(grids.map(aligned)).collect();
        parts.extend(Some(notes.join("\n")).filter(|notes| !notes.is_empty()));
        parts.join("\n\n") + "\n"
    }

    pub(crate) fn heading(&self) -> String {
        heading(&self.tally)
    }

    /// The sentences that follow the tables.
    pub(crate) fn notes(&self) -> Vec<String> {
        let (tally, order) = (&self.tally, self.ranking());
        let mut notes: Vec<String> =
            order.iter().filter_map(|&at| forfeits(&tally.players[at])).collect();
        if order.len() > 2 && self.ratings.iter().any(|rating| !rating.is_firm) {
            notes.push("? marks a guess: only clean sweeps join that player to the rest.".into());
        }
        if let Some(sample) = tally.head_to_head() {
            let [first, second] = [0, 1].map(|place| name(&tally.players[order[place]]));
            notes.extend(comparison(&first, &second, sample, tally.is_mostly_repeats()));
            notes.extend(self.sprt.map(|sprt| test(sprt, sample, tally)));
        }
        notes.extend(self.joined.clone());
        notes.extend(
            self.left_out.iter().map(|it| format!("{} did not play: {}.", it.name, it.problem)),
        );
        notes
    }
}

/// One line for a progress bar.
pub(crate) fn running_score(tally: &Tally, sprt: Option<Sprt>) -> String {
    let Some(sample) = tally.head_to_head() else {
        let mut points = Vec::from_iter(tally.players.iter().zip(tally.overall()));
        if points.len() > MAX_RUNNING {
            points.sort_by(|a, b| b.1.points().total_cmp(&a.1.points()));
        }
        let points = points
            .into_iter()
            .take(MAX_RUNNING)
            .map(|(totals, sample)| format!("{} {}", name(totals), sample.points()));
        return points.collect::<Vec<_>>().join(", ");
    };
    let mut line = results(sample.games);
    if tally.is_mostly_repeats() {
        return line + ", mostly repeats";
    } else if sample.estimate().margin().is_finite() {
        line += &format!(", Elo {}", elo(sample.estimate()));
    }
    if let Some(sprt) = sprt.filter(|_| sample.pairs != [0; 5]) {
        line += &format!(", LLR {:.2}", sprt.llr(sample));
    }
    line
}

pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn heading(tally: &Tally) -> String {
    fn listed<T: ToString>(items: &std::collections::BTreeSet<T>) -> String {
        let shown: Vec<String> = items.iter().take(MAX_LISTED).map(T::to_string).collect();
        shown.join(" and ") + if items.len() > MAX_LISTED { " and others" } else { "" }
    }
    let seeds = if tally.seeds.is_empty() {
        String::new()
    } else {
        format!(", seed {}", listed(&tally.seeds))
    };
    let (games, duplicates) =
        (counted(tally.games, "game"), counted(tally.duplicates, "duplicate"));
    let adjudicated = match tally.adjudicated {
        0 => String::new(),
        count => format!(", {count} adjudicated"),
    };
    format!("{games} of {}{seeds}, {duplicates}{adjudicated}", listed(&tally.rules))
}

impl Grid {
    fn widths(&self) -> Vec<usize> {
        let width = |column: usize| {
            self.rows.iter().chain([&self.titles]).map(|row| row[column].width()).max()
        };
        (0..self.titles.len()).filter_map(width).collect()
    }

    /// With two spaces between columns.
    fn width(&self) -> usize {
        self.widths().iter().map(|width| width + 2).sum::<usize>() - 2
    }

    fn leave_out(&mut self, titles: &[&str]) {
        while let Some(column) = self.titles.iter().position(|title| titles.contains(&&**title)) {
            self.rows.iter_mut().chain([&mut self.titles]).for_each(|row| drop(row.remove(column)));
        }
    }
}

/// Columns that fit their contents: the first set left, the others right.
fn aligned(grid: Grid) -> String {
    let (widths, Grid { titles, rows }) = (grid.widths(), grid);
    let line = |row: &Vec<String>| -> String {
        let cell = |(column, text): (usize, &String)| {
            let padding = " ".repeat(widths[column] - text.width());
            if column == 0 { format!("{text}{padding}") } else { format!("  {padding}{text}") }
        };
        row.iter().enumerate().map(cell).collect()
    };
    let heading = format!("{HEADING}{}{HEADING:#}", line(&titles));
    [heading].into_iter().chain(rows.iter().map(line)).collect::<Vec<_>>().join("\n")
}

fn forfeits(totals: &Totals) -> Option<String> {
    let kinds: Vec<String> =
        totals.forfeits.iter().map(|(reason, n)| format!("{reason} {n}")).collect();
    let count = counted(totals.forfeit_count(), "game");
    (!kinds.is_empty())
        .then(|| format!("{} forfeited {count}: {}.", name(totals), kinds.join(", ")))
}

/// An Elo difference with as much of its 95% interval as there is.
fn elo(estimate: Estimate) -> String {
    let Estimate { score, elo, low, high, .. } = estimate;
    match (low.is_finite(), high.is_finite()) {
        _ if score == 1.0 => "won all".into(),
        _ if score == 0.0 => "lost all".into(),
        _ if score.is_nan() => "no games".into(),
        (true, true) => format!("{elo:+.1} ± {:.1}", estimate.margin()),
        (true, false) => format!("{elo:+.1} (above {low:+.1})"),
        (false, true) => format!("{elo:+.1} (below {high:+.1})"),
        (false, false) => format!("{elo:+.1} (no margin)"),
    }
}

fn comparison(first: &str, second: &str, sample: Sample, repeats: bool) -> Vec<String> {
    let estimate = sample.estimate();
    let unbounded = "so the difference in Elo has no upper bound";
    let mut lines = vec![match sample.games {
        [0, 0, _] => format!("{first} won every game, {unbounded}."),
        [_, 0, 0] => format!("{second} won every game, {unbounded}."),
        [0, _, 0] => "Every game was drawn, so nothing tells the two apart.".into(),
        _ if repeats => format!(
            "Most pairs of games are repeats, so {first}'s Elo of {:+.1} has no margin.",
            estimate.elo
        ),
        _ if estimate.low.is_nan() => format!(
            "Every pair of games scored the same, so {first}'s Elo of {:+.1} has no margin.",
            estimate.elo
        ),
        _ => format!(
            "{first} against {second}: Elo {} at 95%, likelihood of superiority {:.1}%.",
            elo(estimate),
            100.0 * estimate.los
        ),
    }];
    if sample.pairs != [0; 5] {
        let pairs = sample.pairs.map(|count| count.to_string()).join(", ");
        lines.push(format!("Pairs in which {first} scored 0, 0.5, 1, 1.5 and 2: {pairs}."));
    }
    lines
}

fn test(sprt: Sprt, sample: Sample, tally: &Tally) -> String {
    let ([elo0, elo1], [lower, upper], llr) = (sprt.elo, sprt.bounds(), sprt.llr(sample));
    let decision = match tally.decision_at(sprt, llr) {
        Decision::H0 => format!("H0 accepted, Elo {elo0} fits better than {elo1}"),
        Decision::H1 => format!("H1 accepted, Elo {elo1} fits better than {elo0}"),
        Decision::Undecided if tally.is_mostly_repeats() => {
            "undecided, since repeats prove nothing".into()
        }
        Decision::Undecided => format!("undecided between Elo {elo0} and {elo1}"),
    };
    format!("SPRT: {decision}. LLR {llr:.2}, bounds {lower:.2} and {upper:.2}.")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(winners: &str) -> String {
        let tally = Tally::of_winners((1..).zip(winners.chars()));
        anstream::adapter::strip_str(&Summary::new(tally, "0,5".parse().ok()).text(80)).to_string()
    }

    #[test]
    fn two_players_get_a_table_and_their_difference() {
        insta::assert_snapshot!(text(&"aaa-ab-ba-".repeat(10)), @r"
        100 games of 3,3,3, 0 duplicates

        Player  Wins  Draws  Losses  Score         As X         As O  Forfeits
        a         50     30      20  65.0%   +40 =10 -0  +10 =20 -20        20
        b         20     30      50  35.0%  +20 =20 -10   +0 =10 -40        50

        a forfeited 20 games: time 20.
        b forfeited 50 games: time 50.
        a against b: Elo +107.5 ± 54.5 at 95%, likelihood of superiority 100.0%.
        Pairs in which a scored 0, 0.5, 1, 1.5 and 2: 0, 10, 10, 20, 10.
        SPRT: undecided between Elo 0 and 5. LLR 0.71, bounds -2.94 and 2.94.
        ");
    }

    #[test]
    fn no_short_match_gives_a_number_that_is_none() {
        for length in 0..=6 {
            for code in 0..3usize.pow(length) {
                let winners: String =
                    (0..length).map(|at| ['a', 'b', '-'][code / 3usize.pow(at) % 3]).collect();
                let text = text(&winners);
                assert!(!text.contains("NaN") && !text.contains("inf"), "{winners}: {text}");
            }
        }
        assert!(text("aaaa").contains("a won every game"));
        assert!(text("----").contains("Every game was drawn"));
    }

    #[test]
    fn a_narrow_window_loses_columns_and_the_cross_table_and_no_row_wraps() {
        let mut tally = Tally::of_winners((1..).zip("ab".chars()));
        tally.list([
            "a name that takes up room",
            "c",
            "d",
            "e",
            "f",
            "g",
            "h",
            "i",
            "j",
            "k",
            "l",
            "m",
            "n",
            "o",
        ]);
        let summary = Summary::new(tally, None);
        let [wide, narrow] = [usize::MAX, 80]
            .map(|width| anstream::adapter::strip_str(&summary.text(width)).to_string());
        assert!(wide.contains("As X") && wide.contains("Against"), "{wide}");
        assert!(narrow.contains("Rating") && narrow.contains("too wide"), "{narrow}");
        assert!(narrow.lines().all(|line| line.width() <= 80), "{narrow}");
    }
}
