//! The cases of `configs/test-cases.toml` catch a student's program that has any one usual mistake.

use std::collections::HashSet;

use crate::lab::*;

/// Declares the mistakes and lists them, so that none can go untried.
macro_rules! mistakes {
    ($($name:ident,)+) => {
        #[derive(Debug, Clone, Copy, PartialEq)]
        enum Mistake { $($name,)+ }

        const MISTAKES: [Mistake; 40] = [$(Mistake::$name,)+];
    };
}

mistakes! {
    // In `evaluate`.
    Precedence,
    RightToLeft,
    FlooredDivision,
    FlooredRemainder,
    UnsignedRemainder,
    RoundedDivision,
    DecimalDivision,
    SwappedSubtraction,
    UnsignedSubtraction,
    SwappedCodes,
    SixteenBits,
    // In `solve`.
    LastSolution,
    FirstGapFastest,
    TimesBeforeMinus,
    RemainderBeforeDivision,
    NoRemainder,
    OnlyExactDivision,
    NoNegativeSteps,
    NoZeroSteps,
    NoStepsAboveTarget,
    NoStepsAbove144,
    StopsAtTarget,
    SkipsFirstList,
    SkipsLastList,
    NeverTimesOne,
    SortsDice,
    AtMostFiveDice,
    OneDieNeverSolved,
    OneDieAlwaysSolved,
    OnlyPositiveTargets,
    LastTryInsteadOfNull,
    // In `difficulty`.
    TargetsFromZero,
    TargetsTo143,
    TargetsTo145,
    TargetsFromTwo,
    ShareSolved,
    WholePercent,
    FractionOfOne,
    CountsEquations,
    IgnoresSigns,
}

use Mistake::*;

/// A student's program. Its numbers are floats only so that it can divide wrongly.
struct Student(Option<Mistake>);

impl Student {
    fn makes(&self, mistake: Mistake) -> bool {
        self.0 == Some(mistake)
    }

    fn step(&self, left: f64, code: u8, right: f64) -> f64 {
        match (code, self.0) {
            (1, _) => left + right,
            (2, Some(SwappedSubtraction)) => right - left,
            (2, Some(UnsignedSubtraction)) => (left - right).abs(),
            (2, _) => left - right,
            (3, Some(SixteenBits)) => f64::from((left * right) as i64 as i16),
            (3, _) => left * right,
            (4, Some(FlooredDivision)) => (left / right).floor(),
            (4, Some(RoundedDivision)) => (left / right).round(),
            (4, Some(DecimalDivision)) => left / right,
            (4, Some(SwappedCodes)) => left % right,
            (4, _) | (5, Some(SwappedCodes)) => (left / right).trunc(),
            (_, Some(FlooredRemainder)) => left.rem_euclid(right),
            (_, Some(UnsignedRemainder)) => (left % right).abs(),
            _ => left % right,
        }
    }

    fn evaluate(&self, dice: &[f64], codes: &[u8]) -> f64 {
        let last_step = match self.0 {
            Some(RightToLeft) => 0,
            Some(Precedence) if let Some(sum) = codes.iter().rposition(|&code| code <= 2) => sum,
            _ => codes.len().saturating_sub(1),
        };
        let Some(&code) = codes.get(last_step) else { return dice[0] };
        let left = self.evaluate(&dice[..=last_step], &codes[..last_step]);
        self.step(left, code, self.evaluate(&dice[last_step + 1..], &codes[last_step + 1..]))
    }

    /// The lists of codes, in the order in which it tries them.
    fn lists(&self, gaps: usize) -> Vec<Vec<u8>> {
        let codes: &[u8] = match self.0 {
            Some(TimesBeforeMinus) => &[1, 3, 2, 4, 5],
            Some(RemainderBeforeDivision) => &[1, 2, 3, 5, 4],
            Some(NoRemainder) => &[1, 2, 3, 4],
            _ => &[1, 2, 3, 4, 5],
        };
        let mut lists = vec![Vec::new()];
        for _ in 0..gaps {
            lists = lists
                .iter()
                .flat_map(|list| codes.iter().map(|&code| [list, &[code][..]].concat()))
                .collect();
        }
        match self.0 {
            Some(LastSolution) => lists.reverse(),
            Some(FirstGapFastest) => lists.iter_mut().for_each(|list| list.reverse()),
            Some(SkipsFirstList) if gaps > 0 => drop(lists.remove(0)),
            Some(SkipsLastList) if gaps > 0 => drop(lists.pop()),
            _ => {}
        }
        lists
    }

    fn gives_up(&self, left: f64, code: u8, die: f64, target: f64) -> bool {
        match self.0 {
            Some(OnlyExactDivision) => code == 4 && left % die != 0.0,
            Some(NoNegativeSteps) => left < 0.0,
            Some(NoZeroSteps) => left == 0.0,
            Some(NoStepsAboveTarget) => left > target,
            Some(NoStepsAbove144) => left > 144.0,
            Some(NeverTimesOne) => code == 3 && die == 1.0,
            _ => false,
        }
    }

    fn solve(&self, dice: &[f64], target: f64) -> Option<Vec<u8>> {
        let mut dice = dice.to_vec();
        match (self.0, dice.len()) {
            (Some(SortsDice), _) => dice.sort_by(f64::total_cmp),
            (Some(AtMostFiveDice), 6..) | (Some(OneDieNeverSolved), 1) => return None,
            (Some(OneDieAlwaysSolved), 1) => return Some(Vec::new()),
            (Some(OnlyPositiveTargets), _) if target < 1.0 => return None,
            _ => {}
        }
        let solves = |codes: &&Vec<u8>| {
            let after = |steps: usize| self.evaluate(&dice[..=steps], &codes[..steps]);
            let stops = self.makes(StopsAtTarget) && (1..codes.len()).any(|it| after(it) == target);
            (stops || after(codes.len()) == target)
                && !(0..codes.len())
                    .any(|gap| self.gives_up(after(gap), codes[gap], dice[gap + 1], target))
        };
        let lists = self.lists(dice.len() - 1);
        lists
            .iter()
            .find(solves)
            .or(lists.last().filter(|_| self.makes(LastTryInsteadOfNull)))
            .cloned()
    }

    fn difficulty(&self, dice: &[f64]) -> f64 {
        let targets = match self.0 {
            Some(TargetsFromZero) => 0..=143,
            Some(TargetsTo143) => 1..=143,
            Some(TargetsTo145) => 1..=145,
            Some(TargetsFromTwo) => 2..=144,
            _ => 1..=144,
        };
        let values =
            self.lists(dice.len() - 1).into_iter().map(|codes| self.evaluate(dice, &codes) as i64);
        let values = values.map(|value| if self.makes(IgnoresSigns) { value.abs() } else { value });
        let hits: Vec<_> = values.filter(|value| targets.contains(value)).collect();
        let made = if self.makes(CountsEquations) {
            hits.len()
        } else {
            hits.iter().collect::<HashSet<_>>().len()
        };
        let percent = (targets.count() as f64 - made as f64) / 1.44;
        match self.0 {
            Some(ShareSolved) => 100.0 - percent,
            Some(WholePercent) => percent.trunc(),
            Some(FractionOfOne) => percent / 100.0,
            _ => percent,
        }
    }

    /// Whether it passes the tests that docs/autograder.md shows.
    fn passes(&self, problems: &[Row], sets: &[Row]) -> bool {
        let solves = |row: &Row| {
            let (dice, target) = (numbers(&row["dice"]), row["target"].parse().unwrap());
            let codes = (!row["codes"].is_empty()).then(|| numbers(&row["codes"]));
            self.solve(&dice, target) == codes
                && codes.is_none_or(|it| self.evaluate(&dice, &it) == target)
        };
        let rates = |row: &Row| {
            let expected: f64 = row["difficulty_pct"].parse().unwrap();
            (self.difficulty(&numbers(&row["dice"])) - expected).abs() < 1e-3
        };
        problems.iter().all(solves) && sets.iter().all(rates)
    }
}

fn numbers<T: std::str::FromStr>(cell: &str) -> Vec<T> {
    cell.trim_matches(['[', ']']).split_whitespace().flat_map(str::parse).collect()
}

#[test]
fn the_shipped_cases_pass_a_right_program_and_catch_every_mistake() {
    let lab = Lab::new();
    let config = std::fs::read_to_string(project("configs/test-cases.toml")).unwrap();
    lab.write("c.toml", config + TABLES_ONLY);
    lab.run("run c.toml").exits(0);
    let [problems, sets] = ["tables/solve", "tables/difficulty"].map(|name| lab.table(name));
    assert!(problems.len() + sets.len() <= 200);
    assert!(Student(None).passes(&problems, &sets));
    let uncaught = MISTAKES.into_iter().filter(|&it| Student(Some(it)).passes(&problems, &sets));
    assert_eq!(uncaught.collect::<Vec<_>>(), []);
}

#[test]
fn first_accepts_only_the_first_solution_however_its_codes_are_written() {
    let lab = Lab::new();
    let check =
        |answer: &str| lab.run(&format!("dice check 6 1 2 3 --first --answer \"{answer}\""));
    for answer in ["[1 1]", "{PLUS, PLUS}", "[+, +]", "[Op.ADD, Op.ADD]", "['+', '+']", "1+2+3"] {
        check(answer).exits(0);
    }
    for answer in ["{TIMES, TIMES}", "[*, *]", "1*2*3"] {
        check(answer).exits(1).prints("wrong: not the first solution, which is [1 1]");
    }
    check("{MOD, DIVIDE}").exits(1).prints("makes 0");
    lab.run("dice check 144 1 2 3 --first --answer null").exits(0);
    lab.run("dice check 24 1 2 3 4 --rules 24 --first --answer 1*2*3*4").exits(2).says("--first");
}
