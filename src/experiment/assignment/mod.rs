//! Dealing instances to people, keeping the deal, and marking their answers, for every kind of
//! puzzle.
//!
//! | word | meaning |
//! |---|---|
//! | roster | the people in a `from` file that has no instances |
//! | deal | who has which instances, leavers included |
//! | sheet | one person's instances, or the one set that everybody has |
//! | question | an instance's number on its sheet |
//! | submission | one row of an `answers` file |

mod answer_columns;
mod answers;
mod choosing;
pub mod class;
mod deal;
mod dealing;
mod earlier;
mod joining;
mod marks;
mod posed;
mod recognising;

pub use choosing::Choosing;
pub use deal::{Deal, Roster};
pub use earlier::{DEAL_FILE, Earlier, Fate};
pub use marks::{Mark, Marking};
pub use posed::Posed;
