//! The last lines that a script has printed, for the window.

use std::collections::VecDeque;

use super::host::Stream;

const MAX_LINES: usize = 10_000;
/// A longer line is broken.
const MAX_LINE_BYTES: usize = 4096;

#[derive(Default)]
pub(crate) struct Transcript {
    /// They are bytes, since a character may come in two writes.
    lines: VecDeque<(Stream, Vec<u8>)>,
    is_line_open: bool,
}

impl Transcript {
    pub(crate) fn write(&mut self, stream: Stream, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n').flat_map(|line| line.chunks(MAX_LINE_BYTES)) {
            match self.lines.back_mut() {
                Some((own, line)) if self.is_line_open && *own == stream && line.len() < MAX_LINE_BYTES => {
                    line.extend(piece)
                }
                _ => self.lines.push_back((stream, piece.into())),
            }
            self.is_line_open = !piece.ends_with(b"\n");
            if self.lines.len() > MAX_LINES {
                self.lines.pop_front();
            }
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.lines.len()
    }

    pub(crate) fn lines(&self, range: std::ops::Range<usize>) -> impl Iterator<Item = (Stream, String)> {
        self.lines.range(range).map(|(stream, line)| (*stream, String::from_utf8_lossy(line).trim_end().into()))
    }
}
