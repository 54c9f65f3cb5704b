//! Starting a variant's network from freestyle's.

use inarow_protocol::{Rules, Variant};

use crate::eval::network::Network;
use crate::eval::rows::{CODES, RUN, RowMap};
use crate::eval::{Model, Networks};

impl Model {
    /// The weights that play these rules: its own, or freestyle's laid out for a variant.
    pub(crate) fn for_rules(self, rules: Rules) -> Result<Self, String> {
        let Self::Networks(networks) = self else { return Ok(self) };
        let wanted = Networks::serving(rules.variant());
        match networks.variant {
            _ if rules.run() != RUN => Err(format!("a network cannot play {rules}")),
            variant if variant == wanted => Ok(self),
            Variant::Freestyle => Ok(Self::Networks(networks.laid_out_for(wanted))),
            variant => Err(format!("weights for {variant} cannot play {rules}")),
        }
    }
}

impl Networks {
    /// Gives each of a variant's rows the weights of the freestyle line that it is like.
    fn laid_out_for(self, variant: Variant) -> Self {
        let freestyle = self.by_mover[0];
        Self::made(variant, |mover| {
            let mut network = bytemuck::zeroed_box::<Network>();
            (network.head, network.quick_hidden) = (freestyle.head, freestyle.quick_hidden);
            for (whose, side) in [mover, !mover].into_iter().enumerate() {
                for (row, likeness) in RowMap::of(variant, side).likenesses.iter().enumerate() {
                    for slant in [0, CODES] {
                        network.rows[whose][slant + row] =
                            freestyle.rows[whose][slant + usize::from(likeness.freestyle)];
                    }
                }
            }
            network
        })
    }
}
