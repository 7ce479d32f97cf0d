//! Decides who gets a row in `gradebook.csv`. Points are in ten-thousandths.

use crate::classroom::parse_points;
use crate::spreadsheet::is_blank;
use crate::spreadsheet::number::ambiguous_separator;

/// A person's cell in the assignment's column of the class list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExistingGrade {
    Empty,
    Number(u128),
    /// Such as `A-`, `95 %` or `EX`.
    Other,
}

impl ExistingGrade {
    pub fn parse(cell: &str) -> Self {
        match parse_points(cell) {
            _ if is_blank(cell) => Self::Empty,
            // `1,000` may be one point or a thousand.
            Ok(points) if ambiguous_separator(cell).is_none() => Self::Number(points.into()),
            _ => Self::Other,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grade {
    Points(u128),
    Excused,
}

/// The result of marking one person's sheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Outcome {
    pub grade: Grade,
    /// Whether they handed something in, or have an override.
    pub has_work: bool,
    /// Whether an answer that earns nothing may be right, and no override has settled it.
    pub is_doubtful: bool,
    /// Whether an override gives points, rather than only an answer.
    pub has_awarded_points: bool,
}

/// The rules for the whole class.
#[derive(Debug, Clone, Copy)]
pub struct Policy {
    pub is_canvas: bool,
    /// Whether `points` gives `missing`.
    pub includes_missing: bool,
    /// Whether `points` gives `unreadable`.
    pub includes_doubtful: bool,
}

/// Why a person has no row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    Excused,
    OtherGrade,
    Doubtful,
    NoWork,
    HigherGrade,
}

/// The grade to upload for a person, or why there is none.
pub fn entry(existing: ExistingGrade, outcome: Outcome, policy: Policy) -> Result<Grade, Omission> {
    let is_protected = !outcome.has_awarded_points;
    match (outcome.grade, existing) {
        (Grade::Excused, _) if policy.is_canvas => Ok(Grade::Excused),
        (Grade::Excused, _) => Err(Omission::Excused),
        (_, ExistingGrade::Other) if is_protected => Err(Omission::OtherGrade),
        _ if outcome.is_doubtful && !policy.includes_doubtful => Err(Omission::Doubtful),
        _ if !outcome.has_work && !policy.includes_missing => Err(Omission::NoWork),
        (Grade::Points(new), ExistingGrade::Number(old)) if is_protected && old > new => {
            Err(Omission::HigherGrade)
        }
        (grade, _) => Ok(grade),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn every_combination() -> Vec<(ExistingGrade, Outcome, Policy)> {
        let numbers = [0, 49_999, 50_000, 50_001].map(ExistingGrade::Number);
        let mut all = Vec::new();
        for existing in [ExistingGrade::Empty, ExistingGrade::Other].into_iter().chain(numbers) {
            for grade in [Grade::Excused, Grade::Points(0), Grade::Points(50_000)] {
                for bits in 0..64 {
                    let bit = |index: u32| bits >> index & 1 == 1;
                    let outcome = Outcome {
                        grade,
                        has_work: bit(0),
                        is_doubtful: bit(1),
                        has_awarded_points: bit(2),
                    };
                    let policy = Policy {
                        is_canvas: bit(3),
                        includes_missing: bit(4),
                        includes_doubtful: bit(5),
                    };
                    all.push((existing, outcome, policy));
                }
            }
        }
        all
    }

    #[test]
    fn a_person_has_a_row_unless_a_rule_forbids_it_and_that_rule_is_the_reason() {
        let mut rows = 0;
        for case @ (existing, outcome, policy) in every_combination() {
            let rules = match outcome.grade {
                Grade::Excused => vec![(Omission::Excused, !policy.is_canvas)],
                Grade::Points(new) => {
                    let is_higher = matches!(existing, ExistingGrade::Number(old) if old > new);
                    let may_replace = outcome.has_awarded_points;
                    vec![
                        (Omission::HigherGrade, is_higher && !may_replace),
                        (Omission::OtherGrade, existing == ExistingGrade::Other && !may_replace),
                        (Omission::NoWork, !(outcome.has_work || policy.includes_missing)),
                        (Omission::Doubtful, outcome.is_doubtful && !policy.includes_doubtful),
                    ]
                }
            };
            let first_broken = rules.iter().filter(|rule| rule.1).map(|rule| rule.0).min();
            let expected = first_broken.map_or(Ok(outcome.grade), Err);
            assert_eq!(entry(existing, outcome, policy), expected, "{case:?}");
            rows += usize::from(expected.is_ok());
        }
        // 6 × 32 excused. Of the 12 pairs of a cell and points, all pass with an override and 6
        // without, on either kind of list, in 3 × 3 of the 16 states of work and doubt.
        assert_eq!(rows, 6 * 32 + (12 + 6) * 2 * 9);
    }

    #[test]
    fn only_a_plain_number_can_be_compared() {
        for cell in ["", "-"] {
            assert_eq!(ExistingGrade::parse(cell), ExistingGrade::Empty);
        }
        for cell in ["7.5", "7,50", "07.50"] {
            assert_eq!(ExistingGrade::parse(cell), ExistingGrade::Number(75_000), "{cell}");
        }
        for cell in ["A-", "complete", "95 %", "90%", "EX", "7/10", "1,000", "Needs Grading"] {
            assert_eq!(ExistingGrade::parse(cell), ExistingGrade::Other, "{cell}");
        }
    }
}
