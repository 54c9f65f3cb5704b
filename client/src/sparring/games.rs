//! `inarow games`: the history as a list, with the score against each level and the progress.

use std::collections::BTreeMap;
use std::io::Write;

use inarow_protocol::text::printable;
use inarow_protocol::{Level, Reason, Rules, Side};
use inarow_records::SavedGame;

use super::history::{self, Fate, Tally};
use super::progress::{self, when};
use crate::drawing::columns;

const LATEST: usize = 20;

#[derive(clap::Args)]
pub(crate) struct GamesFlags {
    /// Only games under these rules
    #[arg(long)]
    rules: Option<Rules>,
    /// List every game, not only the last 20
    #[arg(long)]
    all: bool,
    /// Print every game's record, one a line
    #[arg(long)]
    json: bool,
}

impl GamesFlags {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let mut games = history::all()?;
        games.retain(|played| self.rules.is_none_or(|rules| rules == played.record.rules));
        let mut out = anstream::stdout().lock();
        if self.json {
            for played in &games {
                writeln!(out, "{}", serde_json::to_string(played)?)?;
            }
            return Ok(());
        }
        if games.is_empty() {
            return Ok(writeln!(out, "No finished games yet. `inarow play` starts one.")?);
        }
        let hidden = if self.all { 0 } else { games.len().saturating_sub(LATEST) };
        if hidden > 0 {
            writeln!(out, "The last {LATEST} of {} games; --all lists them all.", games.len())?;
        }
        let rows: Vec<_> = games[hidden..].iter().map(row).collect();
        let header = ["Game", "When", "Rules", "As", "Against", "Moves", "Result"];
        writeln!(out, "{}", columns(header, &rows))?;
        if games.iter().any(|played| played.you.is_some()) {
            writeln!(out, "{}", scores(&games))?;
        }
        write!(out, "{}", progress::levels(&games))?;
        write!(out, "{}", progress::habits(&games))?;
        Ok(writeln!(
            out,
            "`inarow review N` walks through game N, and `inarow puzzle` poses your mistakes."
        )?)
    }
}

fn row(played: &SavedGame) -> [String; 7] {
    let record = &played.record;
    let against = match (played.level, played.you) {
        (Some(level), _) => format!("level {level}"),
        (None, Some(Side::X)) => record.o.clone(),
        (None, Some(Side::O)) => record.x.clone(),
        (None, None) => format!("{} - {}", record.x, record.o),
    };
    let mut result = match (history::fate(played), record.result.winner()) {
        (Some(Fate::Won), _) => "won".into(),
        (Some(Fate::Lost), _) => "lost".into(),
        (_, Some(winner)) => format!("{winner} won"),
        (_, None) => "draw".into(),
    };
    if !matches!(record.reason, Reason::Line | Reason::Full) {
        result += &format!(" ({})", record.reason);
    }
    if played.helped {
        result += ", with help";
    }
    [
        record.game.to_string(),
        when(played),
        record.rules.name(),
        played.you.map(|side| side.to_string()).unwrap_or_default(),
        printable(&against).chars().take(50).collect(),
        record.moves.len().to_string(),
        result,
    ]
}

fn scores(games: &[SavedGame]) -> String {
    let mut tallies: BTreeMap<(Rules, Option<Level>), (Tally, u64)> = BTreeMap::new();
    for played in games {
        let Some(fate) = history::fate(played) else { continue };
        let (tally, helped_wins) = tallies.entry((played.record.rules, played.level)).or_default();
        tally.add(fate);
        *helped_wins += u64::from(fate == Fate::Won && played.helped);
    }
    let row = |((rules, level), (tally, helped_wins)): ((Rules, Option<Level>), (Tally, u64))| {
        [
            rules.name(),
            level.map_or("people".into(), |level| format!("level {level}")),
            match helped_wins {
                0 => tally.won.to_string(),
                _ => format!("{} ({helped_wins} with help)", tally.won),
            },
            tally.drawn.to_string(),
            tally.lost.to_string(),
            tally.score(),
        ]
    };
    let rows: Vec<_> = tallies.into_iter().map(row).collect();
    columns(["Rules", "Against", "Won", "Drawn", "Lost", "Score"], &rows)
}
