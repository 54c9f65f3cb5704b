//! A file of positions, one to a line.

use std::path::Path;

use inarow_study::Study;
use indicatif::ProgressBar;

use super::Flags;
use crate::failure::{bad_input, warn};

/// After so many bad lines with no good one, the file is taken to be of another kind.
const MOST_BAD_LINES_FIRST: usize = 10;

/// A bad line is reported and passed over, so that it does not cost the rest of a long run.
pub(super) fn for_each_position(
    path: &Path,
    flags: &Flags,
    spinner: &ProgressBar,
    mut show: impl FnMut(&Study, &str) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let (name, mut good, mut bad) = (path.display(), 0, 0);
    for line in inarow_records::lines(path)? {
        let line = line?;
        let game = inarow_records::parse_position(
            &line.text,
            flags.study.reading().rules.unwrap_or_default(),
        );
        match game.map_err(bad_input).and_then(|game| flags.admit(game.rules()).map(|()| game)) {
            Ok(game) => {
                show(
                    &Study::at_end_of(&game, flags.study.reading().rows),
                    &format!("line {}", line.number),
                )?;
                good += 1;
            }
            Err(cause) => {
                spinner.suspend(|| warn(format!("{name}, line {}: {cause}", line.number)));
                bad += 1;
            }
        }
        if good == 0 && bad == MOST_BAD_LINES_FIRST {
            return Err(bad_input(format!("{name} does not start like a file of positions")));
        }
    }
    match (good, bad) {
        (0, 0) => Err(bad_input(format!("{name} holds no positions"))),
        (_, 0) => Ok(()),
        _ => {
            Err(bad_input(format!("{bad} of the {} lines in {name} could not be read", good + bad)))
        }
    }
}
