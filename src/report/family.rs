//! The members of a `vary` family, which the reports treat as one experiment.

use super::comparison::ComparisonGroup;
use super::kind_report::{Finding, KeyFinding};
use super::kinds::{kind_report_for, metric_for};
use super::metric::Metric;
use crate::classroom::is_assignment;
use crate::error::Result;
use crate::query::{Catalog, ExperimentResults};
use crate::results::VariedSetting;
use crate::table::Listing;
use crate::text::format::{join_list, pluralize, uncapitalize};

/// The report gives the findings of each member only in a family this small.
const MAX_MEMBERS_DETAILED: usize = 24;
/// It lists all their results in one table only if that has about this many rows or fewer.
const MAX_LISTING_ROWS: usize = 30;

#[derive(Clone, Copy)]
pub struct Family<'a> {
    pub name: &'a str,
    /// At least one.
    pub members: &'a [ExperimentResults<'a>],
}

/// The text of a family's section.
pub struct FamilySection {
    /// What varies, and then what all the members share.
    pub settings: Vec<String>,
    /// How much the result changes, caveats on comparing the members, and findings common to all.
    pub caveats: Vec<String>,
    pub figures: Option<Listing>,
    /// For each member.
    pub findings: Vec<Vec<Finding>>,
}

impl<'a> Family<'a> {
    pub fn comparison_group(self) -> ComparisonGroup<'a> {
        ComparisonGroup { family: Some(self.name), members: self.members.to_vec() }
    }

    /// The findings of its comparison or, if there is nothing to compare, of its first member.
    pub fn key_findings(self, metric: &Metric, catalog: &Catalog) -> Result<Vec<KeyFinding>> {
        let (group, first) = (self.comparison_group(), &self.members[0]);
        let changes = group.findings(metric);
        let mut findings: Vec<_> = if !changes.is_empty() || is_assignment(first) {
            changes.into_iter().map(|text| KeyFinding::new(text, &group.name())).collect()
        } else {
            let settings = VariedSetting::describe(&first.record.varied);
            let with_settings = |finding: KeyFinding| {
                KeyFinding::new(format!("With {settings}, {}", uncapitalize(&finding.text)), "")
            };
            kind_report_for(first, catalog)?
                .key_findings()?
                .into_iter()
                .map(with_settings)
                .collect()
        };
        // The comparison's chart does not show this, so it links to none.
        findings.extend(group.shortest_finding(metric).map(|text| KeyFinding::new(text, "")));
        Ok(findings)
    }

    pub fn section(self, catalog: &Catalog) -> Result<FamilySection> {
        let mut shared: Option<Vec<String>> = None;
        let mut findings = Vec::new();
        for member in self.members {
            let report = kind_report_for(member, catalog)?;
            let settings = report.settings();
            shared
                .get_or_insert_with(|| settings.clone())
                .retain(|sentence| settings.contains(sentence));
            let has_details = self.members.len() <= MAX_MEMBERS_DETAILED && !is_assignment(member);
            findings.push(if has_details { report.details()? } else { Vec::new() });
        }
        let keys = join_list(self.members[0].record.varied.iter().map(|varied| &varied.key));
        let varies =
            format!("It varies {keys}, in {}.", pluralize(self.members.len(), "combination"));
        let (figures, more) = self.summary_listing(catalog, MAX_LISTING_ROWS)?;
        let metric = metric_for(self.members, catalog)?;
        let changes = self.key_findings(&metric, catalog)?.into_iter().map(|it| it.text);
        let caveats = changes.chain(metric.notes).chain(take_common(&mut findings)).collect();
        Ok(FamilySection {
            settings: [vec![varies], shared.unwrap_or_default()].concat(),
            caveats,
            figures: (more == 0).then_some(figures),
            findings,
        })
    }

    /// Joins the members' results in one table, stopping once it has `min_rows` rows. Also returns
    /// the number of members left out.
    pub fn summary_listing(self, catalog: &Catalog, min_rows: usize) -> Result<(Listing, usize)> {
        let mut listing = Listing::default();
        let mut members = self.members.iter();
        while listing.row_count() < min_rows
            && let Some(member) = members.next()
        {
            let mut rows = kind_report_for(member, catalog)?.summary_listing()?;
            for VariedSetting { key, value } in member.record.varied.iter().rev() {
                rows.prepend_constant_column(format!("{key} ="), value);
            }
            listing.append(rows);
        }
        Ok((listing, members.len()))
    }
}

/// Removes and returns the sentences that every member has, so that they appear once.
fn take_common(members: &mut [Vec<Finding>]) -> Vec<String> {
    let [first, _, ..] = &members[..] else { return Vec::new() };
    let has = |findings: &Vec<Finding>, text: &str| {
        findings.iter().any(|finding| finding.text == text && finding.pictures.is_empty())
    };
    let texts = first.iter().map(|finding| finding.text.clone());
    let common: Vec<_> =
        texts.filter(|text| members.iter().all(|findings| has(findings, text))).collect();
    members
        .iter_mut()
        .for_each(|findings| findings.retain(|finding| !common.contains(&finding.text)));
    common
}
