//! New boards, files and folders.

use std::fs::{self, File};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::cells::read_cells;
use super::function::Function;
use super::running::{algorithm, change_rule, set_step};
use crate::editor::{Contents, Journal, read_one_contents};
use crate::engine::EngineError;
use crate::formats::{self, Format, ReadError, ScriptText};
use crate::life::{Board, Pattern, Point};
use crate::script::cell_list::CellList;
use crate::script::host::{FileQuestion, FileRole, Question, Viewpoint, Wish};
use crate::script::layer::{Layer, Step};
use crate::script::session::Session;
use crate::script::value::{Arguments, Failure, Returned, Value, nothing, text};

pub(super) const FUNCTIONS: &[(&str, Function)] = &[
    ("new", new),
    ("open", |it, arguments| open_pattern(it, &path(it, arguments)?)),
    ("save", save),
    ("load", load),
    ("store", store),
    ("getinfo", get_info),
    ("getpath", |it, _| text(it.layer.description.file.as_ref().map_or("".into(), |(path, _)| path.to_string_lossy()))),
    ("opendialog", |it, arguments| ask_for_path(it, arguments, FileRole::Read)),
    ("savedialog", |it, arguments| ask_for_path(it, arguments, FileRole::Write)),
    ("getdir", |it, arguments| text(with_separator(&folder_named(it, &arguments.text()?)?))),
    ("setdir", set_folder),
    ("getfiles", get_files),
    ("os", |_, _| {
        text(if cfg!(windows) {
            "Windows"
        } else if cfg!(target_os = "macos") {
            "Mac"
        } else {
            "Linux"
        })
    }),
];

fn path(it: &Session, arguments: &mut Arguments) -> Result<PathBuf, Failure> {
    Ok(it.working_folder.join(arguments.text()?))
}

fn about(path: &Path, cause: impl std::fmt::Display) -> Failure {
    format!("{}: {cause}", path.display()).into()
}

fn with_separator(folder: &Path) -> String {
    folder.join("").to_string_lossy().into()
}

fn name_after(it: &mut Session, path: &Path) {
    it.slots[it.current].name = path.file_name().unwrap_or_default().to_string_lossy().into();
}

/// Puts another pattern in the layer.
fn begin(it: &mut Session, mut contents: Contents) -> Returned {
    let (start, description) = (contents.start.clone(), contents.description.clone());
    // The temporary folder goes with the script, so a tab cannot count on a file there.
    let is_temporary =
        |(path, _): &mut (PathBuf, u64)| it.named_folders.get("temp").is_some_and(|temp| path.starts_with(temp));
    if contents.description.file.take_if(is_temporary).is_some() {
        contents.description.about.name = Some(description.name());
        contents.is_unsaved = true;
    }
    it.load(&start, Journal::opening(contents))?;
    let Layer { algorithm: asked_for, viewpoint, paint_state, .. } = it.layer;
    it.layer =
        Layer { description, algorithm: asked_for, viewpoint, paint_state, is_changed: true, ..Layer::default() };
    it.wish(Wish::Colours(start.rule, Box::default()));
    set_step(it, Step::usual(algorithm(it)))
}

fn new(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let title = arguments.text()?;
    let (is_named_life, name) = (it.layer.is_named_life, it.layer.new_name.take());
    begin(it, Contents::empty(it.universe.rule().clone()))?;
    it.layer.is_named_life = is_named_life;
    it.layer.new_name = name;
    if !title.is_empty() {
        it.layer.new_name = Some(title.clone());
        it.slots[it.current].name = title;
    }
    let size = it.viewpoint().size;
    it.look_at(Viewpoint { size, ..Viewpoint::default() });
    nothing()
}

fn read_file(it: &mut Session, path: &Path) -> Result<Contents, ReadError> {
    let mut reading = read_one_contents(File::open(path)?, Some(path), &it.read_options())?;
    reading.notes.into_iter().for_each(|note| it.note(about(path, note).0));
    Ok(reading.patterns.swap_remove(0))
}

fn unreadable(path: &Path, cause: ReadError) -> Failure {
    if let ReadError::Cancelled(cancelled) = cause { cancelled.into() } else { about(path, cause) }
}

/// A rule file gives its rule to the board, and is known by its name for the rest of the script.
pub(in crate::script) fn open_pattern(it: &mut Session, path: &Path) -> Returned {
    let contents = match read_file(it, path) {
        Err(ReadError::RuleFile { text, .. }) => {
            let rule = formats::compile_rule_file(&text, Board::default(), &it.read_options());
            let rule = rule.map_err(|cause| unreadable(path, cause))?;
            it.remember_rule(&rule);
            return change_rule(it, &rule);
        }
        read => read.map_err(|cause| unreadable(path, cause))?,
    };
    begin(it, contents)?;
    name_after(it, path);
    if let Some(bounds) = it.universe.summary()?.bounds {
        let fitted = it.viewpoint().fitted_to(bounds);
        it.look_at(fitted);
    }
    nothing()
}

fn load(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let path = path(it, arguments)?;
    let pattern = read_file(it, &path).map_err(|cause| unreadable(&path, cause))?.into_pattern();
    let cells = pattern.cells.placed_at(Point::default()).ok_or(EngineError::PAST_THE_WORLD)?;
    CellList::of(&cells, pattern.rule.states(), it.memory_limit())?.returned()
}

fn write(it: &mut Session, path: &Path, pattern: &Pattern, trailer: &str, format: (Format, bool)) -> Returned {
    let is_bare = format == (Format::Rle, false) && it.preferences.options.get("savexrle") == Some(&0);
    let written = match pattern.cells.bounds().filter(|_| is_bare) {
        Some(area) => formats::rle_of_area(&pattern.cells, area, &pattern.rule, it.stop())
            .and_then(|text| formats::write_bytes(path, text.as_bytes()).map(|()| Vec::new())),
        None => formats::save_as(path, pattern, trailer, format, it.stop()),
    };
    it.stop().check()?;
    written.map_err(|cause| about(path, cause))?.into_iter().for_each(|note| it.note(about(path, note).0));
    nothing()
}

fn save(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let path = path(it, arguments)?;
    let format = match &*arguments.text()?.to_lowercase() {
        "rle" => (Format::Rle, false),
        "rle.gz" => (Format::Rle, true),
        "mc" => (Format::Macrocell, false),
        "mc.gz" => (Format::Macrocell, true),
        _ => return Err("the formats are rle, mc, rle.gz and mc.gz".into()),
    };
    let present = it.universe.snapshot()?;
    let generation = present.generation;
    let description = it.description();
    let mut pattern = present.into_pattern(description.about.clone());
    let trailer = ScriptText::prepare_for_writing(&mut pattern, &description.origin);
    write(it, &path, &pattern, &trailer, format)?;
    name_after(it, &path);
    it.layer.description.file = Some((path, generation));
    nothing()
}

fn store(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let pattern = Pattern { cells: read_cells(it, arguments)?, rule: it.universe.rule().clone(), ..Pattern::default() };
    write(it, &path(it, arguments)?, &pattern, "", (Format::Rle, false))
}

fn get_info(it: &mut Session, _: &mut Arguments) -> Returned {
    let about = &it.layer.description.about;
    let tagged = |tag: char| move |line: &String| format!("#{tag} {line}\n");
    let lines = about.name.iter().map(tagged('N')).chain(about.author.iter().map(tagged('O')));
    text(lines.chain(about.comments.iter().map(tagged('C'))).collect::<String>())
}

fn ask_for_path(it: &mut Session, arguments: &mut Arguments, role: FileRole) -> Returned {
    let title = arguments.or("Choose a file".into(), Arguments::text)?;
    let kinds = arguments.text_or_empty()?;
    let folder = it.working_folder.join(arguments.text_or_empty()?);
    let name = arguments.text_or_empty()?;
    let role = if kinds == "dir" { FileRole::Folder } else { role };
    // The kinds are descriptions and masks in turn, as in `Text files|*.txt;*.csv|All files|*`.
    let masks = kinds.split('|').skip(1).step_by(2).flat_map(|masks| masks.split(';'));
    let endings = masks.map(|mask| Some(mask.trim().rsplit_once('.')?.1.to_owned()).filter(|ending| ending != "*"));
    let endings = endings.collect::<Option<_>>().unwrap_or_default();
    text(match it.ask(Question::File(FileQuestion { title, role, folder, name, endings }))? {
        Some(path) if role == FileRole::Folder => with_separator(Path::new(&path)),
        answer => answer.unwrap_or_default(),
    })
}

fn folder_named(it: &Session, name: &str) -> Result<PathBuf, Failure> {
    let golly = it.folders.golly.as_deref().and_then(Path::parent).map(Path::to_owned);
    let folder = match name {
        _ if it.named_folders.contains_key(name) => it.named_folders.get(name).cloned(),
        "app" | "files" => golly.or_else(|| Some(std::env::current_exe().ok()?.parent()?.into())),
        "data" | "download" => it.folders.data.clone(),
        "rules" => it.folders.rules.clone(),
        _ => return Err("the folders are app, data, temp, rules, files and download".into()),
    };
    let folder = folder.ok_or("there is no home folder")?;
    fs::create_dir_all(&folder).map_err(|cause| about(&folder, cause))?;
    Ok(folder)
}

fn set_folder(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let name = arguments.text()?;
    let folder = path(it, arguments)?;
    if !matches!(&*name, "rules" | "files" | "download") {
        return Err("only rules, files and download can be set".into());
    }
    if !folder.is_dir() {
        return Err(about(&folder, "no such folder"));
    }
    it.named_folders.insert(name, folder);
    nothing()
}

fn get_files(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let folder = path(it, arguments)?;
    let entries = folder.read_dir().map_err(|cause| about(&folder, cause))?.flatten();
    let mut names: Vec<(bool, String)> =
        entries.map(|entry| (entry.path().is_dir(), entry.file_name().to_string_lossy().into())).collect();
    names.sort();
    let spell = |(is_folder, name)| if is_folder { format!("{name}{MAIN_SEPARATOR}") } else { name };
    Ok(vec![Value::Texts(names.into_iter().map(spell).collect())])
}
