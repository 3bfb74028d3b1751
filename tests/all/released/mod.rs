//! What the releases' manuals showed keeps working: their command lines and their files.
//! These tests may gain cases. A change that needs one of them rewritten needs an upgrade step in `CHANGELOG.md`.

mod command_line;
mod stored;
