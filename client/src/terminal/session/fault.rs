//! Why a session cannot go on.

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(in crate::terminal) enum Fault {
    #[error("sent something impossible: {0}")]
    Impossible(String),
    #[error("refused: {0}")]
    Refused(String),
    #[error("holds a game that you left unfinished; --resume goes on with it")]
    HoldsAGame,
}

impl Fault {
    pub(super) fn impossible(what: impl ToString) -> Self {
        Self::Impossible(what.to_string())
    }
}
