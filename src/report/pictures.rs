//! Charts on their way into files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::chart::{self, Chart};
use crate::failure::Failure;
use crate::store::{ChartFormat, Drafts};
use crate::text::typed::excerpt;

/// Each picture being rasterised takes about 20 MB.
const MOST_PICTURES_AT_ONCE: usize = 8;

pub struct Pictures<'a> {
    drafts: &'a Drafts,
    formats: &'a [ChartFormat],
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    to_rasterise: Vec<Picture>,
    missing_glyphs: BTreeSet<char>,
}

struct Picture {
    svg: PathBuf,
    experiment: Option<String>,
    name: String,
}

impl<'a> Pictures<'a> {
    pub fn new(drafts: &'a Drafts, formats: &'a [ChartFormat]) -> Self {
        Self { drafts, formats, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Drafts a chart in every wanted format, and returns its SVG.
    pub fn add_chart(&self, experiment: Option<&str>, chart: &Chart) -> Option<String> {
        let name = |format: &ChartFormat| format!("{}.{format}", chart.name);
        let svg =
            self.drafts.noting_failure(experiment, &name(self.formats.first()?), chart.to_svg())?;
        let write = |path: &Path| std::fs::write(path, &svg).map_err(Failure::writing(path));
        for format in self.formats {
            let name = name(format);
            match format {
                ChartFormat::Svg => drop(self.drafts.attempt(experiment, &name, write)),
                ChartFormat::Png => {
                    let path = self.drafts.path(&name);
                    if self.drafts.noting_failure(experiment, &name, write(&path)).is_some() {
                        let experiment = experiment.map(String::from);
                        let mut state = self.state();
                        state.missing_glyphs.extend(chart::missing_glyphs(&svg));
                        state.to_rasterise.push(Picture { svg: path, experiment, name });
                    }
                }
            }
        }
        Some(svg)
    }

    /// Makes the PNG files of the charts added so far, and returns any warning about them.
    pub fn rasterise(&self) -> Option<String> {
        let pictures = std::mem::take(&mut self.state().to_rasterise);
        let rasterise = |picture: &Picture| {
            self.drafts.attempt(picture.experiment.as_deref(), &picture.name, |path| {
                let svg = std::fs::read_to_string(&picture.svg)
                    .map_err(Failure::reading(&picture.svg))?;
                std::fs::write(path, chart::to_png(&svg)?).map_err(Failure::writing(path))
            });
        };
        pictures.chunks(MOST_PICTURES_AT_ONCE).for_each(|some| some.par_iter().for_each(rasterise));
        let missing = String::from_iter(&self.state().missing_glyphs);
        (!missing.is_empty()).then(|| {
            format!(
                "the font of the PNG charts has no {}, so they show boxes instead; use the SVG \
                 files, with charts = [\"svg\"] under [output], or names in other letters",
                excerpt(&missing)
            )
        })
    }
}
