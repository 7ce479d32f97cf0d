//! How a kind of experiment writes its instances, in a config and in a file.

use crate::results::format::assignment::ColumnRole;

pub trait Notation {
    type Instance;
    /// The config key that lists instances.
    const KEY: &'static str;
    /// The column that holds them, and then any that holds a target.
    const ROLES: &'static [ColumnRole];

    /// The plural noun for instances, in messages.
    const NOUN: &'static str;
    /// The noun for answers. `None` if this kind cannot be marked.
    const ANSWER_NOUN: Option<&'static str>;
    const IS_MARKED: bool = Self::ANSWER_NOUN.is_some();

    /// Parses an instance. A target from a separate column is appended after ` = `.
    fn parse(&self, text: &str) -> Result<Self::Instance, String>;

    /// Whether a cell can only be an instance, rather than some other text that happens to parse.
    fn is_unmistakable(&self, cell: &str) -> bool {
        self.parse(cell).is_ok()
    }

    /// Whether a cell of another column is probably an instance, even if invalid under these rules.
    fn looks_like_instance(&self, cell: &str) -> bool {
        self.is_unmistakable(cell)
    }

    fn looks_like_answer(&self, _: &str) -> bool {
        false
    }
}
