//! Puts a shader's source together from the files in `shaders`.
//!
//! A line `#import folder/name` brings in that file, once however often it is named. Any other import is a module that
//! the caller supplies: `constants`, text that it has generated, or its choice among several files.

use std::fmt::{Display, Write};

macro_rules! embedded {
    ($($folder:ident: $($name:ident)+;)+) => {
        &[$($((
            concat!(stringify!($folder), "/", stringify!($name)),
            include_str!(concat!("../../shaders/", stringify!($folder), "/", stringify!($name), ".wgsl")),
        )),+),+]
    };
}

const FILES: &[(&str, &str)] = embedded! {
    common:
        atlas blend border_gather border_jobs border_scatter compact count_states dispatch edges erase four_textures
        install one_texture pass relocate sentinel soup states survey tiles totals upload words;
    bits:
        border cells count generations history planes row rows_plain rows_summed stage_cells stage_sums step_strip
        step_tile step_tile_planes strip_rows strip_rows_planes summary tile_lanes;
    bytes:
        border cells clauses count investigator marks range rule step_lookup step_near step_square step_taps strip summary
        super tree;
    soups:
        board known search ships window word_plain word_summed;
    draw:
        board colour_far colour_near colour_sums colour_survey count cull fullscreen near squares tone;
};

/// Everything that a shader's source depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shader {
    root: &'static str,
    constants: String,
    modules: Vec<(&'static str, String)>,
}

impl Shader {
    /// `root` names the file or module that has the entry points.
    pub(crate) fn new(root: &'static str) -> Self {
        Self { root, constants: String::new(), modules: Vec::new() }
    }

    /// Adds to the module `constants`. `value` is written as WGSL.
    pub(crate) fn constant(mut self, name: &str, value: impl Display) -> Self {
        writeln!(self.constants, "const {name} = {value};").unwrap_or_default();
        self
    }

    /// Adds a constant of the type `u32`.
    pub(crate) fn number(self, name: &str, value: u32) -> Self {
        self.constant(name, format_args!("{value}u"))
    }

    /// Supplies the text of a module.
    pub(crate) fn module(mut self, name: &'static str, text: String) -> Self {
        self.modules.push((name, text));
        self
    }

    /// Makes a module stand for one of the files.
    pub(crate) fn choose(self, name: &'static str, file: impl Display) -> Self {
        self.module(name, format!("#import {file}"))
    }

    pub(crate) fn source(&self) -> String {
        self.link(self.root).0
    }

    /// The source of `root` and all that it imports, and the names of those modules.
    fn link<'a>(&'a self, root: &'a str) -> (String, Vec<&'a str>) {
        let mut source = String::new();
        let mut names = vec![root];
        let mut linked = 0;
        while let Some(&name) = names.get(linked) {
            // The compiler then reports an import that does not exist.
            for line in self.text_of(name).unwrap_or(name).lines() {
                match line.strip_prefix("#import ") {
                    Some(import) if names.contains(&import) => {}
                    Some(import) => names.push(import),
                    None => source.extend([line, "\n"]),
                }
            }
            linked += 1;
        }
        (source, names)
    }

    fn text_of(&self, name: &str) -> Option<&str> {
        let supplied = self.modules.iter().map(|(name, text)| (*name, text.as_str()));
        let mut modules =
            [("constants", self.constants.as_str())].into_iter().chain(supplied).chain(FILES.iter().copied());
        modules.find(|module| module.0 == name).map(|module| module.1)
    }

    /// Each module that the shader has, with nothing but its own imports.
    #[cfg(test)]
    pub(super) fn modules_alone(&self) -> Vec<(&str, String)> {
        self.link(self.root).1.into_iter().map(|name| (name, self.link(name).0)).collect()
    }
}
