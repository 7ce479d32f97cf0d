//! Unvalidated settings with their source locations, from config keys or from flags.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::keys::{ConfigKey, RangeInVary};
use crate::error::{Error, Result};
use crate::text::format::with_thousands_separators;
use crate::text::named::Named;
use crate::text::parse::{excerpt, format_choices, parse_integer};
use crate::text::path::expand_home;

pub const BACKSLASH_ADVICE: &str = "in double quotes a backslash starts an escape; write the path \
                                    with forward slashes, \"C:/data/class.csv\", or in single \
                                    quotes";

pub struct ConfigFile {
    pub path: PathBuf,
    pub text: String,
    /// Each `--set`, as it was typed.
    pub overrides: Vec<String>,
    line_starts: Vec<usize>,
    /// Accumulated since the last call of [`Location::take_warnings`].
    warnings: RefCell<Vec<String>>,
}

impl ConfigFile {
    pub fn new(path: PathBuf, text: String, overrides: &[String]) -> Self {
        let after_ends = text.match_indices('\n').map(|(end, _)| end + 1);
        let line_starts = [0].into_iter().chain(after_ends).collect();
        Self {
            path,
            text,
            overrides: overrides.to_vec(),
            line_starts,
            warnings: RefCell::default(),
        }
    }
}

#[derive(Clone)]
pub enum Location {
    Config(Rc<ConfigFile>, Position),
    /// A flag of a command that has no config.
    CommandLine,
}

/// In the order in which a config's settings are given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Position {
    Offset(usize),
    /// An index into [`ConfigFile::overrides`].
    Override(usize),
}

impl Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::CommandLine => f.write_str("the command line"),
            Self::Config(file, Position::Override(index)) => {
                write!(f, "--set {}", excerpt(&file.overrides[*index]))
            }
            Self::Config(file, Position::Offset(offset)) => {
                let offset = file.text.floor_char_boundary(*offset);
                let line = file.line_starts.partition_point(|&start| start <= offset);
                let column = file.text[file.line_starts[line - 1]..offset].chars().count() + 1;
                write!(f, "{}:{line}:{column}", file.path.display())
            }
        }
    }
}

impl Location {
    pub fn position(&self) -> Option<Position> {
        if let Self::Config(_, position) = self { Some(*position) } else { None }
    }

    /// Emits a warning that already includes its location. Those from a config are buffered until
    /// their experiment has been read.
    pub fn warn(&self, warning: String) {
        match self {
            Self::Config(file, _) => file.warnings.borrow_mut().push(warning),
            Self::CommandLine => crate::console::warn(warning),
        }
    }

    pub fn take_warnings(&self) -> Vec<String> {
        if let Self::Config(file, _) = self { file.warnings.take() } else { Vec::new() }
    }
}

#[derive(Clone)]
pub enum RawValue {
    /// Numbers and booleans are also kept as text, as a flag would give them.
    Text(String),
    /// Shared, since `like` and `vary` copy their settings many times.
    List(Rc<[Setting]>),
    Table(Section),
}

#[derive(Clone)]
pub struct Setting {
    pub key: Rc<str>,
    pub key_location: Location,
    pub location: Location,
    pub value: RawValue,
}

impl Setting {
    /// A setting whose key and value share one location.
    pub fn at(location: &Location, key: &str, value: RawValue) -> Self {
        Self { key: key.into(), key_location: location.clone(), location: location.clone(), value }
    }

    /// The prefix for messages: the location and key, or the flag.
    pub fn label(&self) -> String {
        match self.location {
            Location::Config(..) => format!("{}: {}", self.location, self.key),
            Location::CommandLine => format!("--{}", self.key.replace('_', "-")),
        }
    }

    pub fn declaration(&self) -> Option<ConfigKey> {
        ConfigKey::named(&self.key)
    }

    pub fn error(&self, message: impl Display) -> Error {
        Error::at(self.label(), message)
    }

    /// For an error about a whole `[kind.NAME]` section.
    pub fn error_at_key(&self, message: impl Display) -> Error {
        Error::at(&self.key_location, message)
    }

    pub fn warn(&self, message: impl Display) {
        self.location.warn(format!("{}: {message}", self.label()));
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            RawValue::Text(text) => Ok(text),
            RawValue::List(_) => {
                Err(self.error("this takes one value, not a list; remove the square brackets"))
            }
            RawValue::Table(_) => {
                Err(self.error("this takes a value, not a table; write it as key = value"))
            }
        }
    }

    pub fn string(&self) -> Result<String> {
        self.text().map(String::from)
    }

    pub fn parse<T, E: Display>(&self, read: impl FnOnce(&str) -> Result<T, E>) -> Result<T> {
        read(self.text()?).map_err(|error| self.error(error))
    }

    /// The items of a list; a single value is a list of one.
    pub fn items(&self) -> &[Setting] {
        if let RawValue::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    pub fn non_empty_items(&self) -> Result<&[Setting]> {
        match self.items() {
            [] => Err(self.error("the list is empty; give at least one, or remove the key")),
            items => Ok(items),
        }
    }

    pub fn section(&self) -> Result<&Section> {
        self.table(
            "this should be a table; start it with a line in single square brackets, like \
             [output] or [dice.NAME]",
        )
    }

    /// The nested table, or an error with `advice` if the value is not one.
    pub fn table(&self, advice: impl Display) -> Result<&Section> {
        if let RawValue::Table(keys) = &self.value { Ok(keys) } else { Err(self.error(advice)) }
    }

    /// The value as a path, resolved against the config's `folder`.
    pub fn path(&self, folder: &Path) -> Result<PathBuf> {
        Ok(folder.join(self.unresolved_path()?))
    }

    /// The value as a path, with `~` expanded.
    pub fn unresolved_path(&self) -> Result<PathBuf> {
        let path = match self.text()? {
            "" => return Err(self.error("the path is empty; give one, or remove the key")),
            path if path.contains(char::is_control) => return Err(self.error(BACKSLASH_ADVICE)),
            // A config written on Windows should work anywhere.
            path if cfg!(not(windows)) => path.replace('\\', "/"),
            path => path.to_owned(),
        };
        expand_home(path.into()).map_err(|cause| self.error(cause))
    }

    pub fn boolean(&self) -> Result<bool> {
        self.parse(|text| {
            text.trim().to_lowercase().parse().map_err(|_| {
                format!("{:?} is neither true nor false; give one of those", excerpt(text))
            })
        })
    }

    /// An integer in `min..=max`.
    pub fn number<T: TryFrom<i64> + PartialOrd + Display + Copy>(
        &self,
        min: T,
        max: T,
    ) -> Result<T> {
        let fix = format!(
            "give a whole number from {} to {}",
            with_thousands_separators(min),
            with_thousands_separators(max)
        );
        if self.text()?.contains("..")
            && matches!(self.location, Location::Config(..))
            && self.declaration().is_some_and(|key| key.range_in_vary == RangeInVary::Expand)
        {
            return Err(self.error(format!(
                "this takes one number; to try each of a range, write vary = {{ {} = {:?} }}",
                self.key,
                excerpt(self.text()?)
            )));
        }
        let number =
            parse_integer(self.text()?).map_err(|cause| self.error(format!("{cause}; {fix}")))?;
        let in_range = T::try_from(number).ok().filter(|number| (min..=max).contains(number));
        in_range.ok_or_else(|| self.error(format!("{number} is out of range; {fix}")))
    }

    pub fn named<T: Named>(&self) -> Result<T> {
        self.parse(read_name)
    }

    /// A list of names, without repeats.
    pub fn names<T: Named + PartialEq>(&self) -> Result<Vec<T>> {
        let mut names = Vec::new();
        for item in self.items() {
            for word in item.text()?.split(',') {
                let name: T = read_name(word).map_err(|cause| item.error(cause))?;
                if names.contains(&name) {
                    return Err(
                        item.error(format!("`{}` is listed twice; remove one", name.name()))
                    );
                }
                names.push(name);
            }
        }
        Ok(names)
    }
}

fn read_name<T: Named>(text: &str) -> Result<T, String> {
    T::from_name(&text.trim().replace(['_', ' '], "-")).ok_or_else(|| {
        let known: Vec<_> = T::ALL.iter().map(|variant| variant.name()).collect();
        format!("{:?} is not known; {}", excerpt(text), format_choices(text, &known))
    })
}

/// The settings of one table, or of one command.
#[derive(Clone, Default)]
pub struct Section(pub Vec<Setting>);

impl Section {
    /// Settings from the flags that were given.
    pub fn from_flags<'a>(flags: impl IntoIterator<Item = (&'a str, &'a Option<String>)>) -> Self {
        let given = |(key, text): (&str, &Option<String>)| {
            Some(Setting::at(&Location::CommandLine, key, RawValue::Text(text.clone()?)))
        };
        Self(flags.into_iter().filter_map(given).collect())
    }

    /// Rejects any key that is not `known`. `locate_key` says where a misplaced key belongs.
    pub fn deny_unknown_keys(
        &self,
        known: &[&str],
        locate_key: fn(&str) -> Option<String>,
    ) -> Result<()> {
        let Some(unknown) = self.0.iter().find(|setting| !known.contains(&&*setting.key)) else {
            return Ok(());
        };
        let message = match locate_key(&unknown.key) {
            Some(section) => {
                format!("the key `{}` does not belong here; move it {section}", unknown.key)
            }
            None => format!(
                "the key `{}` is not known here; {}",
                excerpt(&unknown.key),
                format_choices(&unknown.key, known)
            ),
        };
        Err(Error::at(&unknown.key_location, message))
    }

    /// The settings of a table whose keys are all names of a `K`.
    pub fn read_map<K: Named + Ord, T>(
        &self,
        read: impl Fn(&Setting) -> Result<T>,
    ) -> Result<BTreeMap<K, T>> {
        self.deny_unknown_keys(&K::ALL.iter().map(|key| key.name()).collect::<Vec<_>>(), |_| None)?;
        let mut given = BTreeMap::new();
        for &key in K::ALL {
            if let Some(setting) = self.get(key.name()) {
                given.insert(key, read(setting)?);
            }
        }
        Ok(given)
    }

    /// Emits a warning that already includes its location, which is within this section.
    pub fn warn(&self, warning: String) {
        if let Some(setting) = self.0.first() {
            setting.location.warn(warning);
        }
    }

    pub fn get(&self, key: impl AsRef<str>) -> Option<&Setting> {
        self.0.iter().find(|setting| &*setting.key == key.as_ref())
    }

    /// Parses the setting with `read`, if it is present.
    pub fn read<T>(
        &self,
        key: impl AsRef<str>,
        read: impl FnOnce(&Setting) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }
}
