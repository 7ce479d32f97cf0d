//! Finding right answers that were handed in under the wrong question, or a classmate's id.

use std::collections::HashMap;

use rayon::prelude::*;

use super::Marking;
use super::answer_text::unwrapped;
use super::item::{Item, Posed};
use crate::text::typed::excerpt;
use crate::verdict::{Mark, Verdict};

/// The work grows with the square of the class, so it is done only up to this many questions,
/// and this many pairs of a question and an answer.
const MOST_ITEMS: usize = 5_000;
const MOST_PAIRS: usize = 300_000;

impl<I: Clone + PartialEq + Send + Sync> Marking<I> {
    /// By the place of a question that earns nothing: a note on an unused answer that solves it.
    pub(super) fn misplaced(
        &self,
        mark: &(impl Fn(&I, &str) -> Mark + Sync),
    ) -> HashMap<usize, String> {
        let solves = |instance: &I, text: &str| {
            matches!(mark(instance, &unwrapped(text)).verdict, Verdict::Shortest | Verdict::Valid)
        };
        let (mut unsolved, mut unused) = (Vec::new(), Vec::new());
        for (place, item) in
            self.items.iter().enumerate().take_while(|_| self.items.len() <= MOST_ITEMS)
        {
            let Posed::Instance(instance) = &item.posed else { continue };
            let texts = item.answer.iter().flat_map(|it| it.earlier.iter().chain([&it.text]));
            // "No solution" says nothing of which puzzle is meant.
            let is_unused = |text: &&String| {
                text.contains(|c: char| c.is_ascii_digit()) && !solves(instance, text)
            };
            unused.extend(texts.filter(is_unused).map(|text| (item, text)));
            if item.correction.is_none()
                && item.answer.as_ref().is_none_or(|it| !solves(instance, &it.text))
            {
                unsolved.push((place, item, instance));
            }
        }
        let most_unused =
            MOST_PAIRS / unsolved.iter().filter(|it| it.1.answer.is_none()).count().max(1);
        let note = |&(place, item, instance): &(usize, &Item<I>, &I)| {
            let others = unused.iter().take(most_unused).filter(|_| item.answer.is_none());
            let own = unused.iter().filter(|(other, _)| {
                other.person == item.person && other.question != item.question
            });
            let (other, text) =
                own.take(20).chain(others).find(|(_, text)| solves(instance, text))?;
            let under = match other.person == item.person {
                true => format!("question {}", other.question),
                false => self.name_of(other.person as usize),
            };
            Some((
                place,
                format!("is solved by {}, which was handed in under {under}", excerpt(text)),
            ))
        };
        unsolved.par_iter().filter_map(note).collect()
    }
}
