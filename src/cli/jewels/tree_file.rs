//! Writes the image of a search tree without overwriting the user's files.
//!
//! An image is stamped with a checksum of the rest of it. So a file may be replaced exactly when
//! this program drew it and it has not changed since.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use crate::error::{Error, Result};
use crate::figure::{Fonts, convert, png_chunk};
use crate::jewels::Strategy;
use crate::results::ChartFormat;
use crate::text::named::Named;

/// Far more than any tree takes.
const MAX_BYTES: u64 = 1 << 24;

impl ChartFormat {
    /// The bytes that follow the stamp: a PNG must close with its end chunk.
    fn trailer_length(self) -> usize {
        match self {
            Self::Svg | Self::Pdf => 0,
            Self::Png => 12,
        }
    }

    /// A comment, of the same length for every picture.
    fn stamp(self, image: &[u8]) -> Vec<u8> {
        let comment = format!("puzzlelab search tree {:016x}", xxh3_64(image));
        match self {
            Self::Svg => format!("<!-- {comment} -->\n").into_bytes(),
            Self::Pdf => format!("\n% {comment}\n").into_bytes(),
            Self::Png => png_chunk(b"tEXt", format!("Comment\0{comment}").as_bytes()),
        }
    }

    fn stamped(self, image: &[u8]) -> Vec<u8> {
        let (head, trailer) = image.split_at(image.len() - self.trailer_length());
        [head, &self.stamp(image), trailer].concat()
    }

    fn is_stamped(self, file: &[u8]) -> bool {
        let stamp_length = self.stamp(&[]).len();
        file.len().checked_sub(stamp_length + self.trailer_length()).is_some_and(|head| {
            self.stamped(&[&file[..head], &file[head + stamp_length..]].concat()) == file
        })
    }
}

pub struct TreeFile {
    path: PathBuf,
    format: ChartFormat,
}

impl TreeFile {
    /// Checks that `path` can be used. With a strategy, `tree.svg` becomes `tree-bfs.svg`.
    pub fn new(path: &Path, strategy: Option<Strategy>) -> Result<Self> {
        let ending = path.extension().unwrap_or_default();
        let format = ending.to_str().and_then(ChartFormat::from_name).ok_or_else(|| {
            let name = path.display().to_string();
            Error::at(
                "--tree",
                format!("{name:?} is not a picture's name; end it with .svg, .png or .pdf"),
            )
        })?;
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(strategy.map_or(".".to_owned(), |strategy| format!("-{strategy}.")));
        name.push(ending);
        let file = Self { path: path.with_file_name(name), format };
        file.check_replaceable()?;
        Ok(file)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn check_replaceable(&self) -> Result<()> {
        let refusal = |cause| Err(Error::at(self.path.display(), cause));
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        match std::fs::metadata(&self.path) {
            _ if folder.is_some_and(|folder| !folder.is_dir()) => {
                refusal("there is no such folder; create it, or give --tree another name")
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            Ok(metadata) if !metadata.is_file() => {
                refusal("this is not a file; give --tree another name")
            }
            _ => {
                let mut bytes = Vec::new();
                File::open(&self.path)
                    .and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes))
                    .map_err(Error::cannot_read(&self.path))?;
                if bytes.is_empty() || self.format.is_stamped(&bytes) {
                    return Ok(());
                }
                refusal(
                    "this file exists, and is not a tree as puzzlelab drew it; delete it, or give \
                     --tree another name",
                )
            }
        }
    }

    pub fn write(&self, svg: &str) -> Result<()> {
        let image = convert(svg, self.format, &Fonts::default())?;
        std::fs::write(&self.path, self.format.stamped(&image)).map_err(|error| {
            Error::at(
                self.path.display(),
                format!("cannot write it: {error}; give --tree another name or folder"),
            )
        })
    }
}
