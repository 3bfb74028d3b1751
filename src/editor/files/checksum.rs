//! A file's checksum, which tells whether it has changed since it was read.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::CrcReader;
use serde::{Deserialize, Serialize};

/// Tells a file's contents from others. Its time of change would not: copies and touches alter that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Checksum {
    crc: u32,
    /// Modulo 2^32.
    length: u32,
}

impl Checksum {
    pub(super) fn of_what_was_read(reader: &CrcReader<impl Read>) -> Self {
        Self { crc: reader.crc().sum(), length: reader.crc().amount() }
    }

    /// `None` where there is no plain file, and so nothing to destroy.
    pub(crate) fn of(path: &Path) -> io::Result<Option<Self>> {
        if !path.is_file() {
            return Ok(None);
        }
        let mut reader = CrcReader::new(File::open(path)?);
        io::copy(&mut reader, &mut io::sink())?;
        Ok(Some(Self::of_what_was_read(&reader)))
    }
}
