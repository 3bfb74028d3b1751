//! Reads a `@TABLE` section into its variables and transitions.

use std::collections::HashMap;

use super::limits::{MAX_CLAUSES, MAX_VARIABLES, TooLarge};
use super::neighbourhood::{Neighbourhood, Symmetry};
use super::sections::{Line, Section, leading_number, quoted, state_count};
use super::state_set::StateSet;

/// A table as written.
pub(super) struct Table<'a> {
    pub states: u16,
    pub neighbourhood: Neighbourhood,
    pub symmetry: Symmetry,
    pub variables: Vec<Variable<'a>>,
    pub transitions: Vec<Transition>,
}

/// One definition. A name that is defined again gets another.
pub(super) struct Variable<'a> {
    pub name: &'a str,
    /// In their listed order, each once.
    pub values: Vec<u8>,
    pub set: StateSet,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entry {
    State(u8),
    /// An index into the table's variables.
    Variable(u32),
}

pub(super) struct Transition {
    pub line: usize,
    /// The centre, the neighbours, and the new state.
    pub entries: Vec<Entry>,
}

impl<'a> Table<'a> {
    pub fn read(section: Section<'a>) -> Result<Self, String> {
        let mut reader = Reader::default();
        for line in section.lines() {
            reader.read(line).map_err(|cause| line.error(cause))?;
        }
        let (states, neighbourhood, symmetry) = reader.settings().map_err(|cause| section.heading.error(cause))?;
        Ok(Self { states, neighbourhood, symmetry, variables: reader.variables, transitions: reader.transitions })
    }
}

#[derive(Default)]
struct Reader<'a> {
    states: Option<u16>,
    neighbourhood: Option<Neighbourhood>,
    symmetry: Option<Symmetry>,
    variables: Vec<Variable<'a>>,
    /// The latest definition of each name.
    names: HashMap<&'a str, u32>,
    transitions: Vec<Transition>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, line: Line<'a>) -> Result<(), String> {
        let text = line.without_comment();
        if let Some((word, value)) = text.split_once(':')
            && self.read_setting(word.trim_end(), value.split_whitespace().next().unwrap_or_default())?
        {
            return Ok(());
        }
        let (states, neighbourhood, _) = self.settings()?;
        match text.split_once([' ', '\t']) {
            Some((word, definition)) if word.eq_ignore_ascii_case("var") => self.read_variable(definition, states),
            _ => {
                let entries = self.read_entries(text, states, neighbourhood.cells().len() + 1)?;
                self.transitions.push(Transition { line: line.number, entries });
                Ok(TooLarge::check(self.transitions.len(), MAX_CLAUSES, "transitions")?)
            }
        }
    }

    /// Tells whether `word` names a setting.
    fn read_setting(&mut self, word: &str, value: &str) -> Result<bool, String> {
        match word.to_ascii_lowercase().as_str() {
            "n_states" => set_once(&mut self.states, state_count(value)?, word)?,
            "neighborhood" => set_once(&mut self.neighbourhood, Neighbourhood::named(value)?, word)?,
            // As in Golly, the last of several holds for the whole table.
            "symmetries" => {
                let neighbourhood = self.neighbourhood.ok_or("`neighborhood:` must come before `symmetries:`")?;
                self.symmetry = Some(neighbourhood.symmetry(value)?);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn settings(&self) -> Result<(u16, Neighbourhood, Symmetry), String> {
        let missing = |word: &str| format!("the table must begin with a line `{word}:`");
        Ok((
            self.states.ok_or_else(|| missing("n_states"))?,
            self.neighbourhood.ok_or_else(|| missing("neighborhood"))?,
            self.symmetry.ok_or_else(|| missing("symmetries"))?,
        ))
    }

    fn read_variable(&mut self, definition: &'a str, states: u16) -> Result<(), String> {
        let mut words = definition.split([' ', '\t', ',', '=', '{', '}']).filter(|word| !word.is_empty());
        let name = words.next().ok_or("the variable has no name")?;
        let mut variable = Variable { name, values: Vec::new(), set: StateSet::default() };
        for word in words {
            let entry = self.entry(word, states)?;
            let values = match &entry {
                Entry::State(state) => std::slice::from_ref(state),
                Entry::Variable(index) if self.variables[*index as usize].set.is_within(variable.set) => continue,
                Entry::Variable(index) => &self.variables[*index as usize].values,
            };
            for &value in values {
                if !variable.set.contains(value) {
                    variable.set.insert(value);
                    variable.values.push(value);
                }
            }
        }
        if variable.values.is_empty() {
            return Err(format!("the variable {} has no values", quoted(name)));
        }
        self.names.insert(name, self.variables.len() as u32);
        self.variables.push(variable);
        Ok(TooLarge::check(self.variables.len(), MAX_VARIABLES, "variables")?)
    }

    fn read_entries(&self, text: &str, states: u16, wanted: usize) -> Result<Vec<Entry>, String> {
        let first_word = text.split_whitespace().next().unwrap_or_default();
        let is_short_form = states <= 10
            && self.variables.is_empty()
            && !text.contains(',')
            && (first_word.len() > 1 || first_word == text);
        let words: Vec<&str> = if is_short_form {
            first_word.split_inclusive(|_| true).take(wanted).collect()
        } else {
            text.split([' ', '\t', ',']).filter(|word| !word.is_empty()).take(wanted).collect()
        };
        let entries = words.iter().map(|word| self.entry(word, states)).collect::<Result<Vec<_>, _>>()?;
        if entries.len() < wanted {
            return Err(format!("a transition needs {wanted} entries, and this has {}", entries.len()));
        }
        if let [inputs @ .., output @ Entry::Variable(index)] = &entries[..]
            && let Variable { name, values, .. } = &self.variables[*index as usize]
            && values.len() > 1
            && !inputs.contains(output)
        {
            return Err(format!("the new state {} has several values, and is not among the inputs", quoted(name)));
        }
        Ok(entries)
    }

    fn entry(&self, word: &str, states: u16) -> Result<Entry, String> {
        if let Some(&index) = self.names.get(word) {
            return Ok(Entry::Variable(index));
        }
        match leading_number(word) {
            Some(state) if state < usize::from(states) => Ok(Entry::State(state as u8)),
            Some(state) => Err(format!("there is no state {state}: the last is {}", states - 1)),
            None => Err(format!("{} is neither a state nor a variable", quoted(word))),
        }
    }
}

fn set_once<T: PartialEq>(setting: &mut Option<T>, value: T, word: &str) -> Result<(), String> {
    if setting.as_ref().is_some_and(|earlier| *earlier != value) {
        return Err(format!("`{word}:` was given another value before"));
    }
    *setting = Some(value);
    Ok(())
}
