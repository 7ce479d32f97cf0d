//! The members of a `vary` family, which the reports treat as one experiment.

use super::comparison::Compared;
use super::kind_report::{Finding, KeyFinding};
use super::kinds::{measure_of, report_of};
use super::measure::Measure;
use crate::classroom::is_assignment;
use crate::error::Result;
use crate::query::{Catalog, ExperimentResults};
use crate::results::VariedSetting;
use crate::results::format::ExperimentKind;
use crate::table::Listing;
use crate::text::format::{join_list, pluralize, uncapitalize};
use crate::text::named::Named;

/// The report gives the findings of each member only in a family this small.
const MAX_MEMBERS_TOLD: usize = 24;
/// It gives all their figures in one table only if that is about this short.
const MAX_ROWS_TOLD: usize = 30;

/// What has a section in the reports.
#[derive(Clone, Copy)]
pub enum Topic<'a> {
    Experiment(&'a ExperimentResults<'a>),
    Family(Family<'a>),
}

impl<'a> Topic<'a> {
    pub fn all(shown: &'a [ExperimentResults<'a>]) -> Vec<Self> {
        let topic = |same: &'a [ExperimentResults<'a>]| match same {
            [alone] if alone.record.varied.is_empty() => Self::Experiment(alone),
            members => Self::Family(Family { name: members[0].record.family(), members }),
        };
        shown.chunk_by(|a, b| a.record.family() == b.record.family()).map(topic).collect()
    }

    pub fn experiment(self) -> Option<&'a ExperimentResults<'a>> {
        if let Self::Experiment(results) = self { Some(results) } else { None }
    }

    pub fn name(self) -> &'a str {
        match self {
            Self::Experiment(results) => results.name(),
            Self::Family(family) => family.name,
        }
    }
}

impl<'a> Compared<'a> {
    /// In the order of [`comparisons`](crate::query::comparisons).
    pub fn all(topics: &[Topic<'a>]) -> Vec<Self> {
        let of_kind = |kind: &ExperimentKind| {
            let experiments = topics.iter().filter_map(|topic| topic.experiment());
            let members = experiments.filter(|it| it.record.kind == kind.name()).cloned().collect();
            Some(Self { family: None, members }).filter(|it| it.members.len() > 1)
        };
        let of_family = |topic: &Topic<'a>| match *topic {
            Topic::Family(it) => Some(it.compared()),
            Topic::Experiment(_) => None,
        };
        ExperimentKind::ALL
            .iter()
            .filter_map(of_kind)
            .chain(topics.iter().filter_map(of_family))
            .collect()
    }
}

#[derive(Clone, Copy)]
pub struct Family<'a> {
    pub name: &'a str,
    /// At least one.
    pub members: &'a [ExperimentResults<'a>],
}

/// A family in words.
pub struct FamilySection {
    /// What varies, and then what all the members share.
    pub settings: Vec<String>,
    /// How much its result changes, what must be known to compare its members, and what holds for all.
    pub caveats: Vec<String>,
    pub figures: Option<Listing>,
    /// For each member.
    pub findings: Vec<Vec<Finding>>,
}

impl<'a> Family<'a> {
    pub fn compared(self) -> Compared<'a> {
        Compared { family: Some(self.name), members: self.members.to_vec() }
    }

    /// Those of its comparison. If there is nothing to compare, those of its first member.
    pub fn key_findings(self, measure: &Measure, catalog: &Catalog) -> Result<Vec<KeyFinding>> {
        let (compared, first) = (self.compared(), &self.members[0]);
        let changes = compared.findings(measure);
        if !changes.is_empty() || is_assignment(first) {
            return Ok(changes
                .into_iter()
                .map(|it| KeyFinding::new(it, &compared.name()))
                .collect());
        }
        let settings = VariedSetting::describe(&first.record.varied);
        let own = report_of(first, catalog)?.key_findings()?.into_iter();
        Ok(own
            .map(|it| KeyFinding::new(format!("With {settings}, {}", uncapitalize(&it.text)), ""))
            .collect())
    }

    pub fn section(self, catalog: &Catalog) -> Result<FamilySection> {
        let mut shared: Option<Vec<String>> = None;
        let mut findings = Vec::new();
        for member in self.members {
            let report = report_of(member, catalog)?;
            let own = report.settings();
            shared.get_or_insert_with(|| own.clone()).retain(|sentence| own.contains(sentence));
            let is_told = self.members.len() <= MAX_MEMBERS_TOLD && !is_assignment(member);
            findings.push(if is_told { report.details()? } else { Vec::new() });
        }
        let keys = join_list(self.members[0].record.varied.iter().map(|varied| &varied.key));
        let varies =
            format!("It varies {keys}, in {}.", pluralize(self.members.len(), "combination"));
        let (figures, more) = self.headline(catalog, MAX_ROWS_TOLD)?;
        let measure = measure_of(self.members, catalog)?;
        let changes = self.key_findings(&measure, catalog)?.into_iter().map(|it| it.text);
        let caveats = changes.chain(measure.notes).chain(take_common(&mut findings)).collect();
        Ok(FamilySection {
            settings: [vec![varies], shared.unwrap_or_default()].concat(),
            caveats,
            figures: (more == 0).then_some(figures),
            findings,
        })
    }

    /// The members' figures in one table, until it has `enough` rows, and how many members that
    /// leaves out.
    pub fn headline(self, catalog: &Catalog, enough: usize) -> Result<(Listing, usize)> {
        let mut listing = Listing::default();
        let mut members = self.members.iter();
        while listing.row_count() < enough
            && let Some(member) = members.next()
        {
            let mut own = report_of(member, catalog)?.headline()?;
            for VariedSetting { key, value } in member.record.varied.iter().rev() {
                own.prepend_constant_column(format!("{key} ="), value);
            }
            listing.append(own);
        }
        Ok((listing, members.len()))
    }
}

/// Takes out the sentences that every member has, so that they can be said once.
fn take_common(members: &mut [Vec<Finding>]) -> Vec<String> {
    let [first, _, ..] = &members[..] else { return Vec::new() };
    let has = |own: &Vec<Finding>, text: &str| {
        own.iter().any(|it| it.text == text && it.pictures.is_empty())
    };
    let texts = first.iter().map(|it| it.text.clone());
    let common: Vec<_> = texts.filter(|text| members.iter().all(|own| has(own, text))).collect();
    members.iter_mut().for_each(|own| own.retain(|it| !common.contains(&it.text)));
    common
}
