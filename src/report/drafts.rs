//! Charts and reports on their way into the results folder. Each waits on disk, so that memory
//! does not grow with their number, and one that fails does not stop the others.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::chart::{self, Chart};
use crate::failure::{Failure, Result};
use crate::store::{ChartFormat, Ready, path_in};
use crate::text::typed::excerpt;

/// Each picture being rasterised takes about 20 MB.
const MOST_PICTURES_AT_ONCE: usize = 8;

pub struct Drafts<'a> {
    folder: &'a Path,
    formats: &'a [ChartFormat],
    numbered: AtomicU64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    ready: Vec<Ready>,
    /// With the path of the file that each cost.
    failures: Vec<(String, Failure)>,
    to_rasterise: Vec<Picture>,
    missing_glyphs: BTreeSet<char>,
}

struct Picture {
    svg: PathBuf,
    experiment: Option<String>,
    name: String,
}

impl<'a> Drafts<'a> {
    pub fn new(folder: &'a Path, formats: &'a [ChartFormat]) -> Self {
        Self { folder, formats, numbered: AtomicU64::new(0), state: Mutex::default() }
    }

    pub fn folder(&self) -> &Path {
        self.folder
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An unused path. It ends in `name`, for the sake of error messages.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{}-{name}", self.numbered.fetch_add(1, Ordering::Relaxed)))
    }

    pub fn add(&self, ready: Ready) {
        self.state().ready.push(ready);
    }

    /// Has `write` make the file `name` at a path of its own, and notes how that went.
    pub fn attempt<T>(
        &self,
        experiment: Option<&str>,
        name: &str,
        write: impl FnOnce(&Path) -> Result<T>,
    ) -> Option<T> {
        let path = self.path(name);
        let written = write(&path).and_then(|result| {
            self.add(Ready::drawn(path, experiment, name)?);
            Ok(result)
        });
        self.noting_failure(experiment, name, written)
    }

    fn noting_failure<T>(
        &self,
        experiment: Option<&str>,
        name: &str,
        result: Result<T>,
    ) -> Option<T> {
        result
            .map_err(|failure| self.state().failures.push((path_in(experiment, name), failure)))
            .ok()
    }

    /// Drafts a chart in every wanted format, and returns its SVG.
    pub fn add_chart(&self, experiment: Option<&str>, chart: &Chart) -> Option<String> {
        let name = |format: &ChartFormat| format!("{}.{format}", chart.name);
        let svg = self.noting_failure(experiment, &name(self.formats.first()?), chart.to_svg())?;
        let write = |path: &Path| std::fs::write(path, &svg).map_err(Failure::writing(path));
        for format in self.formats {
            let name = name(format);
            match format {
                ChartFormat::Svg => drop(self.attempt(experiment, &name, write)),
                ChartFormat::Png => {
                    let path = self.path(&name);
                    if self.noting_failure(experiment, &name, write(&path)).is_some() {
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
            self.attempt(picture.experiment.as_deref(), &picture.name, |path| {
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

    /// The complete files in the order of their paths, and why there are not more.
    pub fn finish(self) -> (Vec<Ready>, Option<Failure>) {
        let State { mut ready, mut failures, .. } = std::mem::take(&mut *self.state());
        ready.sort_by(|a, b| a.record.path.cmp(&b.record.path));
        failures.sort_by(|a, b| a.0.cmp(&b.0));
        let paths = Vec::from_iter(failures.iter().map(|(path, _)| path.as_str())).join(", ");
        let failure = failures.first().map(|(_, failure)| {
            let paths = excerpt(&paths);
            Failure::new(format!("{failure}\nEverything is up to date except {paths}"))
        });
        (ready, failure)
    }
}
