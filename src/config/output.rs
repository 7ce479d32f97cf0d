//! The `[output]` section.

use std::path::Path;

use super::raw::{Section, Setting};
use super::{figures, keys};
use crate::error::Result;
use crate::figure::Fonts;
use crate::results::OutputSettings;

pub fn read(section: &Section, folder: &Path) -> Result<OutputSettings> {
    let defaults = OutputSettings::default();
    let rows = |setting: &Setting| setting.number(1, i64::MAX as u64);
    let font = |setting: &Setting| {
        Fonts::load(&setting.path(folder)?).map_err(|error| error.or_at(setting.label()))?;
        Ok(setting.unresolved_path()?.to_string_lossy().replace('\\', "/"))
    };
    Ok(OutputSettings {
        charts: section.read(keys::CHARTS, Setting::names)?.unwrap_or(defaults.charts),
        reports: section.read(keys::REPORTS, Setting::names)?.unwrap_or(defaults.reports),
        csv: section.read(keys::CSV, Setting::named)?.unwrap_or(defaults.csv),
        split_rows: section.read(keys::SPLIT_ROWS, rows)?,
        max_rows: section.read(keys::MAX_ROWS, rows)?.unwrap_or(defaults.max_rows),
        size: section.read(keys::SIZE, |setting| setting.parse(str::parse))?,
        grey: section.read(keys::GREY, Setting::boolean)?,
        font_size: section.read(keys::FONT_SIZE, figures::font_size)?,
        outlines: section.read(keys::OUTLINES, Setting::boolean)?,
        font: section.read(keys::FONT, font)?,
    })
}
