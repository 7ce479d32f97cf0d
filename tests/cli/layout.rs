//! The order of the folders of `src/`.

use std::collections::{BTreeMap, BTreeSet};

use crate::lab::{files, project};

/// By folder or file directly in `src/`, the others that it names.
type Imports = BTreeMap<String, BTreeSet<String>>;

/// The first names of the paths that start at the crate's root, in a module that lies so deep.
fn roots(source: &str, depth: usize) -> BTreeSet<String> {
    let code = String::from_iter(source.lines().filter(|line| !line.trim().starts_with("//")));
    let first_name = |path: &str| {
        String::from_iter(path.trim().chars().take_while(|&c| c.is_alphanumeric() || c == '_'))
    };
    let mut names = BTreeSet::new();
    for root in ["crate::".to_owned(), "super::".repeat(depth)] {
        for path in code.split(&root).skip(1) {
            names.insert(first_name(path));
            let mut open = 0;
            for (place, sign) in path.char_indices() {
                open += i32::from(sign == '{') - i32::from(sign == '}');
                match (open, sign) {
                    (0, _) => break,
                    (1, '{' | ',') => drop(names.insert(first_name(&path[place + 1..]))),
                    _ => {}
                }
            }
        }
    }
    names
}

/// What is left once everything is taken away that imports nothing left: rings, and their users.
fn in_rings(mut imports: Imports) -> Imports {
    loop {
        let left = BTreeSet::from_iter(imports.keys().cloned());
        imports.iter_mut().for_each(|(own, it)| it.retain(|it| it != own && left.contains(it)));
        imports.retain(|_, imported| !imported.is_empty());
        if imports.len() == left.len() {
            return imports;
        }
    }
}

#[test]
fn no_folders_import_each_other_round_a_ring() {
    let mut imports = Imports::new();
    for (path, source) in files(&project("src")) {
        let Some(module) = path.strip_suffix(".rs") else { continue };
        let names = Vec::from_iter(module.trim_end_matches("/mod").split('/'));
        let imported = roots(&String::from_utf8(source).unwrap(), names.len());
        imports.entry(names[0].to_owned()).or_default().extend(imported);
    }
    assert!(imports["run"].contains("classroom"));
    assert_eq!(in_rings(imports.clone()), Imports::new());

    let stray = roots("use crate::{text::{words, typed}, run::Task};", 2);
    imports.get_mut("config").unwrap().extend(stray);
    assert!(in_rings(imports).contains_key("config"));
}
