//! What is printed when a run ends.

use std::fmt::Write;

use super::kinds::subject_of;
use super::lead::Lead;
use super::results::Results;
use crate::failure::Result;
use crate::store::Folder;

const MOST_ROWS_TO_CHECK: usize = 10;

/// For each experiment that `wanted` accepts by name: any assignment, and then its figures.
pub fn headline(folder: &Folder, wanted: impl Fn(&str) -> bool) -> Result<String> {
    let mut text = String::new();
    for results in Results::shown(folder.dir(), folder.manifest()) {
        if wanted(results.name()) {
            let lead = lead(folder, &results)?;
            let figures = subject_of(&results)?.headline(&results)?;
            let _ = write!(text, "\n{}\n{lead}{figures}", results.name());
        }
    }
    Ok(text)
}

fn lead(folder: &Folder, results: &Results) -> Result<String> {
    let lead = Lead::read(results, MOST_ROWS_TO_CHECK)?;
    let mut lines = Vec::from_iter(lead.sentences.iter().map(|sentence| format!("  {sentence}\n")));
    lines.extend(
        lead.heading_to_check().map(|heading| format!("\n  {heading}\n{}\n", lead.to_check)),
    );
    for (purpose, name) in &lead.files {
        lines.push(format!(
            "  {purpose}: {}\n",
            folder.dir().join(results.name()).join(name).display()
        ));
    }
    lines.extend(
        (!lead.is_empty()).then(|| "\n  puzzlelab's own figures for what is posed:\n".to_owned()),
    );
    Ok(lines.concat())
}
