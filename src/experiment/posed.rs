//! How each kind's instances are written in `deal.csv` and `marks.csv`, and read back.

use super::assignment::Posed;
use crate::config::{DicePlan, JewelsPlan, Problem, ProblemsPlan};
use crate::dice::{Bracketed, Face, Order, Rules, parse_dice};
use crate::jewels::Pendant;
use crate::sheet::number::plain_whole;
use crate::store::CellType;
use crate::text::typed::whole_number;

fn read_dice(rules: &Rules, cell: &str) -> Result<Vec<i64>, String> {
    let mut dice = parse_dice(cell).map_err(|error| error.to_string())?;
    if rules.order == Order::Any {
        dice.sort_unstable();
    }
    Ok(dice)
}

impl Posed for DicePlan {
    type Instance = Vec<Face>;
    const COLUMNS: &'static [(&'static str, CellType)] = &[("dice", CellType::Text)];

    fn cells(&self, set: &Vec<Face>) -> Vec<String> {
        vec![Bracketed(&self.game.supply.dice(set)).to_string()]
    }

    fn read(&self, cells: &[&str]) -> Result<Vec<Face>, String> {
        let supply = &self.game.supply;
        let dice = read_dice(&self.game.rules, cells[0])?;
        match supply.lacks(&dice) {
            Some(die) => Err(format!("these rules cannot give this {die}")),
            None => Ok(dice.into_iter().filter_map(|die| supply.face_of(die)).collect()),
        }
    }
}

impl Posed for ProblemsPlan {
    type Instance = Problem;
    const COLUMNS: &'static [(&'static str, CellType)] =
        &[("dice", CellType::Text), ("target", CellType::Whole)];

    fn cells(&self, problem: &Problem) -> Vec<String> {
        vec![Bracketed(&problem.dice).to_string(), problem.target.to_string()]
    }

    fn read(&self, cells: &[&str]) -> Result<Problem, String> {
        let target =
            whole_number(&plain_whole(cells[1])).map_err(|cause| format!("the target {cause}"))?;
        Ok(Problem { dice: read_dice(&self.game.rules, cells[0])?, target })
    }
}

impl Posed for JewelsPlan {
    type Instance = Pendant;
    const COLUMNS: &'static [(&'static str, CellType)] = &[("start", CellType::Text)];

    fn cells(&self, pendant: &Pendant) -> Vec<String> {
        vec![self.puzzle.letters(pendant)]
    }

    fn read(&self, cells: &[&str]) -> Result<Pendant, String> {
        self.puzzle.parse(cells[0]).map_err(|error| error.to_string())
    }
}
