//! The one board drawing. Its colours are escape codes, which `anstream` strips where unwanted,
//! so every mark also shows without them.

use std::collections::HashMap;
use std::fmt;

use anstyle::{AnsiColor, Style};
use inarow_engine::Value;
use inarow_protocol::{Cell, Game, Rules, Side, v2};
use inarow_records::Rows;
use unicode_width::UnicodeWidthStr;

pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const BOLD: Style = Style::new().bold();
const FORBIDDEN: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();

/// The colour of a side's stones.
pub(crate) fn side_style(side: Side) -> Style {
    match side {
        Side::X => AnsiColor::Red.on_default().bold(),
        Side::O => AnsiColor::Cyan.on_default().bold(),
    }
}

/// `X` or `O`, in its colour.
pub(crate) fn stone(side: Side) -> String {
    format!("{0}{side}{0:#}", side_style(side))
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub(crate) struct RowsFlag {
    /// up puts row 1 at the bottom [default: down in freestyle]
    #[arg(long, value_name = "up|down")]
    rows: Option<Rows>,
}

impl RowsFlag {
    pub(crate) fn chosen(self) -> Option<Rows> {
        self.rows
    }
}

/// A board with its coordinates, the last move in `( )`, a winning line in `[ ]`, and a star on
/// each cell that the side to move may not take.
pub(crate) struct Drawing<'a> {
    rules: Rules,
    stones: HashMap<Cell, Side>,
    last: Option<Cell>,
    line: &'a [Cell],
    values: &'a [(Cell, Value)],
    notes: &'a [Note],
    rows: Rows,
    forbidden: Vec<Cell>,
}

/// Up to three columns of text to show in a cell, in place of whatever is there.
pub(crate) struct Note {
    pub(crate) cell: Cell,
    pub(crate) text: String,
    pub(crate) style: Style,
}

impl<'a> Drawing<'a> {
    pub(crate) fn of(game: &'a Game) -> Self {
        Self {
            rules: game.rules(),
            stones: game.position().stones().collect(),
            last: game.moves().last().copied(),
            line: game.ending().and_then(|ending| ending.line.as_deref()).unwrap_or_default(),
            values: &[],
            notes: &[],
            rows: Rows::chosen_or_usual(None, game.rules()),
            forbidden: game.forbidden(),
        }
    }

    /// What an analysis board shows, which need not be a position that a game can reach.
    pub(crate) fn of_study(view: &'a v2::Study) -> Self {
        Self {
            rules: view.rules,
            stones: view.stones.iter().map(|stone| (stone.cell, stone.side)).collect(),
            last: view.last,
            line: view.line.as_deref().unwrap_or_default(),
            values: &[],
            notes: &[],
            rows: if view.rows_up { Rows::Up } else { Rows::Down },
            forbidden: view.forbidden.clone(),
        }
    }

    pub(crate) fn rules(&self) -> Rules {
        self.rules
    }

    /// Counts the rows this way, if one was chosen.
    pub(crate) fn with_rows(self, rows: impl Into<Option<Rows>>) -> Self {
        Self { rows: Rows::chosen_or_usual(rows.into().or(Some(self.rows)), self.rules), ..self }
    }

    /// What the labels of [`Drawing::with_values`] mean.
    pub(crate) const VALUE_KEY: &'static str = "W5 wins in 5 plies, L4 loses in 4, = draws; \
        a bare number is the estimated score in percent";

    /// Writes each move's value in its cell.
    pub(crate) fn with_values(self, values: &'a [(Cell, Value)]) -> Self {
        Self { values, ..self }
    }

    /// Writes each note in its cell.
    pub(crate) fn with_notes(self, notes: &'a [Note]) -> Self {
        Self { notes, ..self }
    }

    fn content(&self, cell: Cell) -> (String, Style) {
        if let Some(note) = self.notes.iter().find(|note| note.cell == cell) {
            return (note.text.clone(), note.style);
        }
        if let Some(&side) = self.stones.get(&cell) {
            return if self.line.contains(&cell) {
                (format!("[{side}]"), side_style(side).invert())
            } else if self.last == Some(cell) {
                (format!("({side})"), side_style(side))
            } else {
                (side.to_string(), side_style(side))
            };
        }
        if self.forbidden.contains(&cell) {
            return ("*".into(), FORBIDDEN);
        }
        match self.values.iter().find(|(valued, _)| *valued == cell) {
            Some(&(_, value)) => label(value),
            None => (".".into(), FAINT),
        }
    }
}

/// A game's board with no colour.
pub fn plain(game: &Game) -> String {
    anstream::adapter::strip_str(&Drawing::of(game).to_string()).to_string()
}

/// How a value is written in a cell.
pub(crate) fn label(value: Value) -> (String, Style) {
    match value {
        Value::Win { plies } => (format!("W{plies}"), GOOD),
        Value::Draw => ("=".into(), AnsiColor::Yellow.on_default()),
        Value::Loss { plies } => (format!("L{plies}"), AnsiColor::Magenta.on_default()),
        Value::Estimate(_) => {
            (format!("{:.0}", (value.expected_score() * 100.0).clamp(1.0, 99.0)), Style::new())
        }
    }
}

impl fmt::Display for Drawing<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = self.rules;
        let longest_label = self.values.iter().map(|&(_, value)| label(value).0.len()).max();
        let width = longest_label.unwrap_or(0).max(2) + 1;
        let cells: Vec<Cell> = rules.cells().collect();
        let mut rows: Vec<&[Cell]> = cells.chunks(rules.width().into()).collect();
        let letters: String =
            rows[0].iter().map(|cell| format!("{:^width$}", cell.letter())).collect();
        // The letters stand next to row 1.
        let letters = format!("{FAINT}    {}{FAINT:#}\n", letters.trim_end());
        match self.rows {
            Rows::Down => out.write_str(&letters)?,
            Rows::Up => rows.reverse(),
        }
        for row in rows {
            write!(out, "{FAINT}{:>3}{FAINT:#} ", row[0].row() + 1)?;
            let mut owed = 0;
            for &cell in row {
                let (text, style) = self.content(cell);
                let before = (width - text.width()) / 2;
                write!(out, "{:1$}{style}{text}{style:#}", "", owed + before)?;
                owed = width - text.width() - before;
            }
            writeln!(out)?;
        }
        if self.rows == Rows::Up {
            out.write_str(&letters)?;
        }
        if rules.has_gravity() {
            let numbers: String =
                (1..=rules.width()).map(|number| format!("{number:^width$}")).collect();
            writeln!(out, "{FAINT}    {}{FAINT:#}", numbers.trim_end())?;
        }
        if !self.forbidden.is_empty() {
            writeln!(out, "     {FORBIDDEN}*{FORBIDDEN:#} {FAINT}is forbidden to X{FAINT:#}")?;
        }
        Ok(())
    }
}

/// Rows under a faint header, in columns that stay aligned in any script.
pub(crate) fn columns<const N: usize>(header: [&str; N], rows: &[[String; N]]) -> String {
    let header = header.map(String::from);
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().chain([&header]).map(|row| row[column].width()).max().unwrap_or(0)
    });
    let line = |row: &[String; N]| {
        let padded =
            |(text, width): (&String, usize)| format!("  {text}{:1$}", "", width - text.width());
        row.iter()
            .zip(widths)
            .filter(|&(_, width)| width > 0)
            .map(padded)
            .collect::<String>()
            .trim_end()
            .to_owned()
    };
    let body: String = rows.iter().map(|row| line(row) + "\n").collect();
    format!("{FAINT}{}{FAINT:#}\n{body}", line(&header))
}

#[cfg(test)]
mod tests {
    use inarow_protocol::{Rules, parse_moves};

    use super::*;

    fn plain(board: &Drawing<'_>) -> Vec<String> {
        let text = anstream::adapter::strip_str(&board.to_string()).to_string();
        text.lines().map(String::from).collect()
    }

    fn game(moves: &str) -> Game {
        Game::from_moves(Rules::TICTACTOE, &parse_moves(moves).unwrap()).unwrap()
    }

    #[test]
    fn the_winning_line_is_marked_without_colour() {
        let drawn = plain(&Drawing::of(&game("a1 a2 b1 b2 c1")));
        assert_eq!(drawn, ["     a  b  c", "  1 [X][X][X]", "  2  O  O  .", "  3  .  .  ."]);
    }

    #[test]
    fn values_stand_in_their_cells_beside_the_last_move() {
        let cells = parse_moves("a1 c1 a3").unwrap();
        let values = [Value::Draw, Value::Loss { plies: 6 }, Value::Estimate(0)];
        let values: Vec<_> = cells.into_iter().zip(values).collect();
        let drawn = plain(&Drawing::of(&game("b2")).with_values(&values));
        assert_eq!(drawn, ["     a  b  c", "  1  =  . L6", "  2  . (X) .", "  3 50  .  ."]);
    }

    #[test]
    fn renju_is_drawn_from_the_bottom_with_its_forbidden_cells() {
        let moves = parse_moves("c4 a1 e4 g1 d3 a7 d5 g7").unwrap();
        let game = Game::from_moves("7,7,5,renju".parse().unwrap(), &moves).unwrap();
        let drawn = plain(&Drawing::of(&game));
        assert_eq!(drawn[0], "  7  O  .  .  .  .  . (O)");
        assert_eq!(drawn[3], "  4  .  .  X  *  X  .  .");
        assert_eq!(drawn[7..], ["     a  b  c  d  e  f  g", "     * is forbidden to X"]);
        assert_eq!(plain(&Drawing::of(&game).with_rows(Rows::Down))[7], drawn[0]);
    }

    #[test]
    fn discs_stand_on_the_bottom_whichever_way_rows_are_counted() {
        let rules: Rules = "4,3,3,gravity".parse().unwrap();
        let game = Game::from_moves(rules, &rules.parse_moves("22").unwrap()).unwrap();
        let drawn = plain(&Drawing::of(&game).with_rows(Rows::Down));
        assert_eq!(
            drawn[1..],
            ["  2  . (O) .  .", "  1  .  X  .  .", "     a  b  c  d", "     1  2  3  4"]
        );
    }

    #[test]
    fn columns_allow_for_wide_characters() {
        let rows = [["好棋".into(), "1".into()], ["bob".into(), "2".into()]];
        let text = anstream::adapter::strip_str(&columns(["Who", "Won"], &rows)).to_string();
        assert_eq!(text, "  Who   Won\n  好棋  1\n  bob   2\n");
    }
}
