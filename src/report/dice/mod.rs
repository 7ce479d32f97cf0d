//! Dice experiments in words and charts.

mod by_count;
mod comparison;
mod data;
mod faces;
mod histograms;
mod strips;
mod targets;

use self::data::{DiceData, is_weighted};
use super::built_in::BuiltIn;
use super::family_chart::Measure;
use super::game;
use super::subject::{Account, Finding, Picture, Subject};
use crate::dice::Order;
use crate::failure::Result;
use crate::format::dice::SummaryRow;
use crate::store::Decimal;
use crate::table::Listing;
use crate::table::Number;
use crate::table::Results;
use crate::text::words::counted;

pub struct Dice;

impl Subject for Dice {
    fn account(&self, results: &Results) -> Result<Account> {
        let data = DiceData::read(results)?;
        let rules = &data.settings.game;
        let mut settings =
            vec![game::sets(rules), format!("The experiment covers {}.", data.scope())];
        settings.extend(game::rules(rules));
        settings.push(format!(
            "A set’s difficulty is the share that it cannot make of {}.",
            game::targets(rules)
        ));
        let mut charts = vec![by_count::chart(&data)?];
        charts.extend((rules.count.len() > 1).then(|| histograms::together(&data)));
        charts.extend(rules.count.iter().map(|&count| histograms::alone(&data, count)));
        charts.push(targets::chart(&data)?);
        charts.extend((rules.order == Order::Fixed).then(|| faces::chart(&data)).transpose()?);
        let notes = data.filter_note().into_iter().chain(faces::finding(&data));
        let findings = data.summary.iter().map(finding).chain(notes.map(Finding::from)).collect();
        Ok(Account { settings, findings, charts })
    }

    fn comparison(&self, experiments: &[&Results]) -> Result<BuiltIn> {
        let all = experiments.iter().map(|results| DiceData::read_summary(results));
        Ok(comparison::chart(&all.collect::<Result<Vec<_>>>()?))
    }

    fn measure(&self, members: &[Results]) -> Result<Measure> {
        Ok(comparison::measure(
            &members.iter().map(DiceData::read_summary).collect::<Result<Vec<_>>>()?,
        ))
    }

    fn headline(&self, results: &Results) -> Result<Listing> {
        let rows: Vec<SummaryRow> = results.rows()?;
        let is_any_weighted = rows.iter().any(is_weighted);
        Ok(Listing::of(&rows)
            .number("dice", |row| row.dice_count)
            .number("sets", |row| row.sets)
            .number("perfect", |row| row.perfect_sets)
            .number("mean difficulty %", |row| row.mean_difficulty_pct)
            .number("± (95%)", |row| row.mean_margin)
            .number("weighted by chance %", |row| {
                row.weighted_mean_difficulty_pct.filter(|_| is_any_weighted)
            })
            .text("easiest", |row| row.easiest.clone())
            .text("hardest", |row| row.hardest.clone())
            .finish())
    }
}

fn finding(row: &SummaryRow) -> Finding {
    let dice = counted(row.dice_count, "die");
    if row.sets == 0 {
        return format!("No set of {dice} passed the filter.").into();
    }
    let mean = row.mean_difficulty_pct.figure();
    let mut text = format!("With {dice} the mean difficulty is {mean}%");
    if let Some(margin) = row.mean_margin {
        text += &format!(" ± {} (95% interval)", margin.figure());
    }
    if is_weighted(row) {
        let weighted = row.weighted_mean_difficulty_pct.figure();
        text += &format!(", or {weighted}% if sets count by their chance");
    }
    let [perfect, sets] = [row.perfect_sets, row.sets].map(Number::figure);
    text += &format!(". Sets that make every target: {perfect} of {sets}.");
    let picture = |label: &str, dice: &Option<String>, difficulty: Option<Decimal>| {
        Some((format!("{label}, {}%", difficulty.figure()), Picture::dice(dice.as_ref()?)))
    };
    let pictures = [
        picture("Easiest", &row.easiest, row.min_difficulty_pct),
        picture("Hardest", &row.hardest, row.max_difficulty_pct),
    ];
    Finding { text, pictures: pictures.into_iter().flatten().collect() }
}
