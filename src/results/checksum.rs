//! Checksums for detecting changed files: XXH3, 128 bits, as `xxhsum -H2` prints them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksum(String);

impl Checksum {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self::from_bits(xxh3_128(bytes.as_ref()))
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        Ok(Self::from_hasher(&hash(File::open(path)?)?))
    }

    /// Concatenates two checksums, so that the first remains a prefix of the result.
    pub fn concat(&self, other: &Self) -> Self {
        Self(format!("{self}{other}"))
    }

    /// Whether a text file had this checksum before its line ends were converted, as git does.
    pub(super) fn matches_with_other_line_endings(&self, path: &Path) -> io::Result<bool> {
        let mut file = File::open(path)?;
        let mut block = vec![0; 1 << 16];
        // A semicolon table ends its rows in CRLF, but keeps LF within a quoted cell.
        let mut hashers = [Xxh3::new(), Xxh3::new()];
        let mut is_quoted = false;
        while let length @ 1.. = file.read(&mut block)? {
            let mut with_lf = Vec::new();
            let mut with_crlf = Vec::new();
            for &byte in block[..length].iter().filter(|&&byte| byte != b'\r') {
                is_quoted ^= byte == b'"';
                with_lf.push(byte);
                if byte == b'\n' && !is_quoted {
                    with_crlf.push(b'\r');
                }
                with_crlf.push(byte);
            }
            hashers[0].update(&with_lf);
            hashers[1].update(&with_crlf);
        }
        Ok(hashers.iter().any(|hasher| Self::from_hasher(hasher) == *self))
    }

    pub(super) fn from_hasher(hasher: &Xxh3) -> Self {
        Self::from_bits(hasher.digest128())
    }

    fn from_bits(bits: u128) -> Self {
        Self(format!("{bits:032x}"))
    }
}

pub(super) fn hash(mut reader: impl Read) -> io::Result<Xxh3> {
    let mut hasher = Xxh3::new();
    let mut buffer = vec![0; 1 << 16];
    loop {
        match reader.read(&mut buffer)? {
            0 => return Ok(hasher),
            length => hasher.update(&buffer[..length]),
        }
    }
}

impl std::fmt::Display for Checksum {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}
