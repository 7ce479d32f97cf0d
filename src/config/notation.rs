//! How a kind of experiment writes its instances, in a config and in a file.

use super::columns::Role;

pub trait Notation {
    type Instance;
    /// The config key that lists instances.
    const KEY: &'static str;
    /// The column that holds them, and then any that holds a target.
    const ROLES: &'static [Role];

    /// A file's target comes after ` = `.
    fn parse(&self, text: &str) -> Result<Self::Instance, String>;

    /// Whether a cell can only be an instance, rather than some other text that happens to parse.
    fn is_unmistakable(&self, cell: &str) -> bool {
        self.parse(cell).is_ok()
    }
}
