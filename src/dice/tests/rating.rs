//! Ratings, keys, counts of solutions and tiers.

use num_bigint::BigUint;

use super::every_equation::{Solved, count_distinct, evaluation, solve_all};
use super::*;
use crate::dice::rating::representative_sets;

pub(super) fn rating_of(solved: &Solved) -> Rating {
    Rating::from_hundredths((-100.0 * solved.mean_score.log2()).round() as u32)
}

fn rater_for(game: &Game, count: usize) -> Rater {
    Rater::new(game.rules, &game.targets, count).unwrap()
}

fn tiers_of(game: &Game, count: usize) -> Result<Tiers, Error> {
    Tiers::new(game, count, &rater_for(game, count))
}

fn all_sets(game: &Game, count: usize) -> Vec<Vec<i64>> {
    let space = SetSpace::new(&game.supply, game.rules.order, count);
    (0..space.size().unwrap()).map(|rank| game.supply.dice(&space.nth(rank))).collect()
}

fn check_key(rules: &Rules, key: &Equation, target: i64, solved: &Solved) {
    let written = Equation::parse(&key.to_string()).unwrap().expression(rules).unwrap();
    let actual = evaluation(rules, &written).unwrap();
    assert_eq!(actual.value, target.into());
    if rules.has_codes() {
        return assert_eq!(written, solved.solutions[0]);
    }
    let others = solved.solutions.iter().map(|other| evaluation(rules, other).unwrap());
    let best = others
        .min_by(|a, b| a.complexity.cmp(&b.complexity).then(b.score.total_cmp(&a.score)))
        .unwrap();
    assert_eq!(actual.complexity, best.complexity, "{key} under {rules:?}");
    assert!((actual.score / best.score - 1.0).abs() < 1e-12, "{key} under {rules:?}");
}

#[test]
fn ratings_keys_and_counts_equal_brute_force_under_random_rules() {
    let mut random = Random::new(11);
    let mut counted = 0;
    for _ in 0..500 {
        let rules = random_rules(&mut random);
        let max_count = if rules.is_row() { 6 } else { 4 };
        let dice: Vec<i64> =
            (0..random.size(1..=max_count)).map(|_| random_die(&mut random, -2..=7, 40)).collect();
        let targets = Targets::new((-6..=25).chain(random.one_in(4).then_some(1 << 33)));
        let made = solve_all(&rules, &dice);
        let rater = Rater::new(rules, &targets, random.pick(&[dice.len(), 3])).unwrap();
        let ratings = rater.ratings(&dice).unwrap();
        let keys = rater.best_answers(&dice).unwrap();
        let counts = rater.solution_counts(&dice).unwrap();
        assert_eq!(counts.is_some(), rules.has_codes() || dice.len() <= 5);
        for (index, &target) in targets.values().iter().enumerate() {
            let case = format!("{dice:?} = {target} under {rules:?}");
            let solved = made.get(&target);
            assert_eq!(ratings[index], solved.map(rating_of), "{case}");
            match &keys[index] {
                Answer::Solved(key) => {
                    check_key(&rules, key, target, solved.unwrap());
                    let checked = check(&rules, &dice, target, &key.to_string()).unwrap();
                    assert_eq!(checked.verdict, Verdict::Valid, "{case}");
                }
                &Answer::Missed { nearest } => {
                    assert!(solved.is_none(), "{case}");
                    assert_eq!(nearest, made.keys().copied().min_by_key(|v| v.abs_diff(target)));
                }
            }
            if !random.one_in(6) {
                continue;
            }
            assert_eq!(rater.rating(&dice, target).unwrap(), ratings[index], "{case}");
            assert_eq!(rater.best_answer(&dice, target).unwrap(), keys[index], "{case}");
            let count = counts.as_ref().map(|counts| counts[index].clone());
            assert_eq!(rater.solution_count(&dice, target).unwrap(), count, "{case}");
            let solutions = solved.map_or(&[][..], |solved| &solved.solutions);
            // Multiplying out is slow.
            if solutions.len() < 400 {
                let expected = count_distinct(&rules, solutions);
                assert!(count.is_none_or(|count| count == expected.into()), "{case}");
                let read =
                    |text: &String| Equation::parse(text).unwrap().expression(&rules).unwrap();
                let listing: Vec<_> =
                    list_solutions(rules, target, &dice).iter().map(read).collect();
                assert_eq!(
                    [listing.len(), count_distinct(&rules, &listing)],
                    [expected; 2],
                    "{case}"
                );
                counted += usize::from(expected > 0);
            }
        }
    }
    assert!(counted > 100, "only {counted} solvable problems had their solutions counted");
}

#[test]
fn countdowns_ratings_equal_brute_force() {
    let mut random = Random::new(12);
    for round in 0..150 {
        let rules = Rules { usage: random.pick(Usage::ALL), ..Preset::Countdown.game().rules };
        let count = if round % 10 == 0 { 5 } else { random.size(2..=4) };
        let max_die = random.pick(&[2, 4, 12, 100, 3000, 1 << 20]);
        let dice: Vec<i64> = (0..count).map(|_| random.int(1..=max_die)).collect();
        let lowest = random.pick(&[-9, 0, 1, 2, 100, dice[0]]);
        let targets = Targets::new(lowest..=lowest + random.pick(&[0, 5, 900]));
        let made = solve_all(&rules, &dice);
        let rater = Rater::new(rules, &targets, count).unwrap();
        let expected = |target: &i64| made.get(target).map(rating_of);
        let all: Vec<_> = targets.values().iter().map(expected).collect();
        assert_eq!(rater.ratings(&dice).unwrap(), all, "{dice:?} from {lowest}");
        for &target in made.keys().step_by(made.len() / 10 + 1) {
            assert_eq!(rater.rating(&dice, target).unwrap(), expected(&target), "{dice:?}");
        }
    }
}

#[test]
fn six_tiles_rate_the_same_on_the_fast_and_general_paths() {
    let game = Preset::Countdown.game();
    // One far target is enough to leave the fast path.
    let far = Targets::new(game.targets.values().iter().copied().chain([1 << 40]));
    let slow = Rater::new(game.rules, &far, 6).unwrap();
    let fast = rater_for(&game, 6);
    for dice in all_sets(&game, 6).iter().step_by(300) {
        assert_eq!(fast.ratings(dice).unwrap(), slow.ratings(dice).unwrap()[..900], "{dice:?}");
    }
}

#[test]
fn ratings_and_counts_equal_another_programs() {
    for row in expected_rows("problems.csv") {
        let operator = |symbol| Operator::strip_prefix(symbol).unwrap().0;
        let rules = Rules {
            operators: Operators::of(&row[0].split(' ').map(operator).collect::<Vec<_>>()),
            order: Order::from_name(&row[1]).unwrap(),
            grouping: Grouping::from_name(&row[2]).unwrap(),
            division: Division::from_name(&row[3]).unwrap(),
            usage: Usage::from_name(&row[4]).unwrap(),
            positive_steps: row[5] == "true",
        };
        let dice = numbers(&row[6]);
        let target = row[7].parse().unwrap();
        let rater = Rater::new(rules, &Targets::single(target), dice.len()).unwrap();
        let rating = rater.rating(&dice, target).unwrap().map(|rating| rating.to_string());
        let solutions = rater.solution_count(&dice, target).unwrap().map(|count| count.to_string());
        assert_eq!([rating, solutions].map(Option::unwrap_or_default), row[8..], "{row:?}");
    }
}

#[test]
fn the_24_game_has_its_known_figures() {
    let game = Preset::TwentyFour.game();
    let rater = rater_for(&game, 4);
    let tiers = Tiers::new(&game, 4, &rater).unwrap();
    let rate = |dice: Vec<i64>| Some((rater.rating(&dice, 24).unwrap()?, dice));
    let mut hands: Vec<_> = all_sets(&game, 4).into_iter().filter_map(rate).collect();
    hands.sort();
    assert_eq!(hands.len(), 1362);
    assert_eq!(hands[0], (Rating::from_hundredths(864), vec![12; 4]));
    assert_eq!(hands[1361], (Rating::from_hundredths(2575), vec![5, 5, 7, 11]));
    let total: u32 = hands.iter().map(|(rating, _)| rating.hundredths()).sum();
    assert_eq!((total + 681) / 1362, 1595);
    let by_tier = hands.chunk_by(|a, b| tiers.tier(a.0) == tiers.tier(b.0)).map(<[_]>::len);
    assert_eq!(by_tier.collect::<Vec<_>>(), [273, 272, 273, 274, 270]);

    let counts = hands.iter().map(|(_, dice)| rater.solution_count(dice, 24).unwrap().unwrap());
    assert_eq!(counts.clone().sum::<BigUint>(), 3141u32.into());
    assert_eq!(counts.filter(|count| *count == 1u32.into()).count(), 505);
    let complexity = hands.iter().map(|(_, dice)| match rater.best_answer(dice, 24).unwrap() {
        Answer::Solved(key) => {
            evaluation(&game.rules, &key.expression(&game.rules).unwrap()).unwrap().complexity
        }
        Answer::Missed { .. } => panic!("{dice:?} has a rating"),
    });
    assert_eq!(complexity.clone().filter(|[_, fractions, _]| *fractions > 0).count(), 16);
    assert_eq!(complexity.filter(|[.., negatives]| *negatives > 0).count(), 0);

    let other_target = rater.rating(&[3, 3, 8, 8], 32).unwrap().unwrap();
    assert_eq!((other_target.hundredths(), tiers.tier(other_target).number()), (2582, 5));
}

#[test]
fn tiers_follow_the_share_rated_lower() {
    let mut random = Random::new(13);
    for _ in 0..100 {
        let numbers: Vec<i64> = (0..random.size(1..=5)).map(|_| random.int(1..=6)).collect();
        let game = Game {
            rules: random_rules(&mut random),
            supply: Supply::new(random.pick(&[Draw::Faces, Draw::Pool]), numbers),
            targets: Targets::new((0..random.size(1..=12)).map(|_| random.int(1..=12))),
        };
        let count = random.size(1..=3);
        let rater = rater_for(&game, count);
        let sets = all_sets(&game, count);
        let ratings: Vec<Rating> =
            sets.iter().flat_map(|dice| rater.ratings(dice).unwrap()).flatten().collect();
        let tiers = tiers_of(&game, count).unwrap();
        assert_eq!(tiers.starts().is_none(), ratings.is_empty());
        for rating in (0..2500).map(Rating::from_hundredths) {
            let lower = ratings.iter().filter(|&&other| other < rating).count();
            let expected = (1 + 5 * lower / ratings.len().max(1)).min(5);
            assert_eq!(usize::from(tiers.tier(rating).number()), expected);
        }
    }
}

#[test]
fn the_representative_sets_of_a_large_game_never_change() {
    let countdown = Preset::Countdown.game();
    let sets = representative_sets(&countdown, 6).unwrap();
    assert_eq!(sets.iter().collect::<std::collections::BTreeSet<_>>().len(), 2000);
    let starts =
        |game, count| tiers_of(game, count).unwrap().starts().unwrap().map(Rating::hundredths);
    let classroom = Preset::Classroom.game();
    let too_many_to_number = representative_sets(&classroom, 60).unwrap();
    assert_eq!([&sets[0], &sets[1999]], [&[3, 3, 5, 5, 7, 7], &[1, 3, 4, 5, 5, 7]]);
    assert_eq!(too_many_to_number[1999][..6], [6, 5, 4, 3, 4, 4]);
    assert_eq!(starts(&countdown, 6), [2874, 3257, 3605, 3936]);
    assert_eq!(starts(&classroom, 5), [1414, 1729, 1957, 2165]);
}

#[test]
fn long_rows_neither_wrap_nor_vanish() {
    let ones = [1; 100];
    let operators = Operators::of(&[Operator::Multiply, Operator::Divide, Operator::Power]);
    let rater = Rater::new(Rules { operators, ..Rules::CLASSROOM }, &Targets::single(1), 100);
    let rater = rater.unwrap();
    assert_eq!(rater.solution_count(&ones, 1).unwrap(), Some(BigUint::from(3u32).pow(99)));
    // Each step scores 2^-30 for its size, and a quarter of that with `^`.
    let mut dice = ones;
    dice[0] = 1 << 60;
    let expected = 9900.0 * (30.0 - (2.25f64 / 3.0).log2());
    assert_eq!(
        rater.rating(&dice, 1 << 60).unwrap().unwrap().hundredths(),
        expected.round() as u32
    );
}

#[test]
fn too_much_work_is_refused() {
    assert!(matches!(rating(&roll(40, 6, 1).unwrap(), 7), Err(Error::TooManyToRate(_))));
    assert_fails_with(tiers_of(&Preset::TwentyFour.game(), 7), "finding the tiers of 7 dice");
    assert_eq!(rating(&[], 0), Ok(None));
    assert_fails_with(rating(&[1; 101], 1), "101 dice are too many");
}
