//! Finds the rule that a text names: a notation, or a rule file from the pattern, a folder or the program.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::bundle::Bundle;
use super::decode;
use super::embedded::{EmbeddedRule, starts_definition};
use super::options::{ReadOptions, RuleChoice};
use super::read_error::ReadError;
use super::rule_folders::{golly_rule_folders, own_rule_folder};
use crate::life::{Board, MAX_RULE_FILE_BYTES, Rule, RuleError};

const NOT_FOUND: &str = "was found. Looked in";
/// The endings of rule files in the order in which they are tried, each with the heading that such a file lacks.
pub(super) const ENDINGS: [(&str, Option<&str>); 3] =
    [(".rule", None), (".table", Some("@TABLE")), (".tree", Some("@TREE"))];
/// Rules that are part of Golly's program, by the name of their published table, and their earlier names.
const VON_NEUMANN_RULES: [(&str, &str); 3] = [("JvN29", "JvN-29"), ("Nobili32", "JvN-32"), ("Hutton32", "modJvN-32")];

/// The rule that `text` spells or names, with any board, as in `B36/S23` or `WireWorld:T40,20`.
///
/// A rule file is looked for in [`ReadOptions::rule_folders`], in the user's own folder, among the built-in ones
/// and in the folders of an installed Golly.
pub fn find_rule(text: &str, options: &ReadOptions) -> Result<Rule, ReadError> {
    Ok(RuleSearch::new(options).find(text).map_err(ReadError::Content)?.0)
}

/// The rule that a file with this text would define on `board`, once it is in one of the folders.
pub(crate) fn compile_rule_file(text: &str, board: Board, options: &ReadOptions) -> Result<Rule, ReadError> {
    let name = Rule::name_in_file(text).map_err(|error| ReadError::Content(error.cause().into()))?;
    let search = RuleSearch::new(options);
    let source = Source { place: file_name(name), text: text.into(), heading: None };
    let board = if board.is_unbounded() { String::new() } else { format!(":{board}") };
    search.compile(name, &board, &source, &search.near_folders()).map_err(ReadError::Content)
}

/// Whether a message says that no folder has a rule's file.
pub(crate) fn tells_of_missing_rule(message: &str) -> bool {
    message.contains(NOT_FOUND)
}

/// A rule file that differs from the one of the same name inside a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleConflict {
    /// The rule's name.
    pub name: String,
    /// The path of the separate file.
    pub place: String,
}

impl RuleConflict {
    pub(crate) fn note(&self) -> String {
        format!("the rule `{}` that is embedded in the pattern was used, but it differs from {}", self.name, self.place)
    }
}

/// The places that one pattern's rule may come from.
#[derive(Clone, Copy)]
pub(super) struct RuleSearch<'a> {
    pub(super) options: &'a ReadOptions,
    pub(super) embedded: &'a [EmbeddedRule],
    /// The zip that the pattern is in, and its path there.
    pub(super) bundle: Option<(&'a Bundle, &'a str)>,
}

/// A rule file's text, and where it was found.
struct Source {
    place: String,
    text: String,
    /// What it lacks, if it is a `.table` or a `.tree`.
    heading: Option<&'static str>,
}

impl<'a> RuleSearch<'a> {
    pub(super) fn new(options: &'a ReadOptions) -> Self {
        Self { options, embedded: &[], bundle: None }
    }

    /// The rule and any file that competes with it, or else the message for the user.
    pub(super) fn find(&self, text: &str) -> Result<(Rule, Option<RuleConflict>), String> {
        let text = text.trim();
        let parsed = text.parse::<Rule>();
        let (name, board) = text.split_at(Rule::split_board(text).0.len());
        let name = name.trim();
        let is_unknown = parsed.as_ref().is_err_and(|error| error.unknown_name().is_some());
        let embedded = self.embedded.iter().find(|rule| rule.name == name);
        // Golly runs the families that it lacks from files that bear their notations as names.
        let is_emulated =
            embedded.is_some() && parsed.as_ref().is_ok_and(|rule| !rule.is_binary() || rule.is_hexagonal());
        // A slash makes a faulty notation likely, but Golly also allows it in the name of a file.
        let may_be_a_file = Rule::is_known_name(name) || parsed.is_err() || is_emulated;
        if !may_be_a_file {
            return parsed.map(|rule| (rule, None)).map_err(|error| error.to_string());
        }
        let name = von_neumann_name(name).filter(|_| embedded.is_none()).unwrap_or(name);
        // Golly's folder has Life as a table, which would only run more slowly.
        let is_life = parsed.as_ref().is_ok_and(|rule| rule.notation() == Rule::default().notation());
        let mut folders = if is_life && embedded.is_none() { Vec::new() } else { self.near_folders() };
        if is_unknown && embedded.is_none() {
            if self.options.rule.is_none()
                && let Some(EmbeddedRule { name: other, first_line, .. }) = self.embedded.first()
            {
                return Err(format!("the rule is `{name}`, but the rule file from line {first_line} on is `{other}`"));
            }
            folders.extend(golly_rule_folders());
        } else if embedded.is_none() && Rule::is_known_name(name) && !Rule::is_usual_name(name) {
            folders.extend(golly_rule_folders());
        }
        if self.options.rule.is_some()
            && !folders.is_empty()
            && let Some(named) = Self::new(self.options).source(name, &self.options.rule_folders, has_definition)?
        {
            return Ok((self.compile(name, board, &named, &folders)?, None));
        }
        if let Some(embedded) = embedded {
            return self.embedded_or_separate(embedded, board, &folders);
        }
        if let Some(source) = self.source(name, &folders, has_definition)? {
            return Ok((self.compile(name, board, &source, &folders)?, None));
        }
        // As in Golly, words after the name of a rule file are no part of it.
        if is_unknown
            && let Some((first_word, _)) = text.split_once([' ', '\t'])
            && !Rule::is_usual_name(first_word)
            && let Ok(found) = self.find(first_word)
            && found.0.file().is_some()
        {
            return Ok(found);
        }
        let explain = |error| if is_unknown { self.missing(name, &error, &folders) } else { error.to_string() };
        parsed.map(|rule| (rule, None)).map_err(explain)
    }

    fn embedded_or_separate(
        &self,
        embedded: &EmbeddedRule,
        board: &str,
        folders: &[PathBuf],
    ) -> Result<(Rule, Option<RuleConflict>), String> {
        let EmbeddedRule { name, text, first_line } = embedded;
        let separate = self.source(name, folders, has_definition);
        if self.options.rule_choice == Some(RuleChoice::Separate)
            && let Some(source) = separate.as_ref().map_err(String::clone)?
        {
            return Ok((self.compile(name, board, source, folders)?, None));
        }
        let rule = Rule::from_embedded_file(&format!("{name}{board}"), text, *first_line);
        let rule = rule.map_err(|error| error.to_string())?;
        // Comments and layout may differ freely, so texts that are not the same are compared by what they define.
        let differs = |source: &Source| {
            source.text.trim_end() != text.trim_end()
                && !self.compile(name, board, source, folders).is_ok_and(|other| defines_the_same(&rule, &other))
        };
        let rival = separate.ok().flatten().filter(|source| self.options.rule_choice.is_none() && differs(source));
        let conflict = rival.map(|source| RuleConflict { name: name.clone(), place: source.place });
        Ok((rule, conflict))
    }

    fn compile(&self, name: &str, board: &str, source: &Source, folders: &[PathBuf]) -> Result<Rule, String> {
        let shared = self.shared_source(name, folders)?;
        let rule = match source.heading {
            Some(heading) => Rule::from_old_file(&format!("{name}{board}"), heading, &source.text),
            None => Rule::from_file(&format!("{name}{board}"), &source.text, shared.as_deref()),
        };
        rule.map_err(|error| format!("{}: {error}", source.place))
    }

    /// The folders that come before the built-in rules.
    pub(super) fn near_folders(&self) -> Vec<PathBuf> {
        let named = self.options.own_folder.iter().chain(&self.options.rule_folders).cloned();
        named.chain(own_rule_folder()).collect()
    }

    /// The first file for the rule `name` whose text is wanted. One of the older kinds always is.
    fn source(&self, name: &str, folders: &[PathBuf], is_wanted: fn(&str) -> bool) -> Result<Option<Source>, String> {
        for (ending, heading) in ENDINGS {
            let file_name = file_name_ending_in(name, ending);
            if let Some((bundle, pattern)) = self.bundle
                && let Some((place, text)) = bundle.rule_file(&file_name, pattern, &self.options.progress)?
                && (heading.is_some() || is_wanted(&text))
            {
                return Ok(Some(Source { place, text, heading }));
            }
            for path in folders.iter().map(|folder| folder.join(&file_name)).filter(|path| path.is_file()) {
                let place = path.display().to_string();
                let text = self.read_file(&path).map_err(|error| format!("{place}: {error}"))?;
                if heading.is_some() || is_wanted(&text) {
                    return Ok(Some(Source { place, text, heading }));
                }
            }
        }
        Ok(None)
    }

    fn read_file(&self, path: &Path) -> Result<String, ReadError> {
        decode::unpacked_text(File::open(path)?, u64::MAX, MAX_RULE_FILE_BYTES as u64, &self.options.progress)
    }

    /// The text of `A-shared.rule`, for the rule `A-B`.
    fn shared_source(&self, name: &str, folders: &[PathBuf]) -> Result<Option<String>, String> {
        let Some((family, _)) = name.rsplit_once('-') else { return Ok(None) };
        Ok(self.source(&format!("{family}-shared"), folders, |_| true)?.map(|source| source.text))
    }

    fn missing(&self, name: &str, error: &RuleError, folders: &[PathBuf]) -> String {
        let file_name = file_name(name);
        let describe = |folder: &PathBuf| {
            let remark = match folder.join(&file_name).metadata() {
                Ok(_) => " (that one has no @TABLE or @TREE)",
                Err(cause) if cause.kind() == ErrorKind::PermissionDenied => " (not readable)",
                Err(_) if !folder.is_dir() => " (no such folder)",
                Err(_) => "",
            };
            format!("{}{remark}", folder.display())
        };
        let zip = self.bundle.map(|_| "the zip".to_owned());
        let places: Vec<String> = zip.into_iter().chain(folders.iter().map(describe)).collect();
        let advice = if von_neumann_name(name).is_some() {
            ". Golly has this rule only built in; its Rule Table Repository has the file"
        } else {
            ""
        };
        let file_name: String = file_name.chars().take(130).collect();
        format!("{error}, and no {file_name} {NOT_FOUND}: {}{advice}", places.join(", "))
    }
}

fn defines_the_same(one: &Rule, other: &Rule) -> bool {
    one.file().zip(other.file()).is_some_and(|(one, other)| {
        one.definition == other.definition && one.colours == other.colours && one.state_names == other.state_names
    })
}

/// A file with only colours or icons, as Golly has for its built-in rules, defines nothing.
fn has_definition(text: &str) -> bool {
    text.lines().any(starts_definition)
}

pub(super) fn file_name(rule_name: &str) -> String {
    file_name_ending_in(rule_name, ".rule")
}

/// No name can lead out of a folder.
pub(super) fn file_name_ending_in(rule_name: &str, ending: &str) -> String {
    format!("{}{ending}", rule_name.replace(['/', '\\'], "_"))
}

fn von_neumann_name(name: &str) -> Option<&'static str> {
    let is_it =
        |(usual, earlier): &(&str, &str)| name.eq_ignore_ascii_case(usual) || name.eq_ignore_ascii_case(earlier);
    VON_NEUMANN_RULES.into_iter().find(is_it).map(|(usual, _)| usual)
}
