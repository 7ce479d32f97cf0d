//! `dice roll`.

use std::hash::{BuildHasher, RandomState};

use clap::Args;
use serde_json::json;

use super::input::{SupplyFlags, format_dice};
use crate::cli::Exit;
use crate::console::{eprint, print};
use crate::dice;
use crate::error::Result;
use crate::text::parse::parse_integer;

#[derive(Args)]
pub struct Roll {
    /// How many dice
    #[arg(value_parser = parse_integer)]
    count: i64,
    /// Any 64-bit number; the same seed gives the same dice [default: a new one, which is printed]
    #[arg(long, value_name = "S", value_parser = parse_integer)]
    seed: Option<i64>,
    /// Sides on each die [default: 6]
    #[arg(long, value_name = "N", value_parser = parse_integer, conflicts_with_all = ["rules", "faces", "pool"])]
    sides: Option<i64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    supply: SupplyFlags,
}

impl Roll {
    pub(super) fn run(self) -> Result<Exit> {
        // Short enough to copy by hand, and for any JSON reader to hold exactly.
        let seed =
            self.seed.unwrap_or_else(|| (RandomState::new().hash_one(()) % 1_000_000_000) as i64);
        let dice = match self.sides {
            Some(sides) => dice::roll(self.count, sides, seed)?,
            None => dice::draw(self.count, &self.supply.read()?.game.supply, seed)?,
        };
        if self.json {
            print(json!({ "dice_count": dice.len(), "dice": dice, "seed": seed }))?;
        } else {
            print(format_dice(&dice))?;
            if self.seed.is_none() {
                eprint(format!("seed {seed}"));
            }
        }
        Ok(Exit::Success)
    }
}
