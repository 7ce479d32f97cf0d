//! Which instances an experiment covers: all, those listed, a sample, or a roster's.

use super::draw::{Drawing, Watch};
use super::population::{Pick, Population};
use super::spread::Strata;
use crate::config::{Carried, Draws, Narrowing};
use crate::failure::Result;

/// The setting in which an experiment chooses its instances.
pub struct Choosing<'a> {
    pub watch: Watch<'a>,
    pub warnings: Vec<String>,
}

pub struct Choice<I> {
    /// `None` for all. Until [`Self::make`], these are the listed ones.
    pub picks: Option<Vec<Pick<I>>>,
    pub carried: Carried,
    draws: Option<Draws>,
}

impl<I> Choice<I> {
    pub fn new(narrowing: Narrowing<I>) -> Self {
        let pick = |(row, instance)| Pick { instance, row: Some(row) };
        Self {
            picks: narrowing
                .listed
                .map(|listed| listed.into_iter().enumerate().map(pick).collect()),
            carried: narrowing.carried,
            draws: narrowing.draw,
        }
    }

    pub fn is_drawn(&self) -> bool {
        self.draws.is_some()
    }

    /// How many picks there will be, checking what can be checked without drawing.
    pub fn planned<P: Population<Instance = I>>(&self, populations: &[P]) -> Result<Option<u64>> {
        let Some(draws) = &self.draws else {
            return Ok(self.picks.as_ref().map(|picks| picks.len() as u64));
        };
        for population in populations {
            Drawing::new(population, self.picks.as_deref(), draws, draws.wanted)?.check_size()?;
        }
        Ok(Some(draws.wanted.saturating_mul(populations.len() as u64)))
    }

    /// Draws, if there is anything to draw.
    pub fn make<P: Population<Instance = I>>(
        &mut self,
        populations: &[P],
        choosing: &mut Choosing,
    ) -> Result<()> {
        let Some(draws) = &self.draws else { return Ok(()) };
        let mut picks = Vec::new();
        for population in populations {
            let mut drawing = Drawing::new(population, self.picks.as_deref(), draws, draws.wanted)?;
            let mut drawn = sample(&mut drawing, draws.spreads, choosing)?;
            if draws.is_roster {
                drawn.iter_mut().enumerate().for_each(|(row, pick)| pick.row = Some(row));
            }
            picks.append(&mut drawn);
        }
        self.picks = Some(picks);
        Ok(())
    }
}

/// All that the drawing wants.
fn sample<P: Population>(
    drawing: &mut Drawing<P>,
    spreads: bool,
    choosing: &mut Choosing,
) -> Result<Vec<Pick<P::Instance>>> {
    let wanted = drawing.wanted() as usize;
    let drawn = if spreads {
        let mut strata = Strata::draw(drawing, choosing.watch)?;
        choosing.warnings.extend(strata.doubt.take());
        strata.take(wanted)
    } else {
        std::iter::from_fn(|| drawing.next(choosing.watch).transpose())
            .take(wanted)
            .collect::<Result<_>>()?
    };
    if drawn.len() < wanted {
        return Err(drawing.shortfall());
    }
    Ok(drawn.into_iter().map(|drawn| drawn.pick).collect())
}
