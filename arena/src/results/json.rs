//! The summary as one JSON object. `json!` writes a number that is not finite as `null`.

use serde_json::{Value, json};

use super::Summary;
use super::sample::{Estimate, Sample};
use crate::LeftOut;

impl Summary {
    /// The summary for programs.
    pub fn json(&self) -> Value {
        let Self { tally, sprt, ratings, joined, left_out } = self;
        // To a hundredth of a point, so that the order of the games leaves no trace.
        let rounded = |elo: f64| (elo * 100.0).round() / 100.0 + 0.0;
        let (order, overall) = (tally.order(), tally.overall());
        let name = |index: usize| &tally.players[index].name;
        let players = order.iter().map(|&index| {
        let (totals, estimate) = (&tally.players[index], overall[index].estimate());
        let [losses, draws, wins] = totals.results();
        json!({
            "name": totals.name, "wins": wins, "draws": draws, "losses": losses,
            "forfeits": totals.forfeit_count(), "forfeit_reasons": totals.forfeits,
            "as_x": results(totals.by_side.x), "as_o": results(totals.by_side.o),
            "elo": estimate.elo, "elo_error": estimate.margin(),
            "rating": rounded(ratings[index].elo), "rating_error": ratings[index].margin.map(rounded),
        })
    });
        let duel = tally.head_to_head().filter(|sample| sample.count() > 0);
        let estimate = duel.map(Sample::estimate);
        let mut summary = json!({
            "games": tally.games,
            "elo": estimate.map(|estimate| estimate.elo),
            "elo_error": estimate.map(Estimate::margin),
            "los": estimate.map(|estimate| estimate.los),
            "players": players.collect::<Value>(),
            "duplicates": tally.duplicates,
            "repeated_pairs": tally.repeated_pairs,
            "adjudicated": tally.adjudicated,
            "seeds": tally.seeds,
        });
        if !left_out.is_empty() {
            let row = |LeftOut { name, path, problem }: &LeftOut| json!({"name": name, "path": path.to_string_lossy(), "problem": problem});
            summary["left_out"] = left_out.iter().map(row).collect();
        }
        if let Some(joined) = joined {
            summary["joined"] = json!(joined);
        }
        if let Some(sample) = duel {
            summary["pairs"] = json!(sample.pairs);
        }
        if let Some((sprt, sample)) = sprt.zip(duel) {
            let ([elo0, elo1], [lower, upper], llr) = (sprt.elo, sprt.bounds(), sprt.llr(sample));
            summary["sprt"] = json!({
                "elo0": elo0, "elo1": elo1, "alpha": sprt.alpha, "beta": sprt.beta,
                "llr": llr, "lower": lower, "upper": upper, "verdict": tally.decision_at(sprt, llr),
            });
        }
        if (3..=super::tables::MAX_CROSSED).contains(&order.len()) {
            let row = |&player: &usize| -> Value {
                order.iter().map(|&other| results(tally.duel(player, other).games)).collect()
            };
            summary["cross"] = order.iter().map(row).collect();
        }
        let times = order.iter().filter_map(|&index| {
        let time = tally.players[index].time;
        Some(
            json!({"name": name(index), "mean_ms": time.mean_ms()?, "longest_ms": time.longest_ms}),
        )
    });
        summary["times"] = times.collect();
        summary
    }
}

fn results([losses, draws, wins]: [u64; 3]) -> Value {
    json!({"wins": wins, "draws": draws, "losses": losses})
}
