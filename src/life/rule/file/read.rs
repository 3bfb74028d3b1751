//! Reads a whole rule file.

use super::super::definition::Definition;
use super::super::transition::RuleFile;
use super::appearance::{read_colours, read_names};
use super::compile::compile;
use super::icons::read_icons;
use super::limits::MAX_RULE_FILE_BYTES;
use super::sections::{Section, sections};
use super::table::Table;
use super::tree::read_tree;

/// Compiles `text`, whose first line has the number `first_line`. Its looks may come from `shared`.
pub(crate) fn read_rule_file(
    name: &str,
    text: &str,
    shared: Option<&str>,
    first_line: usize,
) -> Result<RuleFile, String> {
    let text = with_shared_sections(text, shared.unwrap_or_default());
    if text.len() > MAX_RULE_FILE_BYTES {
        return Err(format!("a rule file is limited to {} MiB", MAX_RULE_FILE_BYTES >> 20));
    }
    let section = sections(&text, first_line)
        .find(|section| matches!(section.keyword(), "@TABLE" | "@TREE"))
        .ok_or("its file has no @TABLE or @TREE section")?;
    let (definition, stated_symmetries) = if section.keyword() == "@TREE" {
        (Definition::Tree(read_tree(section)?), Vec::new())
    } else {
        let table = Table::read(section)?;
        (compile(&table)?, table.symmetry.orientations(table.neighbourhood))
    };
    let mut colours = vec![None; definition.states().into()];
    let mut state_names = vec![None; definition.states().into()];
    for section in sections(&text, first_line) {
        match section.keyword() {
            "@COLORS" => read_colours(section, &mut colours),
            "@NAMES" => read_names(section, &mut state_names),
            _ => {}
        }
    }
    let icons = first_section(&text, "@ICONS").and_then(read_icons);
    Ok(RuleFile { name: name.into(), text, definition, stated_symmetries, colours, state_names, icons })
}

/// The name on the `@RULE` line.
pub(crate) fn declared_name(text: &str) -> Option<&str> {
    first_section(text, "@RULE")?.heading.text.split_whitespace().nth(1)
}

fn first_section<'a>(text: &'a str, keyword: &str) -> Option<Section<'a>> {
    sections(text, 1).find(|section| section.keyword() == keyword)
}

fn with_shared_sections(text: &str, shared: &str) -> String {
    let mut merged = text.trim_start_matches('\u{feff}').to_owned();
    for keyword in ["@COLORS", "@NAMES", "@ICONS"] {
        if let Some(section) = first_section(shared, keyword)
            && first_section(text, keyword).is_none()
        {
            merged.push('\n');
            merged.push_str(section.text);
        }
    }
    merged
}
