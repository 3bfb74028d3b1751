//! How the board looks: its colours, and what they show.

use std::fmt;
use std::str::FromStr;

use crate::life::{Colouring, Rule};

const DARK_GROUND: Colour = [0x1c, 0x1e, 0x24];

/// Red, green and blue in sRGB.
pub(crate) type Colour = [u8; 3];

/// A set of colours. `"paper".parse()` finds one by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub(crate) name: &'static str,
    pub(crate) is_light: bool,
    pub(crate) background: Colour,
    /// Beyond a bounded board.
    pub(crate) outside: Colour,
    pub(crate) grid: Colour,
    /// A board's edge, a selection, and the overlay's highlights.
    pub(crate) accent: Colour,
    /// A thinly populated block, seen from afar.
    pub(crate) sparse: Colour,
    /// A live cell.
    pub(crate) live: Colour,
    pub(crate) birth: Colour,
    pub(crate) death: Colour,
    pub(crate) trail: Colour,
    /// Chaos in the activity view.
    pub(crate) active: Colour,
}

const fn rgb(hex: u32) -> Colour {
    [(hex >> 16) as u8, (hex >> 8) as u8, hex as u8]
}

impl Theme {
    /// Every theme, the default first.
    pub const ALL: [Self; 4] = [
        Self::new(
            "midnight",
            false,
            [0x0b1018, 0x05070b, 0x25303f, 0x5ab0ff, 0x2fa3c7, 0xe4fbff, 0x6ee787, 0xb03a5b, 0x4b3fb5, 0xffa53d],
        ),
        Self::new(
            "paper",
            true,
            [0xf7f4ec, 0xdedad0, 0xcfc9ba, 0x1f6fd0, 0x4a6f9b, 0x151a24, 0x178a45, 0xf0a49c, 0xe6bd6e, 0xd6401f],
        ),
        Self::new(
            "ember",
            false,
            [0x120b0a, 0x080505, 0x35241f, 0xff9d4d, 0xe0562a, 0xffeeb8, 0xffd23f, 0x5b4a9e, 0x9c1f4a, 0x4fd8ff],
        ),
        // Okabe and Ito's blue and orange, which stay apart under every common kind of colour blindness.
        Self::new(
            "colour-blind",
            false,
            [0x000000, 0x1c1c1c, 0x333333, 0x56b4e9, 0x8c9aa5, 0xffffff, 0xe69f00, 0x0072b2, 0x0072b2, 0xe69f00],
        ),
    ];

    /// The theme as a board under `rule` has it. The colours of many states were chosen for a dark
    /// background, or for the rule's own.
    pub(crate) fn under(self, rule: &Rule) -> Self {
        if rule.states() <= 2 {
            return self;
        }
        match rule.palette().background {
            Some(own) => self.on_background(own),
            None if self.is_light => self.on_background(DARK_GROUND),
            None => self,
        }
    }

    /// The same, with the colours that the user has chosen.
    pub(crate) fn coloured(self, rule: &Rule, colouring: &Colouring) -> Self {
        let theme = colouring.chosen[0].map_or_else(|| self.under(rule), |background| self.on_background(background));
        match colouring.chosen[1] {
            Some(live) if rule.states() == 2 => Self { live, sparse: live, ..theme },
            _ => theme,
        }
    }

    fn on_background(self, background: Colour) -> Self {
        let is_light = background.iter().map(|&part| u32::from(part)).sum::<u32>() > 3 * 128;
        let grid = background.map(|part| if is_light { part.saturating_sub(44) } else { part.saturating_add(34) });
        Self { background, grid, ..self }
    }

    const fn new(name: &'static str, is_light: bool, colours: [u32; 10]) -> Self {
        let [background, outside, grid, accent, sparse, live, birth, death, trail, active] = colours;
        Self {
            name,
            is_light,
            background: rgb(background),
            outside: rgb(outside),
            grid: rgb(grid),
            accent: rgb(accent),
            sparse: rgb(sparse),
            live: rgb(live),
            birth: rgb(birth),
            death: rgb(death),
            trail: rgb(trail),
            active: rgb(active),
        }
    }
}

impl Default for Theme {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl fmt::Display for Theme {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name)
    }
}

impl FromStr for Theme {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let wanted = name.to_lowercase();
        let wanted = match wanted.as_str() {
            "dark" => "midnight",
            "light" => "paper",
            "color-blind" | "colorblind" | "colourblind" => "colour-blind",
            other => other,
        };
        let names = || Self::ALL.map(|theme| theme.name).join(", ");
        Self::ALL.into_iter().find(|theme| theme.name == wanted).ok_or_else(|| format!("the themes are {}", names()))
    }
}

/// What the colours show besides the live cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ViewMode {
    /// Nothing else.
    #[default]
    Plain,
    /// The last generation's births and deaths.
    Changes,
    /// A fading trail behind everything.
    Trails,
    /// Live chaos, apart from still lifes and blinkers.
    Activity,
}

impl ViewMode {
    /// Every view, the default first.
    pub const ALL: [Self; 4] = [Self::Plain, Self::Changes, Self::Trails, Self::Activity];

    /// How many generations back the view compares with; 0 if it does not.
    pub(crate) fn lag(self) -> u64 {
        match self {
            Self::Plain | Self::Trails => 0,
            Self::Changes => 1,
            Self::Activity => 2,
        }
    }

    /// The generations before a first picture that it needs to have seen.
    pub(crate) fn lead(self) -> u64 {
        self.lag() + self.memory_frames()
    }

    /// The frames after which nothing shows of what came before. Tones have 8 bits, so marks fade a little late.
    pub(super) fn frames_to_forget(self) -> u64 {
        self.lead() + self.memory_frames() / 4
    }

    /// The frames that a mark takes to fade; 0 if none lasts.
    pub(super) fn memory_frames(self) -> u64 {
        match self {
            Self::Plain | Self::Changes => 0,
            Self::Trails => 40,
            Self::Activity => 12,
        }
    }
}

impl fmt::Display for ViewMode {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["plain", "changes", "trails", "activity"][*self as usize])
    }
}

impl FromStr for ViewMode {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let names = || Self::ALL.map(|view| view.to_string()).join(", ");
        Self::ALL
            .into_iter()
            .find(|view| view.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(|| format!("the views are {}", names()))
    }
}

/// Everything about a picture but the cells and the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// The colours.
    pub theme: Theme,
    /// What they show.
    pub view: ViewMode,
    /// Whether grid lines fade in when close.
    pub grid: bool,
    /// Whether the blocks of a Margolus rule are outlined when close.
    pub(crate) blocks: bool,
    /// The width of a line in pixels.
    pub(crate) line_width: f32,
    pub(crate) colouring: Colouring,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            theme: Theme::default(),
            view: ViewMode::default(),
            grid: true,
            blocks: false,
            line_width: 1.0,
            colouring: Colouring::default(),
        }
    }
}
