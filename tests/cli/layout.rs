//! The layers of `src/`, and the order of the files within each folder.

use std::collections::{BTreeMap, BTreeSet};

use crate::lab::{files, project};

const SHARED: &[&str] = &["text", "error", "console", "verdict", "statistics", "testing"];
const PUZZLES: &[&str] = &["dice", "jewels"];
const DATA: &[&str] = &["results", "input", "spreadsheet"];
const ANALYSIS: &[&str] = &["query", "table", "figure"];
const MEASURING: &[&str] = &["experiment", "sweep"];
const PRODUCTS: &[&str] = &["report", "classroom"];
const COMMAND: &[&str] = &["cli", "run", "config"];

/// Each layer, and those that it may import besides itself and [`SHARED`].
const LAYERS: [(&[&str], &[&[&str]]); 7] = [
    (SHARED, &[]),
    (PUZZLES, &[]),
    (DATA, &[PUZZLES]),
    (ANALYSIS, &[DATA]),
    (MEASURING, &[DATA, PUZZLES]),
    (PRODUCTS, &[MEASURING, ANALYSIS, DATA, PUZZLES]),
    (COMMAND, &[PRODUCTS, MEASURING, ANALYSIS, DATA, PUZZLES]),
];

/// The two modules outside those layers that may import a puzzle.
const KNOW_PUZZLES: [&str; 2] = ["error", "query/puzzles"];

type Path = Vec<String>;
type Graph = BTreeMap<Path, BTreeSet<Path>>;

fn path(text: &str) -> Path {
    text.split('/').map(String::from).collect()
}

/// Every path that starts at the front of `text`, which may branch as in `a::{b, c::D}`.
fn expand(text: &mut &str) -> Vec<Path> {
    *text = text.trim_start();
    if let Some(rest) = text.strip_prefix('{') {
        *text = rest;
        let mut paths = Vec::new();
        loop {
            paths.extend(expand(text));
            let end = text.find([',', '}']).unwrap();
            let is_last = text[end..].starts_with('}');
            *text = &text[end + 1..];
            if is_last {
                return paths;
            }
        }
    }
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let (name, rest) = text.split_at(end);
    *text = rest.strip_prefix("::").unwrap_or(rest);
    let tails = if rest.starts_with("::") { expand(text) } else { vec![Path::new()] };
    tails.into_iter().map(|tail| [vec![name.to_owned()], tail].concat()).collect()
}

/// The paths from the crate's root that a module names, outside its comments and tests.
fn named_paths(module: &Path, source: &str) -> BTreeSet<Path> {
    let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: String = source.lines().filter(|line| !line.trim().starts_with("//")).collect();
    let starts = ["crate::", "super::", "self::", "use "].map(|it| code.match_indices(it));
    let starts = starts.into_iter().flatten().filter(|(index, _)| !code[..*index].ends_with("::"));
    let absolute = |relative: Path| {
        relative.into_iter().fold(module.clone(), |mut whole, name| {
            match name.as_str() {
                "crate" => whole.clear(),
                "super" => drop(whole.pop()),
                "self" | "" => {}
                _ => whole.push(name),
            }
            whole
        })
    };
    let paths = |(index, _)| expand(&mut code[index..].trim_start_matches("use "));
    starts.flat_map(paths).map(absolute).collect()
}

fn sources() -> BTreeMap<Path, String> {
    let sources = files(&project("src")).into_iter().filter_map(|(file, bytes)| {
        let module = path(file.strip_suffix(".rs")?.trim_end_matches("/mod"));
        let is_test = module.iter().any(|name| name == "tests");
        (!is_test && !["lib.rs", "main.rs"].contains(&&*file))
            .then(|| (module, String::from_utf8(bytes).unwrap()))
    });
    sources.collect()
}

/// By module, the modules that define what it imports.
fn imports(sources: &BTreeMap<Path, String>) -> Graph {
    let named: Graph =
        sources.iter().map(|(module, text)| (module.clone(), named_paths(module, text))).collect();
    let module_of = |item: &Path| {
        (1..=item.len())
            .rev()
            .map(|length| item[..length].to_vec())
            .find(|it| named.contains_key(it))
    };
    // Follows a folder's `use` down to the file that has the item.
    let home_of = |item: &Path| {
        let mut home = module_of(item)?;
        let Some(name) = item.get(home.len()) else { return Some(home) };
        while let Some(deeper) = (named[&home].iter().filter(|it| it.last() == Some(name)))
            .filter_map(module_of)
            .find(|it| it.len() > home.len() && it.starts_with(&home))
        {
            home = deeper;
        }
        Some(home)
    };
    let homes = |items: &BTreeSet<Path>| items.iter().filter_map(home_of).collect();
    named.iter().map(|(module, items)| (module.clone(), homes(items))).collect()
}

fn edges(graph: &Graph) -> impl Iterator<Item = (&Path, &Path)> {
    graph.iter().flat_map(|(from, imported)| imported.iter().map(move |to| (from, to)))
}

fn against_layers(graph: &Graph) -> Vec<String> {
    let is_allowed = |(from, to): &(&Path, &Path)| {
        let (own, lower) = LAYERS.iter().find(|(own, _)| own.contains(&&*from[0])).unwrap();
        [own, &SHARED].into_iter().chain(*lower).any(|layer| layer.contains(&&*to[0]))
            || PUZZLES.contains(&&*to[0]) && KNOW_PUZZLES.contains(&&*from.join("/"))
    };
    let mixes_puzzles = |(from, to): &(&Path, &Path)| {
        from[0] != to[0] && [from, to].iter().all(|it| PUZZLES.contains(&&*it[0]))
    };
    let wrong = edges(graph).filter(|edge| !is_allowed(edge) || mixes_puzzles(edge));
    wrong.map(|(from, to)| format!("{} -> {}", from.join("/"), to.join("/"))).collect()
}

/// The imports between siblings, be they files or folders, that lie on a cycle.
fn cycles(graph: &Graph) -> Vec<String> {
    let mut siblings = Graph::new();
    for (from, to) in edges(graph) {
        if let Some(depth) = from.iter().zip(to).position(|(a, b)| a != b) {
            siblings.entry(from[..=depth].to_vec()).or_default().insert(to[..=depth].to_vec());
        }
    }
    let leads_back = |(from, to): &(&Path, &Path)| {
        let (mut seen, mut stack) = (BTreeSet::new(), vec![*to]);
        while let Some(next) = stack.pop() {
            stack.extend(siblings.get(next).into_iter().flatten().filter(|it| seen.insert(*it)));
        }
        seen.contains(from)
    };
    let on_cycles = edges(&siblings).filter(leads_back);
    on_cycles.map(|(from, to)| format!("{} -> {}", from.join("/"), to.join("/"))).collect()
}

#[test]
fn each_folder_imports_only_the_layers_that_it_may() {
    let wrong = against_layers(&imports(&sources()));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn no_siblings_import_each_other_in_a_cycle() {
    let found = cycles(&imports(&sources()));
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_stray_import_is_found_however_it_is_written() {
    let with = |module: &str, line: &str| {
        let mut sources = sources();
        sources.get_mut(&path(module)).unwrap().insert_str(0, line);
        imports(&sources)
    };
    let graph = with("sweep/shard", "use crate::{text::{format, parse}, query::Catalog};");
    assert!(against_layers(&graph).contains(&"sweep/shard -> query/catalog".into()));
    let graph = with("table/latex", "const N: u8 = super::super::dice::MAX_FACES;");
    assert!(against_layers(&graph).contains(&"table/latex -> dice/supply".into()));
    let graph = with("results/checksum", "use super::Manifest;");
    assert!(cycles(&graph).contains(&"results/checksum -> results/manifest".into()));
}
