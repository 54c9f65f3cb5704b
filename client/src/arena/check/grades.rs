//! A check's results as a spreadsheet reads them.

use inarow_arena::check::Scorecard;
use inarow_records::csv;

use super::words;

const TITLES: &str = "name,path,positions,right,wrong,unproven,unasked,percent,mistakes,problem\n";

pub(super) fn of(cards: &[Scorecard]) -> String {
    let row = |card: &Scorecard| {
        let path = card.path.as_ref().map(|path| path.to_string_lossy()).unwrap_or_default();
        let counts =
            [card.positions, card.right(), card.failures.len(), card.unproven, card.unasked];
        let mut row = vec![csv::text(&card.name), csv::text(&path)];
        row.extend(counts.map(|count| count.to_string()));
        row.extend([format!("{:.1}", card.percent()), words::kinds(card)]);
        row.push(csv::text(card.problem.as_deref().unwrap_or_default()));
        csv::row(&row)
    };
    TITLES.to_owned() + &cards.iter().map(row).collect::<String>()
}
