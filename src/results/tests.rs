use std::path::Path;

use super::*;

fn open(dir: &Path) -> ResultsFolder {
    ResultsFolder::open(dir, LockMode::Exclusive, EditPolicy::Protect).unwrap()
}

#[track_caller]
fn assert_fails<T>(result: crate::error::Result<T>, cause: &str) {
    let message = result.err().expect("it should fail").to_string();
    assert!(message.contains(cause), "{message}");
}

fn stage(folder: &ResultsFolder, names: &[&str], text: &str) -> Vec<StagedFile> {
    let draft = |name: &&str| {
        std::fs::write(folder.work_path(name), text).unwrap();
        StagedFile::derived(folder.work_path(name), Some("x"), name).unwrap()
    };
    names.iter().map(draft).collect()
}

/// A folder where `a b c` were being replaced by `a b d`, and the process died after `steps`.
fn killed_after(steps: usize) -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    let mut folder = open(dir.path());
    folder.commit(Manifest::default(), stage(&folder, &["a", "b", "c"], "old")).unwrap();
    let journal =
        folder.begin(Manifest::default(), stage(&folder, &["a", "b", "d"], "new")).unwrap();
    for (draft, name) in journal.moves.iter().take(steps) {
        std::fs::rename(dir.path().join(draft), dir.path().join(name)).unwrap();
    }
    if steps > 3 {
        std::fs::remove_file(dir.path().join("x/c")).unwrap();
    }
    if steps > 4 {
        std::fs::write(dir.path().join(manifest::FILE_NAME), journal.next.to_toml().unwrap())
            .unwrap();
    }
    dir
}

#[test]
fn a_commit_killed_at_any_step_is_finished_by_the_next_to_open() {
    for steps in 0..=5 {
        let dir = killed_after(steps);
        let folder = open(dir.path());
        let read =
            |name| std::fs::read_to_string(dir.path().join("x").join(name)).unwrap_or_default();
        assert_eq!(["a", "b", "c", "d"].map(read), ["new", "new", "", "new"]);
        assert_eq!(folder.manifest().files.iter().filter(|file| folder.is_intact(file)).count(), 3);
    }
}

#[test]
fn finishing_a_commit_spares_files_edited_since() {
    let dir = killed_after(1);
    for name in ["x/b", "x/c"] {
        std::fs::write(dir.path().join(name), "mine").unwrap();
    }
    let folder = open(dir.path());
    assert_eq!(
        ["x/b", "x/c"].map(|name| std::fs::read(dir.path().join(name)).unwrap()),
        [b"mine"; 2]
    );
    assert_fails(folder.check_replaceable(["x/b".into()]), "it was edited");
}

#[test]
fn a_file_edited_during_a_run_stops_the_commit() {
    let dir = tempfile::tempdir().unwrap();
    let mut folder = open(dir.path());
    folder.commit(Manifest::default(), stage(&folder, &["a"], "old")).unwrap();
    folder.check_replaceable(["x/a".into()]).unwrap();
    std::fs::write(dir.path().join("x/a"), "mine").unwrap();
    assert_fails(
        folder.commit(Manifest::default(), stage(&folder, &["a"], "new")),
        "it was edited",
    );
    assert_eq!(std::fs::read(dir.path().join("x/a")).unwrap(), b"mine");
}

#[test]
fn shards_share_a_folder_but_runs_do_not() {
    let dir = tempfile::tempdir().unwrap();
    let attempt = |access| ResultsFolder::open(dir.path(), access, EditPolicy::Protect);
    let shard = attempt(LockMode::Shared).unwrap();
    attempt(LockMode::Shared).unwrap();
    assert_fails(attempt(LockMode::Exclusive), "it is busy");
    drop(shard);
    let _run = attempt(LockMode::Exclusive).unwrap();
    assert_fails(attempt(LockMode::Shared), "it is busy");
    assert_fails(attempt(LockMode::Exclusive), "it is busy");
}

#[test]
fn a_manifest_cannot_point_outside_its_folder() {
    let dir = killed_after(5);
    let text = std::fs::read_to_string(dir.path().join(manifest::FILE_NAME)).unwrap();
    assert!(Manifest::parse(&text).is_ok());
    assert!(
        matches!(Manifest::parse(&text.replace("x/a", "../a")), Err(manifest::ManifestError::Damaged(cause)) if cause.contains("lies outside"))
    );
    assert!(matches!(
        Manifest::parse(&text.replace("format = 1", "format = 2")),
        Err(manifest::ManifestError::Newer(2))
    ));
}
