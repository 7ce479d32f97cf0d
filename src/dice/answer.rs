//! The answer to a problem: a solution, or else the nearest miss.

use super::Equation;
use super::targets::locate;

/// The answer to one problem: a set and a target.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    Solved(Equation),
    /// `nearest` is the closest reachable integer, if there is any.
    Missed {
        nearest: Option<i64>,
    },
}

impl Answer {
    /// The solution, or else the nearest miss.
    pub fn solution_and_nearest(&self) -> (Option<&Equation>, Option<i64>) {
        match self {
            Self::Solved(equation) => (Some(equation), None),
            Self::Missed { nearest } => (None, *nearest),
        }
    }
}

/// The minimum and maximum value seen in the gap below each target. The last entry is for values
/// above all targets.
pub struct NearMisses(Vec<Option<[i64; 2]>>);

impl NearMisses {
    pub fn new(targets: &[i64]) -> Self {
        Self(vec![None; targets.len() + 1])
    }

    /// The index of `value` among the targets. Any other value is recorded as a miss.
    #[inline]
    pub fn locate(&mut self, targets: &[i64], value: i64) -> Option<usize> {
        let record_miss = |gap: usize| {
            let [lowest, highest] = self.0[gap].unwrap_or([value; 2]);
            self.0[gap] = Some([lowest.min(value), highest.max(value)]);
        };
        locate(targets, value).map_err(record_miss).ok()
    }

    /// Each target's solution, or else its nearest miss.
    pub fn into_answers(self, targets: &[i64], solutions: Vec<Option<Equation>>) -> Vec<Answer> {
        let answer = |result| match result {
            Ok(equation) => Answer::Solved(equation),
            Err(nearest) => Answer::Missed { nearest },
        };
        self.resolve(targets, solutions).map(answer).collect()
    }

    /// Each target's solution, or else the closest value among the misses and the solved targets.
    pub fn resolve<T>(
        self,
        targets: &[i64],
        solutions: Vec<Option<T>>,
    ) -> impl Iterator<Item = Result<T, Option<i64>>> {
        let solved = targets.iter().zip(&solutions).filter(|(_, solution)| solution.is_some());
        let mut values: Vec<i64> = self
            .0
            .into_iter()
            .flatten()
            .flatten()
            .chain(solved.map(|(&target, _)| target))
            .collect();
        values.sort();
        let nearest = move |target: i64| {
            let above = values.partition_point(|&value| value < target);
            let neighbours = &values[above.saturating_sub(1)..values.len().min(above + 1)];
            neighbours.iter().copied().min_by_key(|value| value.abs_diff(target))
        };
        targets
            .iter()
            .zip(solutions)
            .map(move |(&target, solution)| solution.ok_or_else(|| nearest(target)))
    }
}
