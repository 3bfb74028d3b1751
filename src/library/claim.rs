//! What an entry is said to do, as written after `Claim:` and as shown to people.

use std::str::FromStr;

/// Apgcodes, each with a count. Written `2 xs4_33, 1 xp2_7`, or `nothing`.
pub(crate) type Objects = Vec<(String, u64)>;

/// What running an entry shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    /// `speed` is set for a spaceship. A rule of more than two states has no apgcodes, which is written `-`.
    Repeats {
        period: u64,
        apgcode: Option<String>,
        speed: Option<String>,
    },
    Settles {
        generation: u64,
        population: u64,
    },
    /// `grows 20 c/2 orthogonal making 1 xq4_153`: in the long run it gains the same cells in every period, which
    /// is that of the source and its output together. `output` is empty where it is not made of separate objects.
    Grows {
        period: u64,
        speed: Option<String>,
        output: Objects,
    },
    /// In the long run, twice the time gives four times the cells.
    Breeds,
    Replicates {
        generation: u64,
        copies: u64,
    },
    /// Under a History rule, so many cells have been alive by this generation.
    Covers {
        generation: u64,
        cells: u64,
    },
    /// A circuit repeats, and so many signals reach its right edge in each period.
    Signals {
        period: u64,
        signals: u64,
    },
    /// `eats 2 HWSS`: something of this period is left as it was by the ship that is on its way in.
    Eats {
        period: u64,
        ship: String,
    },
    Reflects(Reflector),
    Conducts(Conduit),
    /// `converts 84 1 glider into Herschel`: the input has become so many outputs by this generation,
    /// and once they are taken away the rest returns to the still lifes that it was.
    Converts {
        generation: u64,
        count: u64,
        input: String,
        output: String,
    },
    /// `builds 3 26 pulsar`: so many gliders from afar have become that entry at this generation.
    Builds {
        gliders: u64,
        generation: u64,
        product: String,
    },
    /// `collides 2 making 1 xs4_33, 1 xp2_7`: so many gliders from afar end as exactly these objects.
    Collides {
        gliders: u64,
        ash: Objects,
    },
}

/// `reflects 90 preserving 1 43 1`, in the order of the fields. The entry includes one glider on its way in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Reflector {
    pub(super) degrees: u64,
    /// Written `preserving` or `changing`.
    pub(super) keeps_colour: bool,
    pub(super) period: u64,
    /// The closest spacing of a stream from which on every spacing works, if it is a multiple of the period.
    pub(super) repeat_time: u64,
    /// It turns the first of every so many gliders, and absorbs the others.
    pub(super) one_in: u64,
}

/// `conducts Fx 77 25 -8 61 1`, in the order of the fields. The entry includes its input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Conduit {
    /// Forward, left, right or back as `F`, `L`, `R` or `B`, with an `x` if the Herschel is mirrored first.
    pub(super) turn: String,
    pub(super) generations: u64,
    /// How far the Herschel's middle cell moves, to the right and down.
    pub(super) offset: (i64, i64),
    /// A second Herschel may follow after so many generations.
    pub(super) repeat_time: u64,
    /// How many gliders escape, counting the one that the output sheds as it goes on.
    pub(super) gliders: u64,
}

/// The part of a claim that is yet to be read.
struct Words<'a>(&'a str);

impl Words<'_> {
    fn word<T: FromStr>(&mut self) -> Option<T> {
        let (word, rest) = self.0.split_once(' ').unwrap_or((self.0, ""));
        self.0 = rest;
        word.parse().ok()
    }

    fn rest(&self) -> Option<String> {
        (!self.0.is_empty()).then(|| self.0.into())
    }
}

fn parse_objects(text: &str) -> Option<Objects> {
    let parse = |item: &str| {
        let (count, apgcode) = item.split_once(' ')?;
        Some((apgcode.into(), count.parse().ok()?))
    };
    if text == "nothing" { Some(Vec::new()) } else { text.split(", ").map(parse).collect() }
}

impl Claim {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (text, objects) = text.split_once(" making ").unwrap_or((text, "nothing"));
        let objects = parse_objects(objects)?;
        let mut words = Words(text);
        Some(match words.word::<String>()?.as_str() {
            "repeats" => Self::Repeats {
                period: words.word()?,
                apgcode: Some(words.word()?).filter(|apgcode| apgcode != "-"),
                speed: words.rest(),
            },
            "settles" => Self::Settles { generation: words.word()?, population: words.word()? },
            "grows" => Self::Grows { period: words.word()?, speed: words.rest(), output: objects },
            "breeds" => Self::Breeds,
            "copies" => Self::Replicates { generation: words.word()?, copies: words.word()? },
            "covers" => Self::Covers { generation: words.word()?, cells: words.word()? },
            "signals" => Self::Signals { period: words.word()?, signals: words.word()? },
            "eats" => Self::Eats { period: words.word()?, ship: words.rest()? },
            "reflects" => Self::Reflects(Reflector {
                degrees: words.word()?,
                keeps_colour: match words.word::<String>()?.as_str() {
                    "preserving" => true,
                    "changing" => false,
                    _ => return None,
                },
                period: words.word()?,
                repeat_time: words.word()?,
                one_in: words.word()?,
            }),
            "conducts" => Self::Conducts(Conduit {
                turn: words.word()?,
                generations: words.word()?,
                offset: (words.word()?, words.word()?),
                repeat_time: words.word()?,
                gliders: words.word()?,
            }),
            "converts" => {
                let generation = words.word()?;
                let count = words.word()?;
                let (input, output) = words.0.split_once(" into ")?;
                Self::Converts { generation, count, input: input.into(), output: output.into() }
            }
            "builds" => Self::Builds { gliders: words.word()?, generation: words.word()?, product: words.rest()? },
            "collides" => Self::Collides { gliders: words.word()?, ash: objects },
            _ => return None,
        })
    }

    /// The claim in a few words.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Repeats { period, speed: Some(speed), .. } | Self::Grows { period, speed: Some(speed), .. } => {
                format!("{speed}, period {period}")
            }
            Self::Repeats { period: 1, .. } => "still life".into(),
            Self::Repeats { period, .. } | Self::Grows { period, .. } => format!("period {period}"),
            Self::Settles { generation, population: 0 } => format!("dies at generation {generation}"),
            Self::Settles { generation, population } => {
                format!("settles at generation {generation}, with {population} cells")
            }
            Self::Breeds => "quadratic growth".into(),
            Self::Replicates { generation, copies } => format!("{copies} copies at generation {generation}"),
            Self::Covers { generation, cells } => format!("covers {cells} cells by generation {generation}"),
            Self::Signals { period, signals: 1 } => format!("a signal every {period} generations"),
            Self::Signals { period, signals } => format!("{signals} signals every {period} generations"),
            Self::Eats { period, ship } => format!("{}, eats the {ship}", steadiness(*period)),
            Self::Reflects(reflector) => reflector.describe(),
            Self::Conducts(Conduit { generations, offset: (x, y), repeat_time, .. }) => {
                format!("({x}, {y}) in {generations} generations, repeat time {repeat_time}")
            }
            Self::Converts { count: 1, input, output, .. } => format!("{input} to {output}"),
            Self::Converts { count, input, output, .. } => format!("{input} to {count} {output}s"),
            Self::Builds { gliders, generation, .. } => format!("{gliders} gliders, done at generation {generation}"),
            Self::Collides { gliders, .. } => format!("{gliders} gliders"),
        }
    }
}

impl Reflector {
    fn describe(&self) -> String {
        let Self { degrees, repeat_time, one_in, .. } = self;
        let colour = if self.keeps_colour { "preserving" } else { "changing" };
        let share = if *one_in == 1 { String::new() } else { format!(", 1 glider in {one_in}") };
        format!("{degrees}°, colour-{colour}, {}, repeat time {repeat_time}{share}", steadiness(self.period))
    }
}

fn steadiness(period: u64) -> String {
    if period == 1 { "stable".into() } else { format!("period {period}") }
}
