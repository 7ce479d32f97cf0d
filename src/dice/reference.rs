//! The brute force that every solver is tested against: enumerate every equation, and evaluate it.

use std::collections::BTreeMap;

use super::{Grouping, Operator, Order, Rational, Rules, Targets, Usage};

/// Each integer that `dice` make, with the minimum number of dice that make it.
pub fn reachable_values(rules: &Rules, dice: &[i64]) -> BTreeMap<i64, usize> {
    let mut reachable = BTreeMap::new();
    for row in rows(rules, dice) {
        for value in values(rules, &row).into_iter().filter_map(Rational::as_integer) {
            let min_dice = reachable.entry(value).or_insert(row.len());
            *min_dice = row.len().min(*min_dice);
        }
    }
    reachable
}

/// The bit set of the `targets` that are not `is_made`.
pub fn missing(targets: &Targets, is_made: impl Fn(&i64) -> bool) -> Vec<u64> {
    let mut missing = vec![0; targets.all_missing().len()];
    for (target, slot) in targets.values().iter().zip(targets.slots()) {
        missing[slot / 64] |= u64::from(!is_made(target)) << (slot % 64);
    }
    missing
}

/// Every row of `dice` that `order` and `use` allow, some more than once.
pub fn rows(rules: &Rules, dice: &[i64]) -> Vec<Vec<i64>> {
    let mut rows = vec![vec![]];
    for &die in dice {
        let mut longer = if rules.usage == Usage::Some { rows.clone() } else { vec![] };
        for row in &rows {
            let first_index = if rules.order == Order::Any { 0 } else { row.len() };
            longer.extend(
                (first_index..=row.len())
                    .map(|index| [&row[..index], &[die], &row[index..]].concat()),
            );
        }
        rows = longer;
    }
    rows.retain(|row| !row.is_empty());
    rows
}

fn values(rules: &Rules, row: &[i64]) -> Vec<Rational> {
    if rules.grouping == Grouping::Brackets && row.len() > 1 {
        let mut all = vec![];
        for cut in 1..row.len() {
            let rights = values(rules, &row[cut..]);
            for a in values(rules, &row[..cut]) {
                for &b in &rights {
                    all.extend(
                        rules
                            .operators
                            .iter()
                            .filter_map(|operator| rules.apply(a, operator, b).ok()),
                    );
                }
            }
        }
        return all;
    }
    operator_lists(rules, row.len() - 1)
        .into_iter()
        .filter_map(|list| unbracketed(rules, row, &list))
        .collect()
}

/// Every list of `length` operators, in lexicographic order.
pub fn operator_lists(rules: &Rules, length: usize) -> Vec<Vec<Operator>> {
    let longer = |list: &Vec<Operator>| {
        rules.operators.iter().map(|next| [&list[..], &[next]].concat()).collect::<Vec<_>>()
    };
    (0..length).fold(vec![vec![]], |lists, _| lists.iter().flat_map(longer).collect())
}

pub fn unbracketed(rules: &Rules, row: &[i64], operators: &[Operator]) -> Option<Rational> {
    use Operator::*;
    let mut values: Vec<Rational> = row.iter().map(|&die| die.into()).collect();
    let mut operators = operators.to_vec();
    while !operators.is_empty() {
        let power = operators.iter().rposition(|operator| matches!(operator, Power | Root));
        let product =
            operators.iter().position(|operator| matches!(operator, Multiply | Divide | Remainder));
        let next =
            if rules.grouping == Grouping::Precedence { power.or(product).unwrap_or(0) } else { 0 };
        let right = values.remove(next + 1);
        values[next] = rules.apply(values[next], operators.remove(next), right).ok()?;
    }
    Some(values[0])
}
