//! The side panel and its pages.

mod analysis;
mod board_chooser;
mod counts;
mod folders;
mod graph;
mod identity;
mod isotropic;
mod library;
mod object_rows;
mod pattern;
mod period_map;
mod presets;
mod row;
mod rule;
mod rule_editor;
mod rule_list;
mod scripts;
mod side_panel;
mod soups;

pub(super) use analysis::Section;
pub(super) use side_panel::SidePanel;
