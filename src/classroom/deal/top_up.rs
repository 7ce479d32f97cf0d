//! Deals each person the instances that they still lack from one population. The order of the
//! random draws decides existing deals, so it must not change.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::experiment::DrawSettings;
use crate::experiment::draw::{DrawnPick, ProgressCallback, Sampler};
use crate::experiment::population::{Level, Pick, Population};
use crate::experiment::rng::{LazyShuffle, SeededRng};
use crate::experiment::spread::Strata;

/// Sheets are dealt from at most this many distinct instances, or ten sheets' worth if that is
/// more.
const MAX_IN_DECKS: u64 = 10_000;
const SPARE_PER_SHEET: usize = 4;

pub struct TopUp<'a, P: Population> {
    pub population: &'a P,
    /// The instances to draw from, if the config lists them.
    pub listed: Option<&'a [Pick<P::Instance>]>,
    pub draws: &'a DrawSettings,
    /// Every instance that somebody has, or had before they left.
    pub held: FxHashSet<P::Instance>,
    /// How many people hold those.
    pub holders: usize,
}

impl<P: Population> TopUp<'_, P> {
    fn count_in(&self, hand: &[P::Instance]) -> usize {
        hand.iter().filter(|instance| self.population.contains(instance)).count()
    }

    /// Deals one instance each, all distinct. The person at position n of a new roster gets draw n.
    pub fn one_each(
        &self,
        hands: &mut [Vec<P::Instance>],
        positions: &[usize],
        progress: ProgressCallback,
    ) -> Result<()> {
        let lacking = hands.iter().filter(|hand| self.count_in(hand) == 0).count();
        let mut sampler = Sampler::new(
            self.population,
            self.listed,
            self.draws,
            (self.holders + lacking) as u64,
        )?;
        let mut drawn = 0;
        // Skipped draws are used once the sampler runs out.
        let mut skipped = VecDeque::new();
        for (hand, &position) in
            hands.iter_mut().zip(positions).filter(|(hand, _)| self.count_in(hand) == 0)
        {
            hand.push(loop {
                let Some(DrawnPick { pick, .. }) = sampler.next(progress)? else {
                    break skipped.pop_front().ok_or_else(|| sampler.shortfall_error())?;
                };
                drawn += 1;
                if self.held.contains(&pick.instance) {
                    continue;
                }
                if drawn > position.max(self.holders) {
                    break pick.instance;
                }
                skipped.push_back(pick.instance);
            });
        }
        Ok(())
    }

    /// Deals several each. Sheets overlap only once every drawn instance is dealt. Returns any
    /// warning.
    pub fn sheets(
        &self,
        hands: &mut [Vec<P::Instance>],
        progress: ProgressCallback,
    ) -> Result<Option<String>> {
        let each = self.draws.per_sheet as usize;
        let lacking: usize =
            hands.iter().map(|hand| each.saturating_sub(self.count_in(hand))).sum();
        if lacking == 0 {
            return Ok(None);
        }
        // Sheets that cannot be split evenly all take their extra instances from the same few
        // strata.
        let spare = if self.draws.is_stratified { SPARE_PER_SHEET * hands.len() } else { 0 };
        let wanted = ((self.held.len() + lacking + spare) as u64)
            .min(MAX_IN_DECKS.max(10 * self.draws.per_sheet));
        let mut sampler = Sampler::new(self.population, self.listed, self.draws, wanted)?;
        let strata = Strata::draw(&mut sampler, self.draws.is_stratified, progress)?;
        let warning = strata.uneven_warning(&sampler, each);
        let deck = |(stratum, cards)| Deck::new(stratum, cards, &self.held);
        let mut decks: Vec<_> = strata.by_stratum.into_iter().map(deck).collect();
        let mut dealer =
            SeededRng::new(self.draws.seed, !self.population.stream() ^ self.held.len() as u64);
        for hand in hands {
            if self.fill(hand, &mut decks, &mut dealer)? < each {
                return Err(sampler.shortfall_error_for(self.draws.per_sheet));
            }
        }
        Ok(warning)
    }

    /// Fills a hand from its least represented strata, and returns its new count of this
    /// population.
    fn fill(
        &self,
        hand: &mut Vec<P::Instance>,
        decks: &mut [Deck<P::Instance>],
        dealer: &mut SeededRng,
    ) -> Result<usize> {
        let each = self.draws.per_sheet as usize;
        let had = self.count_in(hand);
        let mut counts: Vec<_> = decks.iter_mut().map(|deck| (deck, 0)).collect();
        for instance in hand.iter().filter(|instance| {
            self.draws.is_stratified && had < each && self.population.contains(instance)
        }) {
            let stratum = self.population.stratum(self.population.level(instance)?);
            if let Some((_, count)) = counts.iter_mut().find(|(deck, _)| deck.stratum == stratum) {
                *count += 1;
            }
        }
        let mut in_hand: FxHashSet<_> = hand.iter().cloned().collect();
        let mut added = Vec::new();
        while had + added.len() < each {
            let Some(rarest) = (0..counts.len()).min_by_key(|&index| counts[index].1) else {
                break;
            };
            let (deck, count) = &mut counts[rarest];
            match deck.take(&in_hand, dealer) {
                Some(card) => {
                    *count += 1;
                    in_hand.insert(card.pick.instance.clone());
                    added.push((card.level, card.pick.instance.clone()));
                }
                None => drop(counts.remove(rarest)),
            }
        }
        if self.draws.is_stratified {
            added.sort_by_key(|&(level, _)| level);
        }
        hand.extend(added.into_iter().map(|(_, instance)| instance));
        Ok(self.count_in(hand))
    }
}

/// The instances of one stratum: first those that nobody has, and then all of them, reshuffled
/// whenever they run out.
struct Deck<I> {
    stratum: Level,
    cards: Vec<DrawnPick<I>>,
    order: VecDeque<usize>,
}

impl<I: Eq + std::hash::Hash> Deck<I> {
    fn new(stratum: Level, cards: Vec<DrawnPick<I>>, held: &FxHashSet<I>) -> Self {
        let order =
            (0..cards.len()).filter(|&card| !held.contains(&cards[card].pick.instance)).collect();
        Self { stratum, cards, order }
    }

    /// The next card that is not `in_hand`, if there is one.
    fn take(&mut self, in_hand: &FxHashSet<I>, dealer: &mut SeededRng) -> Option<&DrawnPick<I>> {
        for may_reshuffle in [true, false] {
            while let Some(card) = self.order.pop_front() {
                if !in_hand.contains(&self.cards[card].pick.instance) {
                    return Some(&self.cards[card]);
                }
            }
            if may_reshuffle {
                let mut shuffle = LazyShuffle::new(self.cards.len());
                self.order = std::iter::from_fn(|| shuffle.next(dealer)).collect();
            }
        }
        None
    }
}
