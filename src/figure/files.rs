//! Converts figures' SVGs to their formats, and stages the files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::font::Fonts;
use super::keys::Figure;
use super::{pdf, png};
use crate::error::{Error, Result};
use crate::results::{ChartFormat, StagingArea};
use crate::text::parse::excerpt;

/// Limits memory: the total for all the pictures that are rasterised at once.
const MAX_PIXELS: f64 = 20e6;

/// Converts an SVG to a file of the given format.
pub fn convert(svg: &str, format: ChartFormat, fonts: &Fonts) -> Result<Vec<u8>> {
    match format {
        ChartFormat::Svg => Ok(fonts.portable_svg(svg)?.into_bytes()),
        ChartFormat::Png => png::from_tree(&fonts.parse(svg)?),
        ChartFormat::Pdf if fonts.is_variable() => {
            pdf::from_tree(&fonts.parse(&fonts.outlined_svg(svg)?)?, fonts)
        }
        ChartFormat::Pdf => pdf::from_tree(&fonts.parse(svg)?, fonts),
    }
}

/// A queue of pictures for the results folder. Their SVGs wait on disk, and are converted in
/// parallel.
pub struct PictureQueue<'a> {
    staging: &'a StagingArea,
    pub fonts: &'a Fonts,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    pending: Vec<PendingPicture>,
    missing_glyphs: BTreeSet<char>,
    max_pixels: f64,
}

struct PendingPicture {
    svg: PathBuf,
    experiment: Option<String>,
    name: String,
    format: ChartFormat,
}

impl<'a> PictureQueue<'a> {
    pub fn new(staging: &'a StagingArea, fonts: &'a Fonts) -> Self {
        Self { staging, fonts, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Queues a figure's SVG for each of its formats. `stem` is the files' path from the
    /// experiment's folder, without the extension.
    pub fn add(&self, experiment: Option<&str>, stem: &str, figure: &Figure, svg: &str) {
        let path = self.staging.path(&format!("{stem}.svg"));
        let shapes = match figure.outlines {
            Some(true) => self.fonts.outlined_svg(svg),
            _ => Ok(svg.to_owned()),
        };
        let written =
            shapes.and_then(|svg| std::fs::write(&path, svg).map_err(Error::cannot_write(&path)));
        if self.staging.record_error(experiment, &format!("{stem}.svg"), written).is_none() {
            return;
        }
        let mut state = self.state();
        state.missing_glyphs.extend(self.fonts.missing_glyphs(svg));
        state.max_pixels = state
            .max_pixels
            .max(png::pixels(figure.size.unwrap_or_default().millimetres()).iter().product());
        state.pending.extend(figure.formats.iter().flatten().map(|&format| PendingPicture {
            svg: path.clone(),
            experiment: experiment.map(String::from),
            name: format!("{stem}.{format}"),
            format,
        }));
    }

    /// Stages the files of the queued pictures. Returns a warning if the fonts lack some glyphs.
    pub fn finish(&self) -> Option<String> {
        let State { pending, missing_glyphs, max_pixels } = std::mem::take(&mut *self.state());
        let stage = |picture: &PendingPicture| {
            self.staging.stage_with(picture.experiment.as_deref(), &picture.name, |path: &Path| {
                let svg = std::fs::read_to_string(&picture.svg)
                    .map_err(Error::cannot_read(&picture.svg))?;
                std::fs::write(path, convert(&svg, picture.format, self.fonts)?)
                    .map_err(Error::cannot_write(path))
            });
        };
        let (rasters, vectors): (Vec<_>, Vec<_>) =
            pending.into_iter().partition(|picture| picture.format == ChartFormat::Png);
        let batch_size = (MAX_PIXELS / max_pixels).clamp(1.0, 8.0) as usize;
        rasters
            .chunks(batch_size)
            .chain(vectors.chunks(8))
            .for_each(|batch| batch.par_iter().for_each(stage));
        (!missing_glyphs.is_empty()).then(|| {
            format!(
                "the font of the charts has no {}, so PNG and PDF files show boxes instead; name a \
                 font file that has them, with font = \"NAME.ttf\" under [output]",
                excerpt(&missing_glyphs.iter().collect::<String>())
            )
        })
    }
}
