//! The keys that declare the gradebook's column and its scale.

use super::keys;
use super::raw::{Section, Setting};
use crate::classroom::{GradebookSettings, parse_points};
use crate::error::Result;
use crate::input::Labelled;
use crate::results::Decimal;
use crate::results::format::assignment::AssignmentSettings;

impl GradebookSettings {
    /// `None` if there is no gradebook to write.
    pub(super) fn read(section: &Section) -> Result<Option<Self>> {
        let is_new_column = section.read(keys::NEW_COLUMN, Setting::boolean)?.unwrap_or(false);
        let out_of = section.read(keys::OUT_OF, read_out_of)?;
        let Some(setting) = section.get(keys::GRADEBOOK) else {
            for setting in
                [keys::NEW_COLUMN, keys::OUT_OF].iter().filter_map(|key| section.get(key))
            {
                setting.warn(
                    "this is about gradebook.csv; add `gradebook`, with your column's header",
                );
            }
            return Ok(None);
        };
        if section.get(keys::ANSWERS).is_none() {
            setting.warn("there are no grades without `answers`, so this has no effect yet");
            return Ok(None);
        }
        let header = Labelled { value: setting.text()?.trim().to_owned(), label: setting.label() };
        Ok(Some(Self { header, is_new_column, out_of }))
    }

    /// Records the settings for the manifest.
    pub(super) fn record(&self, recorded: &mut AssignmentSettings) {
        let text = |points: &Labelled<u64>| {
            Decimal::from_ten_thousandths(points.value.into()).to_trimmed_string()
        };
        recorded.gradebook = Some(self.header.value.clone());
        recorded.new_column = self.is_new_column.then_some(true);
        recorded.out_of = self.out_of.as_ref().map(text);
    }
}

fn read_out_of(setting: &Setting) -> Result<Labelled<u64>> {
    match parse_points(setting.text()?) {
        Ok(value @ 1..) => Ok(Labelled { value, label: setting.label() }),
        _ => Err(setting.error(
            "give the assignment's maximum grade, above 0 and up to a million, as in out_of = 100",
        )),
    }
}
