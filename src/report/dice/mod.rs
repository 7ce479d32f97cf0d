//! Dice experiments in words and charts.

mod by_count;
mod comparison;
mod data;
mod faces;
mod findings;
mod histograms;
mod strips;
mod targets;

use self::data::{DiceData, is_weighted};
use super::built_in::BuiltIn;
use super::family_chart::Measure;
use super::game;
use super::kind_report::{Finding, KeyFinding, KindReport, Section};
use crate::dice::Order;
use crate::failure::Result;
use crate::store::format::dice::SummaryRow;
use crate::table::Catalog;
use crate::table::Listing;
use crate::table::Results;

pub struct Dice;

impl KindReport for Dice {
    fn section(&self, results: &Results) -> Result<Section> {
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
        let findings = data
            .summary
            .iter()
            .map(|row| findings::of_count(&data, row))
            .chain(notes.map(Finding::from))
            .collect();
        Ok(Section { settings, findings, charts })
    }

    fn key_findings(&self, results: &Results, _: &Catalog) -> Result<Vec<KeyFinding>> {
        Ok(findings::key(&DiceData::read(results)?))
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
            .number("± margin", |row| row.mean_margin)
            .number("weighted by chance %", |row| {
                row.weighted_mean_difficulty_pct.filter(|_| is_any_weighted)
            })
            .text("easiest", |row| row.easiest.clone())
            .text("hardest", |row| row.hardest.clone())
            .finish())
    }
}
