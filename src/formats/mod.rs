//! Bytes to patterns and back. `docs/formats.md` describes the formats and their limits.

mod apgcode;
mod apgcode_text;
mod atomic;
mod bundle;
mod comments;
mod decode;
mod detect;
mod draft;
mod embedded;
mod input;
mod life_105;
mod life_1x;
mod lines;
mod loaded;
mod macrocell;
mod markup;
mod mcell;
mod options;
mod origin;
mod picture;
mod plaintext;
mod program;
mod programs;
mod read;
mod read_error;
mod rle;
mod rle_body;
mod rle_header;
mod rule_files;
mod rule_folders;
mod rule_search;
mod script;
mod several;
mod shapes;
mod surroundings;
mod tidy;
mod write;

pub(crate) use apgcode::soup_source;
pub(crate) use apgcode_text::is_code_or_url;
pub(crate) use atomic::{remedy, write_atomically};
pub(crate) use bundle::unpack_zip;
pub use loaded::Loaded;
pub(crate) use loaded::outside_board_note;
pub use options::{ReadOptions, RuleChoice};
pub(crate) use origin::{Anchor, Kind, Origin};
pub(crate) use program::{Language, Program};
pub use read::{open, read};
pub(crate) use read::{read_each, read_text_file};
pub use read_error::ReadError;
pub(crate) use rule_files::{refuse_old_rule_file, rule_file_path, rule_file_target, rule_names_in};
pub(crate) use rule_folders::{golly_folders, golly_rule_folders, own_rule_folder};
pub use rule_search::{RuleConflict, find_rule};
pub(crate) use rule_search::{compile_rule_file, tells_of_missing_rule};
pub(crate) use script::{Label, LabelEdit, Script, ScriptText, is_only_script};
pub(crate) use several::read_several;
pub use write::{Format, WriteError, save, write};
pub(crate) use write::{check_writable, rle_of_area, save_as, write_bytes, write_with_trailer};

/// The endings that pattern files usually have. Reading never depends on them.
pub(crate) const EXTENSIONS: &[&str] = &["rle", "mc", "cells", "lif", "life", "mcl", "txt", "gz", "zip"];

/// The most text that is read, after any gzip is inflated.
const MAX_TEXT_BYTES: u64 = 4 << 30;
/// The most memory that one pattern's tree may take while it is read.
const MAX_TREE_BYTES: u64 = 2 << 30;
/// The most text that is kept of a file's comments, and again of what follows RLE's `!`.
const MAX_COMMENT_BYTES: usize = 4 << 20;
const MAX_COMMENT_LINES: usize = 100_000;
/// The most lines of other text that are searched on each side of a pattern.
const MAX_PROSE_LINES: usize = 10_000;
