//! What is particular to each kind of puzzle: its cells in `deal.csv` and `marks.csv`, and how an
//! answer to it is marked.

use super::marks::answer_text::unwrapped;
use super::{Classroom, InstanceColumns};
use crate::config::{DicePlan, JewelsPlan, Problem, ProblemsPlan};
use crate::dice::{Bracketed, Face, Order, Rules, check, parse_dice};
use crate::jewels::{Pendant, Shortest, Solver};
use crate::sheet::number::plain_whole;
use crate::store::{CellType, Rows};
use crate::text::typed::whole_number;
use crate::verdict::{Mark, Verdict};

impl Classroom<Problem> {
    /// Fills the classroom's tables, and returns those before them.
    pub fn mark<'t>(&self, plan: &ProblemsPlan, tables: &'t mut [Rows]) -> &'t mut [Rows] {
        let mark = |problem: &Problem, answer: &str| {
            check(&plan.game.rules, &problem.dice, problem.target, answer)
                .unwrap_or_else(|error| Mark::new(Verdict::Unreadable, error.to_string()))
        };
        self.write_tables(plan, mark, tables)
    }
}

impl Classroom<Pendant> {
    /// Fills the classroom's tables, and returns those before them.
    pub fn mark<'t>(
        &self,
        plan: &JewelsPlan,
        solver: &Solver,
        tables: &'t mut [Rows],
    ) -> &'t mut [Rows] {
        let mark = |pendant: &Pendant, answer: &str| {
            let shortest = solver.start(pendant.clone()).shortest;
            plan.puzzle.mark(pendant, answer, shortest, plan.first_cell)
        };
        self.write_tables(plan, mark, tables)
    }

    /// Whether `starts.csv` has the column `verdict`.
    pub fn adds_verdicts(&self) -> bool {
        self.assignment.inline.is_some()
    }

    /// The `verdict` cell for a row of the `from` file.
    pub fn verdict(
        &self,
        plan: &JewelsPlan,
        row: usize,
        pendant: &[u8],
        shortest: Shortest,
    ) -> Option<Verdict> {
        let answer = self.assignment.inline.as_ref()?.answer(&self.assignment.rows, row);
        Some(plan.puzzle.verdict(pendant, &unwrapped(answer), shortest, plan.first_cell))
    }
}

fn read_dice(rules: &Rules, cell: &str) -> Result<Vec<i64>, String> {
    let mut dice = parse_dice(cell).map_err(|error| error.to_string())?;
    if rules.order == Order::Any {
        dice.sort_unstable();
    }
    Ok(dice)
}

impl InstanceColumns for DicePlan {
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

impl InstanceColumns for ProblemsPlan {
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

impl InstanceColumns for JewelsPlan {
    type Instance = Pendant;
    const COLUMNS: &'static [(&'static str, CellType)] = &[("start", CellType::Text)];

    fn cells(&self, pendant: &Pendant) -> Vec<String> {
        vec![self.puzzle.letters(pendant)]
    }

    fn read(&self, cells: &[&str]) -> Result<Pendant, String> {
        self.puzzle.parse(cells[0]).map_err(|error| error.to_string())
    }
}
