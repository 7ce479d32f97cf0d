//! The keys that narrow an experiment to a list or a sample.

use super::columns::Columns;
use super::list_file::{self, Carried};
use super::notation::Notation;
use super::raw::{Raw, Section, Value};
use super::{Loading, path_from};
use crate::failure::{Failure, Result};
use crate::format::Coverage;
use crate::sheet::column_key;
use crate::store::Checksum;

pub const KEYS: [&str; 4] = ["from", "sample", "seed", "columns"];
/// For the kinds whose instances can be posed and answered.
pub const POSING_KEYS: [&str; 1] = ["spread"];

pub struct Narrowing<I> {
    /// Instances from the config, or from a file's rows.
    pub listed: Option<Vec<I>>,
    /// A `from` file's other columns: a row per listed instance, or per person to deal to.
    pub carried: Carried,
    pub draw: Option<Draws>,
    /// For the manifest: the instances that the config itself lists, and the other keys.
    pub typed: Option<Vec<String>>,
    pub coverage: Coverage,
}

/// How many instances to draw, for a sample or a roster.
pub struct Draws {
    pub wanted: u64,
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
            carried: Carried::default(),
            draw: None,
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
        let seed = section.read("seed", |raw| raw.number(i64::MIN, i64::MAX))?.unwrap_or(0);
        let columns = Columns::read(section, N::ROLES)?;
        if let Some(raw) = section.get("from") {
            narrowing.read_file(raw, notation, &columns, seed, loading)?;
        }
        N::ROLES.iter().try_for_each(|&role| columns.require(role))?;
        narrowing.coverage.columns = columns.recorded();
        if let Some(raw) = section.get("sample") {
            if narrowing.draw.is_some() {
                return Err(raw.fail(
                    "`from` names a roster, which already says how many to draw; remove `sample`",
                ));
            }
            let wanted = raw.number(1, i64::MAX as u64)?;
            narrowing.draw =
                Some(Draws { wanted, seed, is_roster: false, spreads: false, label: raw.label() });
            narrowing.coverage.sample = Some(wanted);
        }
        match (&narrowing.draw, section.get("seed")) {
            (Some(_), _) => narrowing.coverage.seed = Some(seed),
            (None, Some(raw)) => {
                raw.warn("nothing is drawn without `sample` or a roster, so this has no effect")
            }
            (None, None) => {}
        }
        if let Some(raw) = section.get("spread")
            && raw.truth()?
        {
            match &mut narrowing.draw {
                Some(draws) if !draws.is_roster => {
                    draws.spreads = true;
                    narrowing.coverage.spread = Some(true);
                }
                _ => raw.warn("only a `sample` is spread, so this has no effect"),
            }
        }
        Ok(narrowing)
    }

    fn read_file<N: Notation<Instance = I>>(
        &mut self,
        raw: &Raw,
        notation: &N,
        columns: &Columns,
        seed: i64,
        loading: &mut Loading,
    ) -> Result<()> {
        let path = path_from(raw, &loading.folder)?;
        if !path.exists() {
            return Err(raw.fail(format!(
                "there is no file {}; check the name, and note that paths in a config start at \
                 the config's folder",
                path.display()
            )));
        }
        let file = list_file::read(&path, notation, columns)?;
        self.coverage.from = Some(raw.text()?.into());
        self.coverage.from_checksum =
            Some(Checksum::of_file(&path).map_err(Failure::reading(&path))?);
        match (file.instances, &self.listed) {
            (Some(_), Some(_)) => {
                return Err(
                    raw.fail(format!("`from` and `{}` both list what to run; remove one", N::KEY))
                );
            }
            (Some(instances), None) => self.listed = Some(instances),
            (None, _) => {
                let wanted = file.carried.rows.len() as u64;
                self.draw = Some(Draws {
                    wanted,
                    seed,
                    is_roster: true,
                    spreads: false,
                    label: raw.label(),
                });
                self.coverage.roster_rows = Some(wanted);
            }
        }
        self.carried = file.carried;
        loading.notices.push(file.notice);
        Ok(())
    }

    /// Which of the carried cells holds the answer to a listed instance.
    pub fn answer_column(&self) -> Option<usize> {
        let columns = &self.carried.columns;
        let place = columns.iter().position(|column| column_key(column) == "answer");
        place.filter(|_| self.coverage.roster_rows.is_none())
    }

    pub fn map<T>(self, convert: impl Fn(I) -> T) -> Narrowing<T> {
        let listed = self.listed.map(|listed| listed.into_iter().map(convert).collect());
        Narrowing {
            listed,
            carried: self.carried,
            draw: self.draw,
            typed: self.typed,
            coverage: self.coverage,
        }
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
