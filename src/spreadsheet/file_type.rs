//! Rejects files that are not tables by their magic bytes, whatever their extension.

use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};

/// Each file type with its signatures, in lower case and without whitespace.
const SIGNATURES: [(&str, &[&[u8]]); 9] = [
    (
        "a web page or XML",
        &[
            b"<!doctype",
            b"<html",
            b"<table",
            b"<?xml",
            b"<meta",
            b"<head",
            b"<style",
            b"<div",
            b"<body",
            b"mime-version:",
        ],
    ),
    ("JSON", &[b"{\"", b"{}", b"[{", b"[\"", b"[[", b"[]"]),
    ("a Parquet file", &[b"par1"]),
    ("an Arrow or Feather file", &[b"arrow1", b"fea1"]),
    ("an SQLite database", &[b"sqliteformat"]),
    ("a PDF", &[b"%pdf-"]),
    ("rich text (RTF)", &[b"{\\rtf"]),
    ("a picture", &[b"\x89png", b"\xd8\xe0\x10jfif", b"gif89a"]),
    ("compressed with gzip", &[b"\x1f\x8b"]),
];

pub fn unsupported(path: &Path, kind: &str) -> Error {
    Error::at(
        path.display(),
        format!("this is {kind}, which is not read; save its rows as CSV or .xlsx"),
    )
}

pub fn reject_non_table(path: &Path) -> Result<()> {
    let mut start = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    read.map_err(Error::cannot_read(path))?;
    // Without byte order marks and UTF-16's NULs, a signature is the same in any encoding.
    start.retain(|byte| !byte.is_ascii_whitespace() && !b"\0\xEF\xBB\xBF\xFE\xFF".contains(byte));
    start.make_ascii_lowercase();
    let found = SIGNATURES
        .iter()
        .find(|(_, signatures)| signatures.iter().any(|signature| start.starts_with(signature)));
    found.map_or(Ok(()), |(kind, _)| Err(unsupported(path, kind)))
}
