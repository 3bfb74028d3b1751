//! The rule files that are part of the program.

/// The text of the built-in rule file with this name. Case matters, as it does for a file.
pub(crate) fn built_in_rule_file(name: &str) -> Option<&'static str> {
    match name {
        "WireWorld" => Some(include_str!("../../../../assets/rules/WireWorld.rule")),
        "Langtons-Ant" => Some(include_str!("../../../../assets/rules/Langtons-Ant.rule")),
        _ => None,
    }
}
