//! Marks one question of one person, and lists the reasons to doubt the mark.

use super::answer_text::{is_answer, strip_markup};
use super::overrides::{Award, Override};
use crate::classroom::{Points, Puzzles};
use crate::input::UnreadableInstance;
use crate::results::format::assignment::ReviewReason;
use crate::spreadsheet::detect_coercion;
use crate::text::parse::excerpt;
use crate::verdict::{Assessment, Verdict};

/// One person's question.
pub struct Item {
    pub person: u32,
    pub question: u32,
    pub subject: Subject,
    pub answer: Option<Box<Answer>>,
    pub correction: Option<Box<Override>>,
}

pub enum Subject {
    /// An index into [`Puzzles`].
    Instance(usize),
    Unreadable(Box<UnreadableInstance>),
    NotDealt,
}

/// The answer that counts for a question.
#[derive(Default)]
pub struct Answer {
    pub text: String,
    pub line: u64,
    /// An error in its row, such as more cells than the header has.
    pub row_error: Option<String>,
    /// The instance that its row quotes, if that is not the one dealt.
    pub quoted: Option<String>,
    /// The answers that it replaces.
    pub replaced: Vec<String>,
    /// Doubts about whose the answer is, or whether it is the latest.
    pub doubts: Vec<(ReviewReason, String)>,
}

impl Item {
    pub fn award(&self) -> Option<Award> {
        self.correction.as_ref()?.award
    }

    /// In ten-thousandths, unless the person is excused.
    pub fn earned(&self, mark: &Assessment, points: &Points) -> Option<u128> {
        match self.award() {
            Some(Award::Excused) => None,
            Some(Award::Points(given)) => Some(given.into()),
            None => Some(points.ten_thousandths(mark.scored_as).into()),
        }
    }

    /// Whether something was handed in or corrected. An empty answer is right for a solved start.
    pub fn has_work(&self, mark: &Assessment) -> bool {
        let is_answered = self.answer.as_ref().is_some_and(|answer| is_answer(&answer.text));
        self.correction.is_some()
            || mark.verdict != Verdict::Missing
            || (is_answered && matches!(self.subject, Subject::Instance(_)))
    }

    pub fn mark_with_override(
        &self,
        puzzles: &dyn Puzzles,
    ) -> (Assessment, Vec<(ReviewReason, String)>) {
        let (mut marked, mut doubts) = self.evaluate(puzzles);
        if let Some(correction) = &self.correction {
            marked.note = prepend_note(&correction.note, &marked.note);
            doubts.retain(|_| correction.award.is_none());
            doubts.extend(correction.doubt.clone().map(|note| (ReviewReason::Identifier, note)));
        }
        (marked, doubts)
    }

    /// The mark before any override, and the doubts, each with any detail that the mark's note
    /// lacks.
    fn evaluate(&self, puzzles: &dyn Puzzles) -> (Assessment, Vec<(ReviewReason, String)>) {
        let mark = |instance: usize, text: &str| puzzles.mark(instance, &strip_markup(text));
        let (answer, instance) = match (&self.answer, &self.subject) {
            (_, Subject::NotDealt) => {
                let mark = Assessment::new(Verdict::Missing, "was dealt no such puzzle");
                return (mark, vec![(ReviewReason::NotDealt, String::new())]);
            }
            (None, _) => return (Assessment::new(Verdict::Missing, "no submission"), Vec::new()),
            (Some(answer), Subject::Unreadable(unreadable)) if is_answer(&answer.text) => {
                let mark = Assessment::new(Verdict::Unreadable, unreadable.cause.clone());
                return (mark, vec![(ReviewReason::Unreadable, String::new())]);
            }
            (Some(_), Subject::Unreadable(_)) => {
                return (Assessment::new(Verdict::Missing, ""), Vec::new());
            }
            (Some(answer), Subject::Instance(instance)) => (answer, *instance),
        };
        let mut marked = match &answer.row_error {
            Some(row_error) => Assessment::new(Verdict::Unreadable, row_error.clone()),
            None => mark(instance, &answer.text),
        };
        let mut doubts = answer.doubts.clone();
        let may_be_damaged =
            rank(marked.scored_as) == 0 && !answer.text.starts_with(char::is_alphabetic);
        if let Some(damage) = may_be_damaged.then(|| detect_coercion(&answer.text)).flatten() {
            doubts.push((
                ReviewReason::Spreadsheet,
                format!("a spreadsheet may have made {damage} of what was typed"),
            ));
        }
        let plain_doubts = [
            (marked.verdict == Verdict::Unreadable, ReviewReason::Unreadable),
            (marked.has_other_notation, ReviewReason::Notation),
        ];
        doubts.extend(
            plain_doubts
                .into_iter()
                .filter(|&(applies, _)| applies)
                .map(|(_, doubt)| (doubt, String::new())),
        );
        let replaced = answer.replaced.iter().map(|text| mark(instance, text).scored_as);
        let better = replaced
            .max_by_key(|&verdict| rank(verdict))
            .filter(|&best| rank(best) > rank(marked.scored_as));
        let better = better.map(|best| {
            (ReviewReason::ReplacesBetter, format!("replaces an earlier answer that was {best}"))
        });
        let quoted = answer.quoted.as_ref().map(|quoted| {
            (
                ReviewReason::QuotesAnother,
                format!("quotes {}, which was not dealt", excerpt(quoted)),
            )
        });
        for (doubt, note) in better.into_iter().chain(quoted) {
            marked.note = prepend_note(&note, &marked.note);
            doubts.push((doubt, String::new()));
        }
        (marked, doubts)
    }
}

fn prepend_note(first: &str, rest: &str) -> String {
    if rest.is_empty() { first.to_owned() } else { format!("{first}; {rest}") }
}

fn rank(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Shortest => 2,
        Verdict::Valid => 1,
        Verdict::Wrong | Verdict::Unreadable | Verdict::Missing => 0,
    }
}
