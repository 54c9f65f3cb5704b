//! The words that guide a player through swap2, one step at a time.

use inarow_protocol::v2::Chosen;
use inarow_protocol::{Side, Swap2Choice, Swap2Step};

use super::Table;
use crate::drawing::{BOLD, stone};
use crate::terminal::session::fault::Fault;
use crate::terminal::session::output::Output;

impl Table {
    pub(super) fn on_chosen(&mut self, chosen: &Chosen, out: &mut Output) -> Result<(), Fault> {
        self.check_is_about(chosen.game)?;
        let chooser = self.actor().unwrap_or(Side::O);
        let (is_ours, (choice, next)) = (self.you == Some(chooser), (chosen.choice, chosen.turn));
        let mut text = match choice {
            Swap2Choice::X => format!("{} {}.", self.does(chooser, "take"), stone(Side::X)),
            Swap2Choice::O => format!("{} {}.", self.does(chooser, "take"), stone(Side::O)),
            _ => {
                format!("{} two stones, and then the choice goes back.", self.does(chooser, "add"))
            }
        };
        if chosen.swapped {
            std::mem::swap(&mut self.away.x, &mut self.away.o);
        }
        self.apply(chosen.clone(), out.now)?;
        if self.swap2.is_none() {
            let you = self.you.filter(|_| !is_ours);
            text.extend(you.map(|you| format!(" {BOLD}You are{BOLD:#} {}.", stone(you))));
            text += &format!(" {} next.", self.does(next, "move"));
        }
        let is_undrawn = out.draw_at.is_some() || out.is_piped();
        if is_undrawn && self.is_against_the_bot() && !is_ours {
            out.draw();
        }
        out.print(text);
        self.guide(out);
        Ok(())
    }

    /// Says what is asked of us, if anything is.
    pub(in crate::terminal::session) fn guide(&self, out: &mut Output) {
        if self.you.is_none() || self.actor() != self.you {
            return;
        }
        let (other, stones) = (self.opponent(), self.game.moves().len());
        let even = "so leave neither side ahead";
        let sides = format!(
            "Which side would you rather have here?\n  \
             {BOLD}x{BOLD:#}    take X, which has a stone more; {other} moves next\n  \
             {BOLD}o{BOLD:#}    take O, and move next"
        );
        out.print(match self.swap2 {
            Some(Swap2Step::Open) if stones == 0 => {
                format!("Place three stones: X, O, X. {other} then picks a side, {even}.")
            }
            Some(Swap2Step::Add) if stones == 3 => {
                format!("Place an O and an X. {other} then picks a side, {even}.")
            }
            Some(Swap2Step::Choose) => format!(
                "{sides}\n  {BOLD}add{BOLD:#}  place two more stones, and let {other} pick instead"
            ),
            Some(Swap2Step::ChooseAgain) => sides,
            _ => return,
        });
    }

    /// The prompt's words, until the sides are settled.
    pub(super) fn swap2_prompt(&self) -> Option<String> {
        let step = self.swap2?;
        let (is_ours, name) = (self.you == self.actor(), &self.names[self.actor()?]);
        let stones = self.game.moves().len();
        let which = match step {
            Swap2Step::Open => format!("stone {} of 3", stones + 1),
            Swap2Step::Add => format!("stone {} of 5", stones + 1),
            _ if !is_ours => return Some(format!("{name} is picking a side")),
            Swap2Step::Choose => return Some(format!("{BOLD}Pick a side{BOLD:#}: x, o or add")),
            _ => return Some(format!("{BOLD}Pick a side{BOLD:#}: x or o")),
        };
        let colour = stone(Side::after(stones));
        Some(if is_ours {
            format!("{BOLD}Place {which}{BOLD:#} ({colour})")
        } else {
            format!("{name} places {which}")
        })
    }
}
