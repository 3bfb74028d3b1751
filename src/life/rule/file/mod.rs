//! Rules from `.rule` files: a `@TABLE` or a `@TREE`, with colours, icons and state names.

mod appearance;
mod built_in;
mod clauses;
mod compile;
mod conditions;
mod icons;
mod limits;
mod masks;
mod neighbourhood;
mod nodes;
mod read;
mod sections;
mod state_set;
mod table;
mod tree;

pub(crate) use built_in::built_in_rule_file;
pub(crate) use limits::MAX_RULE_FILE_BYTES;
pub(super) use read::{declared_name, read_rule_file};
