//! Guides a player through swap2, one step at a time.

use inarow_protocol::v2::{Choose, Chosen};
use inarow_protocol::{Side, Swap2Choice, Swap2Step};

use super::table::Table;
use super::{Fault, Input, Session};
use crate::drawing::{BOLD, stone};

impl Session {
    pub(super) fn choose(&mut self, choice: Swap2Choice) {
        let step = self.table().filter(|table| table.awaits_our_choice()).and_then(|it| it.swap2);
        match step.map(|step| step.after_choice(choice)) {
            Some(Some(_)) => {
                self.table_mut().into_iter().for_each(|table| table.is_found_again = false);
                self.request(Choose::new(choice));
            }
            Some(None) => self.print("Stones are added only once. Type x or o to take that side."),
            None => self.print("There is no side to choose just now."),
        }
    }

    pub(super) fn on_chosen(&mut self, chosen: Chosen) -> Result<(), Fault> {
        let now = self.now;
        let Some(table) = self.table_of(chosen.game)? else { return Ok(()) };
        let chooser = table.actor().unwrap_or(Side::O);
        let (is_ours, (choice, next)) = (table.you == Some(chooser), (chosen.choice, chosen.turn));
        let mut text = match choice {
            Swap2Choice::X => format!("{} {}.", table.does(chooser, "take"), stone(Side::X)),
            Swap2Choice::O => format!("{} {}.", table.does(chooser, "take"), stone(Side::O)),
            _ => {
                format!("{} two stones, and then the choice goes back.", table.does(chooser, "add"))
            }
        };
        if chosen.swapped {
            std::mem::swap(&mut table.away.x, &mut table.away.o);
        }
        table.apply(chosen, now)?;
        if table.swap2.is_none() {
            let you = table.you.filter(|_| !is_ours);
            text.extend(you.map(|you| format!(" {BOLD}You are{BOLD:#} {}.", stone(you))));
            text += &format!(" {} next.", table.does(next, "move"));
        }
        let is_undrawn = self.draw_at.is_some() || self.input == Input::Pipe;
        if is_undrawn && self.bot_table().is_some() && !is_ours {
            self.draw();
        }
        self.print(text);
        self.guide();
        Ok(())
    }

    /// Says what is asked of us, if anything is.
    pub(super) fn guide(&mut self) {
        let Some(table) = self.table().filter(|it| it.you.is_some() && it.actor() == it.you) else {
            return;
        };
        let (other, stones) = (table.opponent(), table.game.moves().len());
        let even = "so leave neither side ahead";
        let sides = format!(
            "Which side would you rather have here?\n  \
             {BOLD}x{BOLD:#}    take X, which has a stone more; {other} moves next\n  \
             {BOLD}o{BOLD:#}    take O, and move next"
        );
        self.print(match table.swap2 {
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
}

/// The prompt's words, until the sides are settled.
pub(super) fn prompt(table: &Table) -> Option<String> {
    let step = table.swap2?;
    let (is_ours, name) = (table.you == Some(step.actor()), &table.names[step.actor()]);
    let stones = table.game.moves().len();
    let which = match step {
        Swap2Step::Open => format!("stone {} of 3", stones + 1),
        Swap2Step::Add => format!("stone {} of 5", stones + 1),
        _ if !is_ours => return Some(format!("{name} is picking a side")),
        Swap2Step::Choose => return Some(format!("{BOLD}Pick a side{BOLD:#}: x, o or add")),
        _ => return Some(format!("{BOLD}Pick a side{BOLD:#}: x or o")),
    };
    let colour = stone(Side::after(stones));
    Some(match is_ours {
        true => format!("{BOLD}Place {which}{BOLD:#} ({colour})"),
        false => format!("{name} places {which}"),
    })
}
