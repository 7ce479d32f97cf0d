//! What is particular to each kind of puzzle: its cells in `deal.csv` and `marks.csv`, and how an
//! answer to it is marked.

use crate::dice::{Bracketed, Face, Order, Rules, check, parse_dice};
use crate::experiment::population::Pick;
use crate::experiment::{
    DiceExperiment, JewelsExperiment, Problem, ProblemsExperiment, Selectable,
};
use crate::jewels::Pendant;
use crate::results::CellType;
use crate::spreadsheet::number::normalize_integer;
use crate::text::parse::parse_integer;
use crate::verdict::{Assessment, Verdict};

pub trait PuzzleKind: Selectable {
    /// The columns that hold an instance.
    const COLUMNS: &'static [(&'static str, CellType)];

    /// The verdict on an optimal answer.
    const BEST: Verdict = Verdict::Valid;

    /// Formats an instance, with a cell for each of [`Self::COLUMNS`].
    fn cells(&self, instance: &Self::Instance) -> Vec<String>;
    fn read(&self, cells: &[&str]) -> Result<Self::Instance, String>;
    fn mark(&self, instance: &Self::Instance, answer: &str) -> Assessment;

    /// Gives the verdict alone, for any number of answers to one instance, where that is quicker.
    fn checker(&self, instance: &Self::Instance) -> impl Fn(&str) -> Verdict {
        |answer| self.mark(instance, answer).verdict
    }
}

/// The instances being marked, addressed by index, so that marking knows no kind of puzzle.
pub trait Puzzles: Sync {
    /// The columns that hold an instance.
    fn columns(&self) -> &'static [(&'static str, CellType)];
    /// The verdict on an optimal answer.
    fn best(&self) -> Verdict;
    fn cells(&self, index: usize) -> Vec<String>;
    /// Whether `cells` parse to this instance.
    fn matches_cells(&self, index: usize, cells: &[&str]) -> bool;
    fn mark(&self, index: usize, answer: &str) -> Assessment;
    fn checker(&self, index: usize) -> Box<dyn Fn(&str) -> Verdict + '_>;
}

pub struct PickedPuzzles<'a, K: PuzzleKind> {
    pub kind: &'a K,
    pub picks: &'a [Pick<K::Instance>],
}

impl<K: PuzzleKind> Puzzles for PickedPuzzles<'_, K> {
    fn columns(&self) -> &'static [(&'static str, CellType)] {
        K::COLUMNS
    }

    fn best(&self) -> Verdict {
        K::BEST
    }

    fn cells(&self, index: usize) -> Vec<String> {
        self.kind.cells(&self.picks[index].instance)
    }

    fn matches_cells(&self, index: usize, cells: &[&str]) -> bool {
        self.kind.read(cells).is_ok_and(|instance| instance == self.picks[index].instance)
    }

    fn mark(&self, index: usize, answer: &str) -> Assessment {
        self.kind.mark(&self.picks[index].instance, answer)
    }

    fn checker(&self, index: usize) -> Box<dyn Fn(&str) -> Verdict + '_> {
        Box::new(self.kind.checker(&self.picks[index].instance))
    }
}

fn read_dice(rules: &Rules, cell: &str) -> Result<Vec<i64>, String> {
    let mut dice = parse_dice(cell).map_err(|error| error.to_string())?;
    if rules.order == Order::Any {
        dice.sort_unstable();
    }
    Ok(dice)
}

impl PuzzleKind for DiceExperiment {
    const COLUMNS: &'static [(&'static str, CellType)] = &[("dice", CellType::Text)];

    fn cells(&self, set: &Vec<Face>) -> Vec<String> {
        vec![Bracketed(&self.plan.game.supply.dice(set)).to_string()]
    }

    fn read(&self, cells: &[&str]) -> Result<Vec<Face>, String> {
        let supply = &self.plan.game.supply;
        let dice = read_dice(&self.plan.game.rules, cells[0])?;
        match supply.first_unavailable(&dice) {
            Some(die) => Err(format!("these rules cannot give this {die}")),
            None => Ok(dice.into_iter().filter_map(|die| supply.face_of(die)).collect()),
        }
    }

    fn mark(&self, _: &Vec<Face>, _: &str) -> Assessment {
        Assessment::new(Verdict::Unreadable, "a set of dice without a target has no answer")
    }
}

impl PuzzleKind for ProblemsExperiment {
    const COLUMNS: &'static [(&'static str, CellType)] =
        &[("dice", CellType::Text), ("target", CellType::Integer)];

    fn cells(&self, problem: &Problem) -> Vec<String> {
        vec![Bracketed(&problem.dice).to_string(), problem.target.to_string()]
    }

    fn read(&self, cells: &[&str]) -> Result<Problem, String> {
        let target = parse_integer(&normalize_integer(cells[1]))
            .map_err(|cause| format!("the target {cause}"))?;
        Ok(Problem { dice: read_dice(&self.plan.game.rules, cells[0])?, target })
    }

    fn mark(&self, problem: &Problem, answer: &str) -> Assessment {
        check(&self.plan.game.rules, &problem.dice, problem.target, answer)
            .unwrap_or_else(|error| Assessment::new(Verdict::Unreadable, error.to_string()))
    }
}

impl PuzzleKind for JewelsExperiment {
    const COLUMNS: &'static [(&'static str, CellType)] = &[("start", CellType::Text)];
    const BEST: Verdict = Verdict::Shortest;

    fn cells(&self, pendant: &Pendant) -> Vec<String> {
        vec![self.plan.puzzle.letters(pendant)]
    }

    fn read(&self, cells: &[&str]) -> Result<Pendant, String> {
        self.plan.puzzle.parse(cells[0]).map_err(|error| error.to_string())
    }

    fn mark(&self, pendant: &Pendant, answer: &str) -> Assessment {
        let shortest = self.solver.start(pendant.clone()).shortest;
        self.plan.puzzle.mark(pendant, answer, shortest, self.plan.first_cell)
    }

    fn checker(&self, pendant: &Pendant) -> impl Fn(&str) -> Verdict {
        let shortest = self.solver.start(pendant.clone()).shortest;
        move |answer| self.plan.puzzle.verdict(pendant, answer, shortest, self.plan.first_cell)
    }
}
