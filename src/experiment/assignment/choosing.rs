//! The setting in which an experiment chooses its instances, and what comes of that.

use encoding_rs::Encoding;

use super::earlier::Earlier;
use crate::experiment::draw::Watch;
use crate::failure::Result;
use crate::store::Checksum;

pub struct Choosing<'a> {
    pub watch: Watch<'a>,
    pub earlier: &'a Earlier,
    /// As the manifest will have them.
    pub settings: &'a toml::Table,
    /// Who was dealt, added and left, and how people were told apart.
    pub notices: Vec<String>,
    pub warnings: Vec<String>,
    /// Identifies the instances, where they depend on an earlier deal as well as on the settings.
    pub basis: Option<Checksum>,
    /// An earlier deal that must be on disk, under this name, before the new tables are.
    pub deal_to_keep: Option<(String, Vec<u8>)>,
}

impl<'a> Choosing<'a> {
    pub fn new(watch: Watch<'a>, earlier: &'a Earlier, settings: &'a toml::Table) -> Self {
        Self {
            watch,
            earlier,
            settings,
            notices: Vec::new(),
            warnings: Vec::new(),
            basis: None,
            deal_to_keep: None,
        }
    }

    /// Sets the earlier deal aside under the first free name, and warns with `cause`.
    pub fn keep_earlier_deal(
        &mut self,
        cause: &str,
        encoding: Option<&'static Encoding>,
    ) -> Result<()> {
        let Some(bytes) = self.earlier.to_keep(encoding)? else { return Ok(()) };
        let name = |number: u64| format!("deal-before-{number}.csv");
        let path = |number: u64| self.earlier.folder.join(name(number));
        let free = (1..).find(|&number| path(number).symlink_metadata().is_err()).unwrap_or(1);
        // A run that was cut short may have kept it already.
        let is_kept = std::fs::read(path(free - 1)).is_ok_and(|last| last == bytes);
        let name = name(free - u64::from(is_kept));
        self.warnings.push(format!("{cause}. The earlier deal is kept as {name}"));
        self.deal_to_keep = (!is_kept).then_some((name, bytes));
        Ok(())
    }
}
