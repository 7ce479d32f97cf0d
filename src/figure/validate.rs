//! Rejects combinations of keys that make no sense.

use super::keys::Figure;
use super::marks::{self, Mark};
use super::terms::Role;
use super::{Expressions, Log};
use crate::error::Result;
use crate::text::format::join_list;
use crate::text::named::Named;

impl Figure {
    /// The figure's mark, or the default, which depends on whether `x` holds text.
    pub(super) fn resolve_mark(&self, is_text: bool) -> Mark {
        self.mark.unwrap_or(match (&self.colour, is_text) {
            (Some(_), _) => Mark::Heat,
            (None, true) => Mark::Bars,
            (None, false) => Mark::Line,
        })
    }

    /// Rejects a key that only other marks accept. `false`, `""` and `[]` count as unset.
    pub(super) fn check_keys(&self, mark: Mark) -> Result<()> {
        let is_meaningful = |value: &toml::Value| match value {
            toml::Value::Boolean(is_set) => *is_set,
            toml::Value::String(text) => !text.is_empty(),
            toml::Value::Array(items) => !items.is_empty(),
            _ => true,
        };
        let given = toml::Table::try_from(self).map_err(|error| self.error(error))?;
        let mut keys = given.iter().filter(|(_, value)| is_meaningful(value)).map(|(key, _)| key);
        let Some(key) = keys.find(|key| marks::rejects(mark, key)) else { return Ok(()) };
        let others = Mark::ALL.iter().filter(|&&other| !marks::rejects(other, key));
        Err(self.error(format!(
            "`{key}` makes no sense for mark = \"{mark}\"; remove it, or change `mark`: it is for {}",
            join_list(others.map(|other| format!("\"{other}\"")))
        )))
    }

    /// Rejects keys that conflict with each other or with the types of the columns.
    pub(super) fn check_types(&self, is_text: impl Fn(Role) -> bool) -> Result<()> {
        let properties = self.resolve_mark(is_text(Role::X)).properties();
        let ([log_x, log_y], [x_range, y_range]) = (self.log_axes(), self.ranges());
        let has_categories = is_text(Role::X) || properties.is_categorical[0];
        let is_set = |key: Option<bool>| key == Some(true);
        let reaches_zero = |range: Option<[f64; 2]>| range.is_some_and(|[low, _]| low <= 0.0);
        let conflicts = [
            (
                !properties.is_categorical[1] && is_text(Role::Y),
                "`y` holds text; give a number, or swap `x` and `y`",
            ),
            (
                [Role::Low, Role::High, Role::Colour, Role::Beneath].into_iter().any(&is_text),
                "`band`, `colour` and `beneath` take numbers, not text; for a colour for each name, use `series`",
            ),
            (is_text(Role::Hollow), "`hollow` holds text; give a condition, such as solved < 100"),
            (
                is_text(Role::X) && (log_x || x_range.is_some() || !properties.accepts("sort")),
                "`x` holds text, so it has no logarithm, range, bins or order of size; use mark = \"bars\", and `where` to keep some",
            ),
            (
                is_text(Role::Y) && y_range.is_some(),
                "`y` holds text, so it has no range; use `where` to keep some",
            ),
            (
                properties.is_categorical[0] && log_x || properties.is_categorical[1] && log_y,
                "this `mark` gives each value a place of its own, so that axis cannot be logarithmic; change `log`",
            ),
            (
                self.log == Some(Log::Colour) && !properties.accepts("colour"),
                "log = \"colour\" makes no sense without a heat map's colours; use \"x\", \"y\" or \"xy\"",
            ),
            (
                has_categories && (is_set(self.diagonal) || is_set(self.trend)),
                "`diagonal` and `trend` need numbers on both axes; remove it, or change `x`",
            ),
            (
                properties.accepts("stack")
                    && !log_y
                    && y_range.is_some_and(|[low, high]| low > 0.0 || high < 0.0),
                "bars start at zero, so `y_range` must hold 0; widen it, or use mark = \"points\"",
            ),
            (
                log_x && reaches_zero(x_range) || log_y && reaches_zero(y_range),
                "a logarithmic axis has no 0; start its range above it, such as at 1",
            ),
            (
                is_set(self.stack) && log_y,
                "lengths do not add up on a logarithmic axis; remove `stack`, or change `log`",
            ),
            (
                (is_set(self.stack) || is_set(self.share))
                    && !Expressions::all(&self.band).is_empty(),
                "a `band` has no place in a `stack` or a `share`; remove one of them",
            ),
        ];
        match conflicts.into_iter().find(|(applies, _)| *applies) {
            Some((_, cause)) => Err(self.error(cause)),
            None => Ok(()),
        }
    }
}
