//! The shape of the source: no folder has an import cycle, and a type's methods stay together.

use std::collections::{BTreeMap, BTreeSet};

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};

const MAX_FILES_WITH_METHODS: usize = 2;

/// The segments of a path, as written or from the crate's root.
type Path = Vec<String>;
/// Gives the text of a file, if there is one.
type Reader<'a> = &'a dyn Fn(&str) -> Option<String>;

/// What one module says, apart from its tests.
#[derive(Default)]
struct Module {
    file: String,
    defined: BTreeSet<String>,
    imports: BTreeMap<String, Path>,
    globs: Vec<Path>,
    /// Every path that it depends on.
    mentioned: BTreeSet<Path>,
    /// The types of its inherent `impl` blocks.
    implemented: Vec<Path>,
    children: Vec<syn::ItemMod>,
}

fn is_for_tests(attributes: &[syn::Attribute]) -> bool {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    let mut conditions = lists.filter(|list| list.path.is_ident("cfg")).map(|list| list.tokens.to_string());
    conditions.any(|condition| condition == "test" || condition.replace(' ', "").starts_with("all(test,"))
}

fn segments(path: &syn::Path) -> Path {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}

fn joined(path: &[String], name: impl ToString) -> Path {
    [path, &[name.to_string()]].concat()
}

impl Module {
    fn import(&mut self, prefix: &[String], tree: &syn::UseTree, is_dependency: bool) {
        let (original, alias) = match tree {
            syn::UseTree::Path(it) => return self.import(&joined(prefix, &it.ident), &it.tree, is_dependency),
            syn::UseTree::Group(it) => {
                return it.items.iter().for_each(|tree| self.import(prefix, tree, is_dependency));
            }
            syn::UseTree::Glob(_) => return self.globs.push(prefix.to_vec()),
            syn::UseTree::Name(it) => (&it.ident, None),
            syn::UseTree::Rename(it) => (&it.ident, Some(it.rename.to_string())),
        };
        let path = if original == "self" { prefix.to_vec() } else { joined(prefix, original) };
        if is_dependency {
            self.mentioned.insert(path.clone());
        }
        self.imports.insert(alias.unwrap_or_else(|| path[path.len() - 1].clone()), path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &syn::Item) {
        let name = match item {
            syn::Item::Const(it) => Some(&it.ident),
            syn::Item::Enum(it) => Some(&it.ident),
            syn::Item::Fn(it) => Some(&it.sig.ident),
            syn::Item::Static(it) => Some(&it.ident),
            syn::Item::Struct(it) => Some(&it.ident),
            syn::Item::Trait(it) => Some(&it.ident),
            syn::Item::Type(it) => Some(&it.ident),
            syn::Item::Union(it) => Some(&it.ident),
            _ => None,
        };
        self.defined.extend(name.map(ToString::to_string));
        visit::visit_item(self, item);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if !is_for_tests(&item.attrs) {
            self.children.push(item.clone());
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        let is_re_export = self.file.ends_with("/mod.rs") && !matches!(item.vis, syn::Visibility::Inherited);
        if !is_for_tests(&item.attrs) {
            self.import(&[], &item.tree, !is_re_export);
        }
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        if is_for_tests(&item.attrs) {
            return;
        }
        if item.trait_.is_none()
            && let syn::Type::Path(owner) = &*item.self_ty
        {
            self.implemented.push(segments(&owner.path));
        }
        visit::visit_item_impl(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.mentioned.insert(segments(path));
        visit::visit_path(self, path);
    }

    /// Only arguments that read as expressions can be looked into.
    fn visit_macro(&mut self, call: &syn::Macro) {
        if let Ok(arguments) = call.parse_body_with(Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated) {
            arguments.iter().for_each(|argument| self.visit_expr(argument));
        }
    }
}

/// The modules of a crate, by their paths from its root.
#[derive(Default)]
struct Source(BTreeMap<Path, Module>);

impl Source {
    fn of_this_crate() -> Self {
        Self::read(&|file| std::fs::read_to_string(file).ok())
    }

    fn read(reader: Reader) -> Self {
        let mut source = Self::default();
        source.add_file(&[], &["src/lib.rs".into()], reader);
        source
    }

    fn add_file(&mut self, path: &[String], candidates: &[String], reader: Reader) {
        let found = candidates.iter().find_map(|file| Some((file, reader(file)?)));
        let (file, text) = found.unwrap_or_else(|| panic!("none of {candidates:?} exists"));
        let parsed = syn::parse_file(&text).unwrap_or_else(|error| panic!("{file}: {error}"));
        self.add(path, file, &parsed.items, reader);
    }

    fn add(&mut self, path: &[String], file: &str, items: &[syn::Item], reader: Reader) {
        let mut module = Module { file: file.into(), ..Module::default() };
        items.iter().for_each(|item| module.visit_item(item));
        for child in &module.children {
            let path = joined(path, &child.ident);
            let stem = format!("src/{}", path.join("/"));
            match &child.content {
                Some((_, items)) => self.add(&path, file, items, reader),
                None => self.add_file(&path, &[format!("{stem}.rs"), format!("{stem}/mod.rs")], reader),
            }
        }
        self.0.insert(path.to_vec(), module);
    }

    /// The module or item that `path` means in `module`; `None` for a local name or another crate's.
    /// `asked` holds the questions that led here, since imports can lead in a circle.
    fn resolve(&self, module: &[String], path: &[String], asked: &[(&[String], &String)]) -> Option<Path> {
        let (Some(own), [name, rest @ ..]) = (self.0.get(module), path) else { return Some(module.to_vec()) };
        let inner = joined(module, name);
        let is_child = self.0.contains_key(&inner);
        // A function may be named as its module is.
        let is_import = own.imports.contains_key(name) && (rest.is_empty() || !is_child);
        let with_this = [asked, &[(module, name)]].concat();
        let start = match name.as_str() {
            "crate" => Vec::new(),
            "self" => module.to_vec(),
            "super" => module.split_last()?.1.to_vec(),
            _ if own.defined.contains(name) || (is_child && !is_import) => inner,
            _ if asked.contains(&(module, name)) => return None,
            _ if is_import => self.resolve(module, &own.imports[name], &with_this)?,
            _ => own.globs.iter().find_map(|glob| {
                let globbed = self.resolve(module, glob, &with_this).filter(|it| self.0.contains_key(it))?;
                self.resolve(&globbed, std::slice::from_ref(name), &with_this)
            })?,
        };
        self.resolve(&start, rest, asked)
    }

    /// The file that defines an item, and its name there. A module as such is no item.
    fn definition(&self, module: &[String], path: &[String]) -> Option<(&str, String)> {
        let mut home = self.resolve(module, path, &[])?;
        let name = home.pop()?;
        let home = &self.0[&home];
        home.defined.contains(&name).then_some((&home.file, name))
    }

    /// A line for each import that is part of a cycle among the files and subfolders of one folder.
    fn cycles(&self) -> BTreeSet<String> {
        let mut imports: BTreeMap<[String; 2], BTreeSet<String>> = BTreeMap::new();
        for (path, module) in &self.0 {
            for (file, name) in module.mentioned.iter().chain(&module.globs).filter_map(|it| self.definition(path, it))
            {
                if file != module.file {
                    let line = format!("{} uses {name} of {file}", module.file);
                    imports.entry(siblings(&module.file, file)).or_default().insert(line);
                }
            }
        }
        let pairs: Vec<_> = imports.keys().collect();
        let in_cycles = imports.iter().filter(|([user, used], _)| leads_to(&pairs, used, user));
        in_cycles.flat_map(|(_, lines)| lines.clone()).collect()
    }

    /// A line for each type that has inherent methods in too many files.
    fn scattered_types(&self) -> BTreeSet<String> {
        let mut files: BTreeMap<_, BTreeSet<&str>> = BTreeMap::new();
        for (path, module) in &self.0 {
            for owner in module.implemented.iter().filter_map(|owner| self.definition(path, owner)) {
                files.entry(owner).or_default().insert(&module.file);
            }
        }
        // The overlay only passes work between its parts, and has a file for each kind of thing that it is told.
        files.retain(|(_, name), files| files.len() > MAX_FILES_WITH_METHODS && *name != "Overlay");
        files.iter().map(|((file, name), files)| format!("{file} has {name}, with methods in {files:?}")).collect()
    }
}

/// The two entries of one folder that are, or hold, two different files.
fn siblings(a: &str, b: &str) -> [String; 2] {
    let shared = a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count();
    [a, b].map(|file| file.split('/').take(shared + 1).collect::<Vec<_>>().join("/"))
}

fn leads_to(imports: &[&[String; 2]], start: &String, goal: &String) -> bool {
    let mut reached = BTreeSet::from([start]);
    while let Some([_, next]) = imports.iter().find(|[user, used]| reached.contains(user) && !reached.contains(used)) {
        reached.insert(next);
    }
    reached.contains(goal)
}

fn is_about(line: &str, folders: &[&str]) -> bool {
    folders.iter().any(|folder| line.starts_with(&format!("src/{folder}/")))
}

fn assert_none(what: &str, lines: impl Iterator<Item = String>) {
    let lines: Vec<String> = lines.collect();
    assert!(lines.is_empty(), "{what}:\n{}", lines.join("\n"));
}

fn assert_in_order(folders: &[&str]) {
    let source = Source::of_this_crate();
    let faults = source.scattered_types().into_iter().chain(source.cycles());
    assert_none("scattered methods, or imports in a cycle", faults.filter(|line| is_about(line, folders)));
}

#[test]
fn the_editor_has_no_cycles_and_no_scattered_methods() {
    assert_in_order(&["editor"]);
}

#[test]
fn the_ui_and_the_window_have_no_cycles_and_no_scattered_methods() {
    assert_in_order(&["ui", "window"]);
}

#[test]
fn the_other_folders_have_no_cycles() {
    let cycles = Source::of_this_crate().cycles().into_iter();
    assert_none("imports in a cycle", cycles.filter(|line| !is_about(line, &["editor", "ui", "window"])));
}

/// A tree that is in order, with a line added to some of its files.
fn made_up(additions: &[(&str, &str)]) -> Source {
    let files = BTreeMap::from([
        ("src/lib.rs", "mod low; mod top;"),
        ("src/top.rs", "use crate::low::{self, Middle}; pub struct Top(Middle); fn f() { low::shared() }"),
        ("src/low/mod.rs", "mod a; mod b; pub use a::A; pub use b::{B as Middle, b}; pub fn shared() {}"),
        ("src/low/a.rs", "pub struct A; impl A { fn f() {} } #[cfg(test)] mod tests { use crate::top::Top; }"),
        ("src/low/b.rs", "use super::{A, shared}; pub struct B(A); impl A { fn g() {} } pub fn b() {}"),
    ]);
    let added = BTreeMap::from_iter(additions.iter().copied());
    Source::read(&|file| Some(format!("{} {}", files.get(file)?, added.get(file).unwrap_or(&""))))
}

#[test]
fn a_cycle_is_found_however_it_is_written() {
    assert_eq!(made_up(&[]).cycles(), BTreeSet::new());
    for (file, addition, finding) in [
        ("src/low/a.rs", "use super::b::B;", "B of src/low/b.rs"),
        ("src/low/a.rs", "use crate::low::Middle;", "B of src/low/b.rs"),
        ("src/low/a.rs", "fn h() { assert!(super::b()) }", "b of src/low/b.rs"),
        ("src/low/a.rs", "use super::*; fn h(_: Vec<Middle>) {}", "B of src/low/b.rs"),
        ("src/low/a.rs", "use crate::top; type T = top::Top;", "Top of src/top.rs"),
        ("src/low/mod.rs", "struct Own(Middle);", "B of src/low/b.rs"),
    ] {
        let cycles = made_up(&[(file, addition)]).cycles();
        assert!(cycles.contains(&format!("{file} uses {finding}")), "{addition}: {cycles:?}");
    }
    let of_three = made_up(&[("src/low/a.rs", "use super::Own;"), ("src/low/mod.rs", "struct Own(Middle);")]);
    assert!(of_three.cycles().contains("src/low/a.rs uses Own of src/low/mod.rs"));
}

#[test]
fn methods_in_a_third_file_are_found() {
    assert_eq!(made_up(&[("src/top.rs", "impl Copy for low::A {}")]).scattered_types(), BTreeSet::new());
    let found = made_up(&[("src/top.rs", "impl low::A { fn h() {} }")]).scattered_types();
    let expected = r#"src/low/a.rs has A, with methods in {"src/low/a.rs", "src/low/b.rs", "src/top.rs"}"#;
    assert_eq!(found, BTreeSet::from([expected.into()]));
}
