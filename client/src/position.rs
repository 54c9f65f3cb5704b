//! The flags that set up a position.

use inarow_protocol::{Game, Rules};
use inarow_records::Rows;

use crate::drawing::RowsFlag;
use crate::failure::bad_input;

#[derive(clap::Args)]
pub(crate) struct PositionFlags {
    /// tictactoe, connect4, gomoku, standard, renju, caro, or WIDTH,HEIGHT,RUN
    #[arg(long, default_value_t)]
    pub(crate) rules: Rules,
    /// The moves already played, like 'b2 a1' [default: none]
    #[arg(long)]
    moves: Option<String>,
    #[command(flatten)]
    pub(crate) rows: RowsFlag,
}

impl PositionFlags {
    pub(crate) fn rows(&self) -> Rows {
        Rows::chosen_or_usual(self.rows.chosen(), self.rules)
    }

    pub(crate) fn game(&self) -> anyhow::Result<Game> {
        let moves = self.rules.parse_moves(self.moves.as_deref().unwrap_or_default());
        Game::from_moves(self.rules, &moves.map_err(bad_input)?).map_err(bad_input)
    }
}
