//! Random tables, and a matcher that tries their lines one by one, with every choice and arrangement spelled out.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

/// Each neighbourhood's ring of neighbours and its symmetries.
const NEIGHBOURHOODS: [Neighbourhood; 4] = [
    Neighbourhood {
        name: "vonNeumann",
        ring: &[(0, -1), (1, 0), (0, 1), (-1, 0)],
        symmetries: &["none", "permute", "rotate4", "rotate4reflect", "reflect_horizontal"],
    },
    Neighbourhood {
        name: "Moore",
        ring: &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
        symmetries: &[
            "none",
            "permute",
            "rotate4",
            "rotate4reflect",
            "reflect_horizontal",
            "rotate8",
            "rotate8reflect",
        ],
    },
    Neighbourhood {
        name: "hexagonal",
        ring: &[(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
        symmetries: &["none", "permute", "rotate2", "rotate3", "rotate6", "rotate6reflect"],
    },
    Neighbourhood { name: "oneDimensional", ring: &[(-1, 0), (1, 0)], symmetries: &["none", "permute", "reflect"] },
];

/// Not in the order of their bytes, which decides the order of matching.
const NAMES: [&str; 3] = ["b", "a1", "Z"];

#[derive(Clone, Copy, Debug)]
pub struct Neighbourhood {
    name: &'static str,
    pub ring: &'static [(i64, i64)],
    symmetries: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Entry {
    State(u8),
    /// An index into `NAMES`.
    Variable(usize),
    /// Any state, through a variable that is written only once.
    Any,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub states: u8,
    pub neighbourhood: Neighbourhood,
    symmetry: &'static str,
    variables: [Vec<u8>; 3],
    /// The centre, the neighbours and the new state.
    lines: Vec<Vec<Entry>>,
}

pub fn tables() -> impl Strategy<Value = Table> {
    (2..=5u8, select(&NEIGHBOURHOODS[..])).prop_flat_map(|(states, neighbourhood)| {
        let values = subsequence((0..states).collect::<Vec<_>>(), 1..=usize::from(states)).prop_shuffle();
        let entry = prop_oneof![
            2 => (0..states).prop_map(Entry::State),
            3 => (0..NAMES.len()).prop_map(Entry::Variable),
            4 => Just(Entry::Any),
        ];
        let inputs = prop::collection::vec(entry, neighbourhood.ring.len() + 1);
        let line = (inputs, 0..states, 0..=neighbourhood.ring.len()).prop_map(|(mut line, state, copied)| {
            line.push(if let Entry::Variable(_) = line[copied] { line[copied] } else { Entry::State(state) });
            line
        });
        (select(neighbourhood.symmetries), prop::array::uniform3(values), prop::collection::vec(line, 0..12))
            .prop_map(move |(symmetry, variables, lines)| Table { states, neighbourhood, symmetry, variables, lines })
    })
}

impl Table {
    pub fn text(&self) -> String {
        let Self { states, symmetry, .. } = self;
        let neighbourhood = self.neighbourhood.name;
        let mut text =
            format!("@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n");
        for (name, values) in NAMES.iter().zip(&self.variables) {
            text += &format!("var {name}={values:?}\n").replace('[', "{").replace(']', "}");
        }
        for place in 0..9 {
            text += &format!("var any{place}={:?}\n", (0..*states).collect::<Vec<_>>()).replace(['[', ']'], "");
        }
        for line in &self.lines {
            let words = line.iter().enumerate().map(|(place, entry)| match *entry {
                Entry::State(state) => state.to_string(),
                Entry::Variable(index) => NAMES[index].into(),
                Entry::Any => format!("any{place}"),
            });
            text += &(words.collect::<Vec<_>>().join(",") + "\n");
        }
        text
    }

    pub fn next_state(&self, centre: u8, ring: &[u8]) -> u8 {
        let mut lines = self.lines.iter().flat_map(|line| self.bindings(line));
        match lines.find(|line| self.allows(line[0], centre) && self.matches(&line[1..=ring.len()], ring)) {
            Some(line) => match line[ring.len() + 1] {
                Entry::State(state) => state,
                _ => unreachable!("an output that is a variable is bound"),
            },
            None => centre,
        }
    }

    /// The line with each choice of values for its bound variables.
    fn bindings(&self, line: &[Entry]) -> Vec<Vec<Entry>> {
        let mut lines = vec![line.to_vec()];
        // The last name in the order of bytes changes slowest, and that is the first of `NAMES`.
        for (index, values) in self.variables.iter().enumerate() {
            let variable = Entry::Variable(index);
            if line.iter().filter(|&&entry| entry == variable).count() < 2 {
                continue;
            }
            let with_value = |line: &[Entry], value: u8| -> Vec<Entry> {
                line.iter().map(|&entry| if entry == variable { Entry::State(value) } else { entry }).collect()
            };
            lines = lines.iter().flat_map(|line| values.iter().map(move |&value| with_value(line, value))).collect();
        }
        lines
    }

    fn allows(&self, entry: Entry, state: u8) -> bool {
        match entry {
            Entry::State(wanted) => state == wanted,
            Entry::Variable(index) => self.variables[index].contains(&state),
            Entry::Any => true,
        }
    }

    fn matches(&self, entries: &[Entry], ring: &[u8]) -> bool {
        let turns = match self.symmetry {
            "permute" => return self.matches_in_any_order(entries, ring),
            "reflect" => 2,
            name => name.chars().find_map(|letter| letter.to_digit(10)).unwrap_or(1) as usize,
        };
        let mut rings = vec![ring.to_vec()];
        if self.symmetry.contains("reflect") {
            rings.push(ring[..1].iter().chain(ring[1..].iter().rev()).copied().collect());
        }
        rings.into_iter().any(|mut ring| {
            (0..turns).any(|_| {
                ring.rotate_left(entries.len() / turns);
                entries.iter().zip(&ring).all(|(&entry, &state)| self.allows(entry, state))
            })
        })
    }

    fn matches_in_any_order(&self, entries: &[Entry], ring: &[u8]) -> bool {
        let Some((&first, rest)) = entries.split_first() else { return true };
        (0..ring.len()).any(|place| {
            !ring[..place].contains(&ring[place])
                && self.allows(first, ring[place])
                && self.matches_in_any_order(rest, &[&ring[..place], &ring[place + 1..]].concat())
        })
    }
}
