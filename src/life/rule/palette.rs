//! The colours and the names of a rule's states. The default colours are those that Golly's users know.

use super::lookup::States;
use super::marks::Marks;
use super::transition::Transition;

const RED: [u8; 3] = [255, 0, 0];
const YELLOW: [u8; 3] = [255, 255, 0];

/// From state 1 up.
const HISTORY: [(u32, &str); 6] = [
    (0x00ff00, "alive"),
    (0x000080, "once alive"),
    (0xd8ffd8, "marked, alive"),
    (0xff0000, "marked, dead"),
    (0xffff00, "start, alive"),
    (0x606060, "boundary"),
];
const SUPER: [u32; 25] = [
    0x00ff00, 0x0000a0, 0xffd8ff, 0xff0000, 0xffff00, 0x606060, 0xff69b4, 0x800080, 0x00bfff, 0x004080, 0x40e0d0,
    0x008040, 0xffffff, 0xff6347, 0xfa8072, 0xdb7093, 0xffa500, 0xf5deb3, 0x00ffff, 0xc0c0c0, 0xc0ff80, 0xffb6c1,
    0x00ff7f, 0x010101, 0xff007f,
];
const INVESTIGATOR: [(u32, &str); 20] = [
    (0x00ec5b, "alive"),
    (0x00c0fe, "on, kills"),
    (0xfe0000, "off, kills"),
    (0xfefefe, "always on"),
    (0x4b4b4b, "always off"),
    (0xef29fe, "blinks on, kills"),
    (0x400080, "blinks off, kills"),
    (0xfee600, "on, gives birth"),
    (0x968000, "off, gives birth"),
    (0x82c800, "blinks on"),
    (0x007828, "blinks off"),
    (0xfe8c00, "blinks on, gives birth"),
    (0x8c4600, "blinks off, gives birth"),
    (0x0000fe, "toggles its neighbours"),
    (0xc0c0c0, "on, no births alone"),
    (0x808080, "on, kills, no births alone"),
    (0xfe708c, "on for dead cells"),
    (0xae00a8, "on for live cells"),
    (0x00987f, "blinks, on for dead cells"),
    (0x00493b, "blinks, on for live cells"),
];

/// A colour for every state, whether the rule has it or not.
pub(crate) struct Palette {
    pub(crate) colours: [[u8; 3]; 256],
    /// The colour of empty space, where the rule chooses one itself.
    pub(crate) background: Option<[u8; 3]>,
}

/// What the user has chosen for the looks of a rule's states.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Colouring {
    /// By state, in the place of the rule's or the theme's.
    pub(crate) chosen: [Option<[u8; 3]>; 256],
    pub(crate) shows_icons: bool,
}

impl Default for Colouring {
    fn default() -> Self {
        Self { chosen: [None; 256], shows_icons: false }
    }
}

impl Colouring {
    pub(crate) fn over(&self, palette: Palette) -> [[u8; 3]; 256] {
        std::array::from_fn(|state| self.chosen[state].unwrap_or(palette.colours[state]))
    }
}

fn rgb(hex: u32) -> [u8; 3] {
    [(hex >> 16) as u8, (hex >> 8) as u8, hex as u8]
}

fn gradient(first: [u8; 3], last: [u8; 3], state: usize, states: u16) -> [u8; 3] {
    let share = ((state as f32 - 1.0) / f32::from(states - 2).max(1.0)).clamp(0.0, 1.0);
    [0, 1, 2].map(|part| (f32::from(first[part]) * (1.0 - share) + f32::from(last[part]) * share).round() as u8)
}

/// A bright colour, so many `turns` round the colour wheel from red.
fn hue(turns: f32) -> [u8; 3] {
    [0.0, 1.0, 2.0].map(|third| (150.0 + 105.0 * (std::f32::consts::TAU * (turns - third / 3.0)).cos()).round() as u8)
}

pub(super) fn palette(transition: &Transition) -> Palette {
    // Steps of this share of a turn never come back near an earlier one.
    const GOLDEN_TURN: f32 = 0.381_966;
    let states = transition.states();
    let own = |state: usize| match transition {
        Transition::Marked { marks: Marks::History, .. } => Some(rgb(HISTORY.get(state.checked_sub(1)?)?.0)),
        Transition::Marked { marks: Marks::Super, .. } => Some(rgb(*SUPER.get(state.checked_sub(1)?)?)),
        Transition::Marked { .. } => Some(rgb(INVESTIGATOR.get(state.checked_sub(1)?)?.0)),
        Transition::File(file) => *file.colours.get(state)?,
        Transition::Lookup(rule) if state > 0 => match rule.meaning {
            States::Ages => None,
            States::Kinds | States::Particles => Some(hue(0.2 + (state - 1) as f32 * GOLDEN_TURN)),
            States::Cycle => Some(hue(0.7 + (state - 1) as f32 / f32::from(states))),
        },
        _ => None,
    };
    let [first, last] = if matches!(transition, Transition::Range(_)) { [YELLOW, RED] } else { [RED, YELLOW] };
    let colours = std::array::from_fn(|state| own(state).unwrap_or_else(|| gradient(first, last, state, states)));
    Palette { colours, background: own(0) }
}

pub(super) fn state_name(transition: &Transition, state: u8) -> Option<String> {
    let index = usize::from(state);
    let name = match (transition, state) {
        (Transition::File(file), _) => return file.state_names.get(index)?.clone(),
        (Transition::Lookup(rule), _) if rule.meaning != States::Ages => return None,
        (_, 0) => "dead",
        (Transition::Marked { marks: Marks::Investigator, .. }, _) => INVESTIGATOR.get(index - 1)?.1,
        (Transition::Marked { .. }, 1..=6) => HISTORY[index - 1].1,
        (Transition::Marked { .. }, _) if state % 2 == 1 => "coloured, alive",
        (Transition::Marked { .. }, _) => "coloured, dead",
        (_, 1) => "alive",
        _ => "dying",
    };
    Some(name.into())
}
