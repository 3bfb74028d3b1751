//! Asking for a file or a folder. The desktop's dialog may not exist, so there is always a field too.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use egui::Ui;
use egui::os::OperatingSystem;

use super::browser::Browser;
use super::form::{self, Answer};
use crate::editor::Status;
use crate::formats::{EXTENSIONS, Format};
use crate::script::{FileQuestion, FileRole};
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::purpose::Purpose;
use crate::ui::settings::Settings;

/// A desktop dialog that gives nothing sooner than this was never shown.
const QUICKEST_CANCEL: Duration = Duration::from_millis(900);

const SCRIPT_ENDINGS: &[&str] = &["lua", "py"];

impl Purpose {
    fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a pattern",
            Self::Folder => "Add a folder of patterns",
            Self::Save | Self::SaveCopy => "Save the pattern",
            Self::Png => "Export the view as a PNG",
            Self::Planned { plan, .. } if plan.is_animated() => "Export a GIF",
            Self::Planned { .. } => "Export a PNG",
            Self::Csv => "Export the populations",
            Self::CensusCsv => "Export the census",
            Self::RunScript => "Run a script",
            Self::Script(_) => "Choose a file",
        }
    }

    /// The extension of a file that is written.
    fn extension(self) -> Option<&'static str> {
        match self {
            Self::Open | Self::Folder | Self::RunScript | Self::Script(_) => None,
            Self::Save | Self::SaveCopy => Some("rle"),
            Self::Planned { plan, .. } if plan.is_animated() => Some("gif"),
            Self::Png | Self::Planned { .. } => Some("png"),
            Self::Csv | Self::CensusCsv => Some("csv"),
        }
    }

    fn is_for_folder(self) -> bool {
        matches!(self, Self::Folder | Self::Script(FileRole::Folder))
    }

    fn is_for_writing(self) -> bool {
        self.extension().is_some() || self == Self::Script(FileRole::Write)
    }

    /// Those of the files that are listed.
    fn endings(self) -> Vec<&'static str> {
        match (self, self.extension()) {
            (Self::Folder | Self::Script(FileRole::Folder), _) => Vec::new(),
            (Self::Save, _) => EXTENSIONS.to_vec(),
            (Self::RunScript, _) => SCRIPT_ENDINGS.to_vec(),
            (Self::Script(_), _) => vec!["*"],
            (_, None) => [EXTENSIONS, &["rule", "table", "tree"], SCRIPT_ENDINGS].concat(),
            (_, Some(own)) => vec![own],
        }
    }

    /// Adds the extension, where the name lacks one that fits.
    fn completed(self, path: PathBuf) -> PathBuf {
        let fits = |wanted: &&str| match self {
            Self::Save => Format::of(&path).is_ok(),
            _ => path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted)),
        };
        self.extension().filter(|wanted| !fits(wanted)).map_or(path.clone(), |wanted| path.with_added_extension(wanted))
    }
}

pub(in crate::ui) struct PathDialog {
    purpose: Purpose,
    title: String,
    endings: Vec<String>,
    text: String,
    /// A name without a folder is relative to the one that it shows.
    browser: Browser,
    /// The desktop's answer, and whether a person gave it.
    desktop: Option<Receiver<(Option<PathBuf>, bool)>>,
}

/// macOS has no choice of filters. It would merge them into one, which hides a pattern with any other ending.
fn filters_for_opening(system: OperatingSystem) -> &'static [(&'static str, &'static [&'static str])] {
    if system == OperatingSystem::Mac {
        &[]
    } else {
        &[
            ("Life patterns", EXTENSIONS),
            ("Rule files", &["rule", "table", "tree"]),
            ("Scripts", SCRIPT_ENDINGS),
            ("All files", &["*"]),
        ]
    }
}

fn suggested_name(status: &Status) -> String {
    let description = &status.description;
    let of_file = description.file.as_ref().and_then(|(path, _)| path.file_prefix());
    let name = match of_file {
        Some(stem) => stem.to_string_lossy().into_owned(),
        None => {
            let name = description.name().to_lowercase();
            name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
        }
    };
    let saved = description.file.as_ref().map_or(0, |(_, generation)| *generation);
    if status.destination == saved { name } else { format!("{name}-gen{}", status.destination) }
}

impl PathDialog {
    pub(in crate::ui) fn new(purpose: Purpose, status: &Status, settings: &Settings) -> Self {
        let needs_unused_name = purpose == Purpose::SaveCopy;
        let purpose = if needs_unused_name { Purpose::Save } else { purpose };
        let own = status.description.file.as_ref().map(|(path, _)| path);
        let recent = if purpose.extension().is_none() { settings.recent_files.first() } else { None };
        let last_script = settings.recent_scripts.first().filter(|_| purpose == Purpose::RunScript);
        let folder = last_script.or(own).or(recent).and_then(|path| path.parent()).filter(|folder| folder.is_dir());
        let folder = folder.map_or_else(|| std::env::current_dir().unwrap_or_default(), Path::to_owned);
        let name = suggested_name(status);
        let text = purpose.extension().and_then(|extension| {
            let numbered = (2..).map(|number| format!("{name}-{number}.{extension}"));
            let mut names = [format!("{name}.{extension}")].into_iter().chain(numbered);
            names.find(|name| !needs_unused_name || !folder.join(name).exists())
        });
        Self::in_folder(purpose, folder, text.unwrap_or_default())
    }

    fn in_folder(purpose: Purpose, folder: PathBuf, text: String) -> Self {
        let endings = purpose.endings().into_iter().map(String::from).collect();
        Self { purpose, title: purpose.title().into(), endings, text, browser: Browser::new(folder), desktop: None }
    }

    pub(in crate::ui) fn for_script(FileQuestion { title, role, folder, name, endings }: FileQuestion) -> Self {
        let usual = Self::in_folder(Purpose::Script(role), folder, name);
        Self { title, endings: if endings.is_empty() { usual.endings.clone() } else { endings }, ..usual }
    }

    pub(super) fn is_for_script(&self) -> bool {
        matches!(self.purpose, Purpose::Script(_))
    }

    pub(in crate::ui) fn ask_desktop_too(&mut self, ctx: &egui::Context) {
        let dialog = rfd::AsyncFileDialog::new().set_title(&self.title).set_directory(self.browser.folder());
        let choice: std::pin::Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match self.purpose {
            Purpose::Open => {
                let filters = filters_for_opening(ctx.os()).iter();
                Box::pin(filters.fold(dialog, |dialog, (name, endings)| dialog.add_filter(*name, endings)).pick_file())
            }
            purpose if purpose.is_for_folder() => Box::pin(dialog.pick_folder()),
            purpose if purpose.is_for_writing() => Box::pin(dialog.set_file_name(&self.text).save_file()),
            _ => Box::pin(dialog.pick_file()),
        };
        let (sender, receiver) = channel();
        let ctx = ctx.clone();
        let began = Instant::now();
        let wait = move || {
            let path = pollster::block_on(choice).map(|file| file.path().to_owned());
            // Nobody listens if the field was used meanwhile.
            sender.send((path, began.elapsed() > QUICKEST_CANCEL)).ok();
            ctx.request_repaint();
        };
        self.desktop = std::thread::Builder::new().spawn(wait).ok().map(|_| receiver);
    }

    fn typed_path(&self) -> PathBuf {
        let text = self.text.trim().trim_matches('"');
        let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        self.browser.folder().join(in_home.unwrap_or_else(|| text.into()))
    }

    pub(super) fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, is_new: bool) -> Answer {
        let purpose = self.purpose;
        match self.desktop.as_ref().and_then(|desktop| desktop.try_recv().ok()) {
            Some((Some(path), _)) => {
                let completed = purpose.completed(path.clone());
                // The desktop has asked about replacing that very name, and no other.
                if completed == path || !completed.exists() {
                    controls.ask(Intent::UsePath(purpose, completed));
                    return Answer::Given;
                }
                self.text = path.to_string_lossy().into_owned();
            }
            Some((None, true)) => return Answer::Cancel,
            _ => {}
        }
        form::title(ui, &self.title);
        let extensions: Vec<&str> = self.endings.iter().map(String::as_str).collect();
        if let Some(name) = self.browser.show(ui, &extensions) {
            self.text = name;
        }
        form::field(ui, if purpose.is_for_folder() { "Folder" } else { "File name" }, &mut self.text, is_new);
        let path = purpose.completed(self.typed_path());
        let is_named = !self.text.trim().is_empty();

        let is_folder = is_named && !purpose.is_for_folder() && self.typed_path().is_dir();
        let replaces = is_named && purpose.is_for_writing() && path.exists();
        if replaces {
            ui.colored_label(controls.colours.warning, "That file exists, and will be replaced.");
        } else if purpose == Purpose::Save {
            ui.weak("The ending picks the format: .rle, .mc, .cells or .lif, and .gz after it.");
        }
        let verb = match purpose {
            _ if is_folder => "Go there",
            Purpose::Open => "Open",
            Purpose::Folder => "Add",
            _ if replaces => "Replace",
            Purpose::Save | Purpose::Script(FileRole::Write) => "Save",
            Purpose::RunScript => "Run",
            Purpose::Script(_) => "Choose",
            _ => "Export",
        };
        let is_ready = if purpose.is_for_folder() { path.is_dir() } else { is_named };
        let answer = form::buttons(ui, &controls.colours, verb, is_ready, |_| {});
        if answer == Answer::Given && is_folder {
            self.browser = Browser::new(self.typed_path());
            self.text.clear();
            return Answer::Pending;
        }
        if answer == Answer::Given {
            controls.ask(Intent::UsePath(purpose, path));
        }
        answer
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_system_s_dialog_can_open_a_file_with_any_ending() {
        assert!(filters_for_opening(OperatingSystem::Mac).is_empty());
        for system in [OperatingSystem::Windows, OperatingSystem::Nix] {
            assert!(filters_for_opening(system).iter().any(|(_, endings)| *endings == ["*"]));
        }
    }
}
