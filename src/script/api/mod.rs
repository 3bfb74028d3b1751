//! Golly's functions, each written once for both languages. Each file has a table of those of one kind.

mod cells;
mod files;
mod function;
mod layers;
mod messages;
mod running;
mod selection;
mod view;

pub(super) use files::open_pattern;
pub(super) use function::Function;
pub(super) use layers::add_layer;

const LACKING: &[(&str, Function)] = &[
    ("overlay", function::lacking),
    ("ovtable", function::lacking),
    ("sound", function::lacking),
    ("clone", function::lacking),
    ("setview", function::lacking),
];

pub(super) fn functions() -> impl Iterator<Item = (&'static str, Function)> {
    let kinds = [
        cells::FUNCTIONS,
        selection::FUNCTIONS,
        running::FUNCTIONS,
        files::FUNCTIONS,
        view::FUNCTIONS,
        layers::FUNCTIONS,
        messages::FUNCTIONS,
        LACKING,
    ];
    kinds.into_iter().flatten().copied()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_function_is_in_the_manual_and_is_tested_in_both_languages() {
        let manual = include_str!("../../../docs/scripts.md");
        let lua = include_str!("../../../tests/scripts/api.lua");
        let python = include_str!("../../../tests/scripts/api.py");
        let has = |text: &str, name: &str| text.split(|letter: char| !letter.is_alphabetic()).any(|word| word == name);
        for (name, _) in super::functions() {
            assert!(manual.contains(&format!("`{name}`")), "{name}");
            assert!(has(lua, name) && (has(python, name) || name == "continue"), "{name}");
        }
    }
}
