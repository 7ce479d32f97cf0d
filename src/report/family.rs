//! The members of a `vary` family, which the reports treat as one experiment.

use super::built_in::BuiltIn;
use super::kind_report::Finding;
use super::kinds::report_of;
use crate::failure::Result;
use crate::store::Varied;
use crate::table::Listing;
use crate::table::Results;
use crate::text::words::{counted, listed};

/// The report gives the findings of each member only in a family this small.
const MOST_MEMBERS_TOLD: usize = 24;

/// What has a section in the reports.
#[derive(Clone, Copy)]
pub enum Topic<'a> {
    Experiment(&'a Results<'a>),
    Family(Family<'a>),
}

impl<'a> Topic<'a> {
    pub fn all(shown: &'a [Results<'a>]) -> Vec<Self> {
        let topic = |same: &'a [Results<'a>]| match same {
            [alone] if alone.record.varied.is_empty() => Self::Experiment(alone),
            members => Self::Family(Family { name: members[0].record.family(), members }),
        };
        shown.chunk_by(|a, b| a.record.family() == b.record.family()).map(topic).collect()
    }

    pub fn experiment(self) -> Option<&'a Results<'a>> {
        if let Self::Experiment(results) = self { Some(results) } else { None }
    }

    pub fn name(self) -> &'a str {
        match self {
            Self::Experiment(results) => results.name(),
            Self::Family(family) => family.name,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Family<'a> {
    pub name: &'a str,
    /// At least one.
    pub members: &'a [Results<'a>],
}

/// A family in words.
pub struct FamilySection {
    /// What varies, and then what all the members share.
    pub settings: Vec<String>,
    /// For each member.
    pub findings: Vec<Vec<Finding>>,
}

impl<'a> Family<'a> {
    pub fn keys(self) -> impl Iterator<Item = &'a str> + Clone {
        self.members[0].record.varied.iter().map(|varied| varied.key.as_str())
    }

    pub fn chart(self) -> Result<BuiltIn> {
        Ok(self.chart_of(report_of(&self.members[0])?.measure(self.members)?))
    }

    pub fn section(self) -> Result<FamilySection> {
        let mut shared: Option<Vec<String>> = None;
        let mut findings = Vec::new();
        for member in self.members {
            let section = report_of(member)?.section(member)?;
            shared
                .get_or_insert_with(|| section.settings.clone())
                .retain(|sentence| section.settings.contains(sentence));
            findings.push(if self.members.len() <= MOST_MEMBERS_TOLD {
                section.findings
            } else {
                Vec::new()
            });
        }
        let varies = format!(
            "It varies {}, in {}.",
            listed(self.keys()),
            counted(self.members.len(), "combination")
        );
        Ok(FamilySection {
            settings: [vec![varies], shared.unwrap_or_default()].concat(),
            findings,
        })
    }

    /// The members' figures in one table, until it has `enough` rows, and how many members that
    /// leaves out.
    pub fn headline(self, enough: usize) -> Result<(Listing, usize)> {
        let mut listing = Listing::default();
        let mut members = self.members.iter();
        while listing.rows() < enough
            && let Some(member) = members.next()
        {
            let mut own = report_of(member)?.headline(member)?;
            for Varied { key, value } in member.record.varied.iter().rev() {
                own.put_first(format!("{key} ="), value);
            }
            listing.append(own);
        }
        Ok((listing, members.len()))
    }
}
