//! The standings as a spreadsheet reads them.

use inarow_records::csv;

use super::Summary;

const TITLES: &str = "place,name,games,wins,draws,losses,points,score,forfeits,rating,rating_error";

impl Summary {
    /// A row for each player, the highest rating first.
    pub(crate) fn csv(&self) -> String {
        let mut order = self.ranking();
        order.sort_by_key(|&index| (-10.0 * self.ratings[index].elo).round() as i64);
        let mut rows = format!("{TITLES}\n");
        for (place, index) in (1_u64..).zip(order) {
            let (totals, rating) = (&self.tally.players[index], self.ratings[index]);
            let [losses, draws, wins] = totals.results();
            let (games, points) = (losses + draws + wins, wins as f64 + draws as f64 / 2.0);
            let margin = rating.margin.filter(|_| !self.tally.is_mostly_repeats());
            let mut row = vec![place.to_string(), csv::text(&totals.name)];
            row.extend([games, wins, draws, losses].map(|count| count.to_string()));
            row.extend([points.to_string(), format!("{:.3}", totals.score())]);
            row.extend([totals.forfeit_count().to_string(), format!("{:.1}", rating.elo)]);
            row.push(margin.map(|margin| format!("{margin:.1}")).unwrap_or_default());
            rows += &csv::row(&row);
        }
        rows
    }
}
