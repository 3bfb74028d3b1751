//! The keys in force: the declared ones, but where the user has chosen others.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::keys::Trigger;
use super::list::Command;
use crate::ui::settings::ChosenKeys;

/// In the settings, the path of a script follows this.
const SCRIPT_PREFIX: &str = "Script: ";

pub(in crate::ui) struct Keymap {
    chosen: ChosenKeys,
    /// The user's come first, so that they win a clash.
    bindings: Vec<(Command, Vec<Trigger>)>,
    /// Those that have a key.
    scripts: Vec<PathBuf>,
}

/// What the settings call a command. A change of label needs a migration of the settings.
fn stored_name(command: Command) -> String {
    command.declaration().full_label().trim_end_matches('…').into()
}

impl Keymap {
    pub(in crate::ui) fn new(chosen: &ChosenKeys) -> Self {
        let parse = |spellings: &[String]| spellings.iter().filter_map(|spelling| Trigger::parse(spelling)).collect();
        let keys_of = |command: Command| match chosen.get(&stored_name(command)) {
            Some(spellings) => parse(spellings),
            None => command.declaration().keys,
        };
        let mut bindings: Vec<_> =
            Command::table().into_iter().map(|(_, command)| (command, keys_of(command))).collect();
        bindings.sort_by_cached_key(|(command, _)| !chosen.contains_key(&stored_name(*command)));
        let mut scripts = Vec::new();
        for (path, spellings) in
            chosen.iter().filter_map(|(name, keys)| Some((name.strip_prefix(SCRIPT_PREFIX)?, keys)))
        {
            bindings.push((Command::ScriptOnKey(scripts.len()), parse(spellings)));
            scripts.push(path.into());
        }
        Self { chosen: chosen.clone(), bindings, scripts }
    }

    /// The file of a [`Command::ScriptOnKey`].
    pub(in crate::ui) fn script(&self, index: usize) -> Option<PathBuf> {
        self.scripts.get(index).cloned()
    }

    pub(in crate::ui) fn describe_script(&self, ctx: &egui::Context, script: &Path) -> String {
        let index = self.scripts.iter().position(|own| own == script);
        index.map(|index| self.describe(ctx, Command::ScriptOnKey(index))).unwrap_or_default()
    }

    /// Another script that had the key loses it.
    pub(in crate::ui) fn choose_for_script(chosen: &mut ChosenKeys, script: &Path, key: Option<Trigger>) {
        let name = format!("{SCRIPT_PREFIX}{}", script.display());
        let spelled: Vec<String> = key.map(Trigger::spell).into_iter().collect();
        chosen.retain(|other, keys| !other.starts_with(SCRIPT_PREFIX) || (*other != name && *keys != spelled));
        chosen.extend(key.map(|_| (name, spelled)));
    }

    /// The declared keys alone.
    pub(in crate::ui) fn standard() -> &'static Self {
        static STANDARD: LazyLock<Keymap> = LazyLock::new(|| Keymap::new(&ChosenKeys::new()));
        &STANDARD
    }

    pub(in crate::ui) fn is_for(&self, chosen: &ChosenKeys) -> bool {
        self.chosen == *chosen
    }

    pub(in crate::ui) fn choose(chosen: &mut ChosenKeys, command: Command, keys: &[Trigger]) {
        if keys == command.declaration().keys {
            chosen.remove(&stored_name(command));
        } else {
            chosen.insert(stored_name(command), keys.iter().map(|key| key.spell()).collect());
        }
    }

    pub(in crate::ui) fn keys(&self, command: Command) -> &[Trigger] {
        self.bindings.iter().find(|(own, _)| *own == command).map_or(&[], |(_, keys)| keys)
    }

    /// The command's first key, as this platform writes it.
    pub(in crate::ui) fn describe(&self, ctx: &egui::Context, command: Command) -> String {
        self.keys(command).first().map(|key| key.describe(ctx)).unwrap_or_default()
    }

    /// Every command that has this key. The first is the one that gets it.
    pub(in crate::ui) fn commands_on(&self, key: Trigger) -> impl Iterator<Item = Command> {
        let bound = self.bindings.iter().filter(move |(_, keys)| keys.iter().any(|own| own.is_same_press(key)));
        bound.map(|(command, _)| *command).filter(|command| command.is_on_this_system())
    }

    pub(in crate::ui) fn command_for(&self, event: &egui::Event) -> Option<Command> {
        let is_repeat = match event {
            egui::Event::Key { pressed: true, repeat, .. } => *repeat,
            egui::Event::Text(_) => false,
            _ => return None,
        };
        let find =
            |is_lenient| self.bindings.iter().find(|(_, keys)| keys.iter().any(|key| key.matches(event, is_lenient)));
        let (command, _) = find(false).or_else(|| find(true))?;
        (!is_repeat || command.declaration().repeats).then_some(*command)
    }
}
