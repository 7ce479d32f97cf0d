//! All the words of a chart: the user's, or else plain English from the columns' meanings.

use super::points::BIN_START;
use super::spec::{Figure, Mark, Notes};
use super::survey::{Survey, key_count};
use crate::table::{Column, Labels, Value};
use crate::text::words::{capitalised, counted, grouped, uncapitalised};

impl Figure {
    fn all_labels(&self) -> impl Iterator<Item = &Labels> {
        self.labels.iter().chain([&self.extras.labels])
    }

    pub(super) fn label_for(&self, name: &str) -> Option<&str> {
        self.all_labels().find_map(|labels| labels.get(name))
    }

    /// Where a value stands among the labels, or else after them all.
    pub(super) fn label_rank(&self, name: &str) -> usize {
        if self.label_for(name).is_none() {
            return usize::MAX;
        }
        self.all_labels().flat_map(Labels::names).position(|key| key == name).unwrap_or_default()
    }

    /// A warning, if some of its words seem to be meant for LaTeX.
    pub(super) fn latex_warning(&self) -> Option<String> {
        let labels = self
            .labels
            .iter()
            .flat_map(|labels| labels.names().filter_map(|name| labels.get(name)));
        let mut words = [&self.title, &self.subtitle, &self.x_label, &self.y_label]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .chain(labels);
        let warning = "its words are plain text, so LaTeX such as $x$ is drawn as it is; type letters such as θ themselves";
        words.any(|text| text.matches('$').count() > 1).then(|| warning.into())
    }

    /// A paper has captions instead.
    fn has_usual_words(&self) -> bool {
        !self.size.is_some_and(|size| size.is_for_a_paper())
    }

    pub(super) fn shows_usual_notes(&self) -> bool {
        self.notes.as_ref().map_or(self.has_usual_words(), |notes| *notes == Notes::Usual(true))
    }
}

impl Survey<'_> {
    fn meaning(&self, column: &str) -> String {
        self.table.column(column).and_then(|it| it.meaning.clone()).unwrap_or_default()
    }

    pub fn axis_label(&self, axis: usize) -> String {
        let given = [&self.figure.x_label, &self.figure.y_label][axis].clone();
        let usual = self.meaning(["x", "y"][axis]);
        let is_usual_log =
            self.figure.logs()[axis] && self.figure.has_usual_words() && !usual.is_empty();
        given.unwrap_or_else(|| if is_usual_log { format!("{usual} (log scale)") } else { usual })
    }

    pub fn colour_label(&self) -> String {
        self.meaning("colour")
    }

    /// The title, and the subtitle.
    pub fn headings(&self) -> [String; 2] {
        let Figure { title, subtitle, extras, .. } = self.figure;
        let [x, y] = ["x", "y"].map(|column| uncapitalised(without_unit(&self.meaning(column))));
        let usual = match self.mark {
            _ if !extras.title.is_empty() => extras.title.clone(),
            Mark::Line | Mark::Points => capitalised(&format!("{y} against {x}")),
            Mark::Bars | Mark::Box | Mark::Histogram => capitalised(&format!("{y} by {x}")),
            Mark::Heat => format!("{} by {x} and {y}", without_unit(&self.colour_label())),
        };
        let or = |given: &Option<String>, usual| {
            given.clone().or(self.figure.has_usual_words().then_some(usual)).unwrap_or_default()
        };
        [or(title, usual), or(subtitle, extras.subtitle.clone())]
    }

    pub fn notes(&self, strategies: &[String]) -> Vec<String> {
        let Figure { notes, extras, .. } = self.figure;
        if !self.figure.shows_usual_notes() {
            return if let Some(Notes::Own(lines)) = notes { lines.clone() } else { Vec::new() };
        }
        let mut notes = extras.notes_for.as_ref().map_or(Vec::new(), |notes| notes(strategies));
        notes.extend(extras.notes.iter().cloned());
        let [low, high] = ["low", "high"].map(|column| uncapitalised(&self.meaning(column)));
        notes.extend(match self.mark {
            _ if low.is_empty() || self.figure.is_built_in() && !extras.title.is_empty() => None,
            Mark::Box => Some("A box holds the middle half, with a stroke at the median. Its whiskers reach the least and the greatest.".into()),
            Mark::Line => Some(format!("A band runs from {low} to {high}.")),
            _ => Some(format!("A whisker runs from {low} to {high}.")),
        });
        notes.extend(self.omissions().iter().map(|sentence| capitalised(sentence) + "."));
        notes
    }

    /// What an axis calls a value.
    pub fn name(&self, value: &Value) -> String {
        let spelled = value.to_string();
        let label = self.figure.label_for(&spelled).filter(|_| {
            value.number().is_none() || self.series.of(std::slice::from_ref(value)).is_none()
        });
        label.map_or(
            spelled.replace('-', if value.number().is_some() { "−" } else { "-" }),
            String::from,
        )
    }

    pub fn panel_name(&self, values: &[Value]) -> String {
        self.group_name(&self.table.columns, values)
    }

    pub fn series_name(&self, values: &[Value]) -> String {
        self.group_name(&self.table.columns[key_count(self.table) - values.len()..], values)
    }

    fn group_name(&self, columns: &[Column], values: &[Value]) -> String {
        let part = |(column, value): (&Column, &Value)| {
            let spelled = value.to_string();
            let heading = column.meaning.as_deref().unwrap_or(&column.name);
            let is_renamed = self.figure.label_for(&column.name).is_some();
            let speaks_for_itself =
                spelled.starts_with(char::is_alphabetic) && !["true", "false"].contains(&&*spelled);
            match (self.figure.label_for(&spelled), value) {
                (Some(label), _) => label.to_owned(),
                (_, Value::Whole(count)) if column.name == "dice_count" && !is_renamed => {
                    counted(count, "die")
                }
                _ if speaks_for_itself || column.name == "experiment" || heading.is_empty() => {
                    spelled
                }
                _ if heading.ends_with(BIN_START) => format!("{heading} {spelled}"),
                (_, Value::Empty) => format!("{heading}: none"),
                (_, Value::Whole(number)) => format!("{heading}: {}", grouped(number)),
                _ => format!("{heading}: {spelled}"),
            }
        };
        Vec::from_iter(columns.iter().zip(values).map(part).filter(|part| !part.is_empty()))
            .join(", ")
    }

    /// About the user's labels that name nothing in the chart.
    pub fn unused_labels(&self) -> Vec<String> {
        let Figure { labels: Some(labels), extras, .. } = self.figure else { return Vec::new() };
        let places = [&self.panels, &self.series].into_iter().chain(self.names.iter().flatten());
        let mut known =
            Vec::from_iter(places.flat_map(|it| it.in_order().concat()).map(|it| it.to_string()));
        known.extend(self.table.columns.iter().map(|column| column.name.clone()));
        known
            .extend([extras.zero_label, extras.full_label].into_iter().flatten().map(String::from));
        let is_used = |key: &str| {
            known.iter().any(|name| name == key)
                || self
                    .table
                    .columns
                    .iter()
                    .any(|column| column.meaning.as_deref() == labels.get(key))
        };
        let names = Vec::from_iter(known.iter().take(500).map(String::as_str));
        labels.names().filter(|key| !is_used(key)).map(|key| Labels::unused(key, &names)).collect()
    }
}

/// "Difficulty" for "Difficulty (%)".
fn without_unit(label: &str) -> &str {
    label.rsplit_once(" (").filter(|_| label.ends_with(')')).map_or(label, |(start, _)| start)
}
