//! The keys that narrow an experiment to a list, a sample or a roster's deal.

use super::Loading;
use super::assignment::{Assignment, Points};
use super::lists::{Class, Columns, FromFile, Reading, Submissions, read_encoding};
use super::notation::Notation;
use super::raw::{Raw, Section, Value};
use crate::failure::Result;
use crate::format::Coverage;
use crate::format::assignment::Role;
use crate::sheet::Table;
use crate::text::words::listed;

pub const KEYS: [&str; 6] = ["from", "sample", "seed", "each", "columns", "encoding"];
/// For the kinds whose instances can be posed and answered.
pub const POSING_KEYS: [&str; 4] = ["spread", "handout", "answers", "points"];
/// The keys, of any kind, that drop listed instances.
const DROPPING_KEYS: [&str; 7] =
    ["sample", "optimal_length", "distinct", "solvable", "tier", "rating", "solutions"];
const MAX_EACH: u32 = 1_000;

pub struct Narrowing<I> {
    /// Instances from the config, or from a file's rows.
    pub listed: Option<Vec<I>>,
    /// A `from` file's other columns: a row per listed instance, or per person to deal to.
    pub carried: Table,
    pub draw: Option<Draws>,
    pub assignment: Assignment,
    /// For the manifest: the instances that the config itself lists, and the other keys.
    pub typed: Option<Vec<String>>,
    pub coverage: Coverage,
}

/// How to draw, for a sample or a roster.
pub struct Draws {
    /// The size of the sample, or each person's share, for each dice count.
    pub each: u64,
    pub seed: i64,
    pub is_roster: bool,
    pub spreads: bool,
    /// The key that asks for them, and its place.
    pub label: String,
}

impl<I> Narrowing<I> {
    pub(super) fn read<N: Notation<Instance = I>>(
        section: &Section,
        notation: &N,
        loading: &mut Loading,
    ) -> Result<Self> {
        let mut narrowing = Self {
            listed: None,
            carried: Table::default(),
            draw: None,
            assignment: Assignment::default(),
            typed: None,
            coverage: Coverage::default(),
        };
        if let Some(raw) = section.get(N::KEY) {
            let texts =
                raw.non_empty_items()?.iter().map(joined_text).collect::<Result<Vec<_>>>()?;
            let parse = |(item, text): (&Raw, &String)| {
                notation.parse(text).map_err(|cause| item.fail(cause))
            };
            narrowing.listed =
                Some(raw.items().iter().zip(&texts).map(parse).collect::<Result<_>>()?);
            narrowing.typed = Some(texts);
        }
        narrowing.read_files(section, notation, loading)?;
        narrowing.read_posing(section)?;
        narrowing.read_draw(section)?;
        narrowing.check_posing(section)?;
        Ok(narrowing)
    }

    /// The settings without those that would narrow a deal that stands as it is.
    pub(super) fn in_force(&self, section: &Section) -> Section {
        let is_in_force = |raw: &&Raw| {
            !(self.assignment.is_dealt_already() && DROPPING_KEYS.contains(&&*raw.key))
        };
        Section(section.0.iter().filter(is_in_force).cloned().collect())
    }

    fn read_files<N: Notation<Instance = I>>(
        &mut self,
        section: &Section,
        notation: &N,
        loading: &mut Loading,
    ) -> Result<()> {
        let encoding = section.read("encoding", read_encoding)?;
        let reading =
            Reading { folder: &loading.folder, columns: Columns::read(section)?, encoding };
        let answers = section.get("answers");
        if let Some(raw) = section.get("from") {
            let file = FromFile::read(raw, notation, &reading, answers.is_some())?;
            if file.instances.is_some() && self.listed.is_some() {
                return Err(
                    raw.fail(format!("`from` and `{}` both list what to run; remove one", N::KEY))
                );
            }
            self.coverage.from = Some(raw.text()?.into());
            self.coverage.from_checksum = Some(file.checksum);
            self.listed = self.listed.take().or(file.instances);
            self.carried = file.carried;
            self.assignment.class = file.class;
            self.assignment.beside = file.beside;
            self.assignment.notices.extend(file.left_out);
            loading.notices.push(file.notice);
        }
        if let Some(raw) = answers {
            let submissions = Submissions::read(raw, notation, &reading)?;
            self.coverage.assignment.answers = Some(submissions.file.clone());
            self.coverage.assignment.answers_checksum = Some(submissions.checksum.clone());
            self.assignment.notices.extend(submissions.left_out.clone());
            loading.notices.push(submissions.notice.clone());
            self.assignment.submissions = Some(submissions);
        }
        // The other headers may be waiting for a file of answers.
        let is_list = self.coverage.from.is_some()
            && !matches!(self.assignment.class, Some(Class::Roster { .. }));
        let answer_beside =
            (N::IS_MARKED && is_list && answers.is_none() && self.assignment.class.is_none())
                .then_some(Role::Answer);
        let name = self.coverage.from.as_ref().map(|_| Role::Name);
        for role in N::ROLES.iter().copied().chain(name).chain(answer_beside) {
            reading.columns.require(role)?;
        }
        reading.columns.warn_of_unread(
            &[N::ROLES, &[Role::Id, Role::Name], if N::IS_MARKED { &[Role::Answer] } else { &[] }]
                .concat(),
        );
        self.assignment.encoding = encoding;
        self.coverage.assignment.encoding = encoding.map(|encoding| encoding.name().to_lowercase());
        self.coverage.assignment.columns = reading.columns.recorded();
        Ok(())
    }

    fn read_posing(&mut self, section: &Section) -> Result<()> {
        self.assignment.has_handout = section.read("handout", Raw::truth)?.unwrap_or(false);
        self.assignment.points = section.read("points", Points::read)?.unwrap_or_default();
        self.coverage.assignment.handout = self.assignment.has_handout.then_some(true);
        self.coverage.assignment.points = self.assignment.points.recorded();
        Ok(())
    }

    fn read_draw(&mut self, section: &Section) -> Result<()> {
        let section = &self.in_force(section);
        let seed = section.read("seed", |raw| raw.number(i64::MIN, i64::MAX))?.unwrap_or(0);
        let each = section.read("each", |raw| raw.number(1, MAX_EACH))?.unwrap_or(1);
        let spreads = section.read("spread", Raw::truth)?.unwrap_or(false);
        let roster = section
            .get("from")
            .filter(|_| matches!(self.assignment.class, Some(Class::Roster { .. })));
        let is_deal = matches!(self.assignment.class, Some(Class::Deal { .. }));
        if let Some(raw) = section.get("each").filter(|_| roster.is_none() && !is_deal) {
            return Err(raw.fail(
                "this is for the people of a roster; name one with `from`, or draw a `sample` \
                 instead",
            ));
        }
        self.draw = match (roster, section.get("sample")) {
            (Some(_), Some(sample)) => {
                return Err(sample.fail(
                    "`from` names a roster, which already says how many to draw; remove `sample`, \
                     or give each person several with `each`",
                ));
            }
            (Some(from), None) => {
                self.coverage.roster_rows = Some(self.carried.rows.len() as u64);
                self.coverage.assignment.each = Some(each).filter(|&each| each > 1);
                Some(Draws {
                    each: each.into(),
                    seed,
                    is_roster: true,
                    spreads,
                    label: from.label(),
                })
            }
            (None, Some(sample)) => {
                let each = sample.number(1, i64::MAX as u64)?;
                self.coverage.sample = Some(each);
                Some(Draws { each, seed, is_roster: false, spreads, label: sample.label() })
            }
            (None, None) => None,
        };
        if self.draw.is_some() {
            self.coverage.seed = Some(seed);
            self.coverage.spread = spreads.then_some(true);
        } else if !self.assignment.is_dealt_already() {
            let idle =
                section.get("seed").into_iter().chain(section.get("spread").filter(|_| spreads));
            idle.for_each(|raw| {
                raw.warn("nothing is drawn without `sample` or a roster, so this has no effect")
            });
        }
        if let Some(raw) =
            section.get("spread").filter(|_| spreads && roster.is_some() && each == 1)
        {
            raw.warn(
                "one for each person cannot run from easy to hard; raise `each`, or remove this",
            );
        }
        Ok(())
    }

    fn check_posing(&self, section: &Section) -> Result<()> {
        let poses = section
            .get("answers")
            .or(section.get("handout").filter(|_| self.assignment.has_handout));
        if let Some(raw) = poses.filter(|_| self.listed.is_none() && self.draw.is_none()) {
            return Err(raw.fail(
                "this needs to know what is posed; add a `sample`, a list, or a roster with `from`",
            ));
        }
        let dropping = Vec::from_iter(
            self.in_force(section).0.into_iter().filter(|raw| DROPPING_KEYS.contains(&&*raw.key)),
        );
        if let Some(raw) = dropping.first().filter(|_| self.assignment.beside.is_some()) {
            raw.warn(format!(
                "every submission is in marks.csv, but {} may leave some out of the other tables; \
                 to keep them all, remove that",
                listed(dropping.iter().map(|raw| format!("`{}`", raw.key)))
            ));
        }
        Ok(())
    }

    pub fn map<T>(self, convert: impl Fn(I) -> T) -> Narrowing<T> {
        let Self { listed, carried, draw, assignment, typed, coverage } = self;
        let listed = listed.map(|listed| listed.into_iter().map(convert).collect());
        Narrowing { listed, carried, draw, assignment, typed, coverage }
    }
}

/// An instance as text; `[1, 2, 3]` is as good as `"1 2 3"`.
fn joined_text(item: &Raw) -> Result<String> {
    match &item.value {
        Value::List(parts) => {
            Ok(parts.iter().map(Raw::text).collect::<Result<Vec<_>>>()?.join(" "))
        }
        _ => item.text().map(String::from),
    }
}
