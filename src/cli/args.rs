//! The arguments of every command, and their help.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgAction, Args, Parser, Subcommand, ValueHint};

use super::terminal::{note, printable};
use crate::engine::{EngineKind, EngineSetup, KernelShape};
use crate::life::{Point, Rect, SoupSymmetry, Symmetry, parse_count};
use crate::render::{FRAME_RATES, MAX_FRAMES, Theme, ViewMode};

const EXAMPLES: &str = "\
Examples:
  lifescope                                     the last work, or a demonstration
  lifescope gosper-glider-gun                   a pattern from the library
  lifescope a.rle b.mc                          two files, each in a tab
  lifescope --soup 16384x16384                  a quarter of a billion random cells
  lifescope run acorn --generations 5206        advance with no window
  lifescope run in.rle -g 2^40 --output out.mc  jump far, and save the result
  lifescope render pulsar --output pulsar.gif --loop
  lifescope identify xq4_153
  lifescope census r-pentomino --generations 1103
  lifescope search --rule B36/S23 --soups 1e5
  lifescope script oscar.lua pulsar";

/// A fast, exact viewer for Conway's Game of Life
#[derive(Parser)]
#[command(name = "lifescope", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
    #[command(flatten)]
    pub(super) window: WindowArgs,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Advance a pattern with no window
    #[command(
        after_help = "Example:\n  lifescope run --soup 4096x4096 --rule B3/S23:T4096,4096 --generations 1000 --json"
    )]
    Run(RunArgs),
    /// Draw a pattern as a PNG or an animated GIF
    #[command(
        after_help = "Examples:\n  lifescope render gosper-glider-gun --output gun.gif --loop\n  lifescope render acorn --output acorn.gif --frames 200 --fps 30 --view trails"
    )]
    Render(Box<RenderArgs>),
    /// Tell a pattern's kind, period, speed and name
    #[command(after_help = "Example:\n  lifescope identify lwss --json")]
    Identify(IdentifyArgs),
    /// Count the objects that a pattern has settled into
    #[command(after_help = "Example:\n  lifescope census acorn --generations 5206")]
    Census(CensusArgs),
    /// Search random soups for objects, as Catagolue names them
    #[command(
        after_help = "Examples:\n  lifescope search --rule b3s23 --symmetry D8_1 --seed k_abc --soups 1e6 --output haul.json\n  lifescope search --merge a.json b.json --output all.json\n  lifescope hashsoup/D8_1/k_abc1234/b3s23"
    )]
    Search(SearchArgs),
    /// Run one of Golly's scripts, in Lua or Python, with no window
    #[command(
        after_help = "Examples:\n  lifescope script search.py\n  lifescope script shift.lua lwss --select=0,0,5x4 --answer=\"7 -2\" --output=out.rle"
    )]
    Script(ScriptArgs),
    /// Measure this machine, against Golly's bgolly where that is installed
    #[command(after_help = "Examples:\n  lifescope bench soup-4096 torus\n  lifescope bench --sweep")]
    Bench(BenchArgs),
    /// List the graphics adapters, best first
    Adapters {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// List the patterns that can be opened by name
    Library {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Print a script that completes commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(super) struct SourceArgs {
    /// A file, - for standard input, a library name such as acorn, an apgcode, or hashsoup/SYMMETRY/SOUP/RULE
    #[arg(value_hint = ValueHint::FilePath, conflicts_with = "soup")]
    pub(super) source: Option<PathBuf>,
    /// Start from random cells in a rectangle of this size
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub(super) soup: Option<[u64; 2]>,
    /// The share of a soup's cells that are alive [default: 0.5]
    #[arg(long, requires = "soup", conflicts_with = "source", value_parser = parse_density)]
    pub(super) density: Option<f64>,
    /// Picks the soup; one seed gives the same cells everywhere [default: 1]
    #[arg(long, requires = "soup", conflicts_with = "source")]
    pub(super) seed: Option<u64>,
    /// The soup's symmetry: C1, C2, C4, D2, D4 or D8 [default: C1, which is none]
    #[arg(long, value_name = "NAME", requires = "soup", conflicts_with = "source")]
    pub(super) symmetry: Option<Symmetry>,
    /// Overrides the file's rule; a suffix picks the board, as in B3/S23:T4096,4096
    #[arg(long)]
    pub(super) rule: Option<String>,
    /// Where else to look for .rule files; may be repeated
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    pub(super) rules: Vec<PathBuf>,
    /// With =false, a command runs only the live cells of a History or Super pattern
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "true", default_missing_value = "true")]
    pub(super) keep_marks: bool,
}

#[derive(Args)]
pub(super) struct SetupArgs {
    /// The most that cells and caches may take, such as 512M or 4G
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    pub(super) memory_limit: Option<u64>,
    /// Part of the name of the GPU to use
    #[arg(long, value_name = "NAME")]
    pub(super) adapter: Option<String>,
    /// Overrides the GPU kernel's shape, as in generations=8,strip=32, or the CPU's, as in vectors=avx2
    #[arg(long, value_name = "SHAPE")]
    pub(super) kernel: Option<KernelShape>,
    /// The most threads for work on the CPU [default: every core]
    #[arg(long, value_name = "N")]
    pub(super) threads: Option<NonZeroUsize>,
}

#[derive(Args)]
pub(super) struct EngineArgs {
    /// auto, gpu, hashlife, cpu or reference; a named engine is used, or the run fails
    #[arg(long, default_value = "auto")]
    pub(super) engine: EngineKind,
    #[command(flatten)]
    pub(super) setup: SetupArgs,
}

/// What every command on a pattern takes.
#[derive(Args)]
#[command(group = clap::ArgGroup::new("input").args(["source", "soup"]).required(true))]
pub(super) struct Common {
    #[command(flatten)]
    pub(super) source: SourceArgs,
    #[command(flatten)]
    pub(super) engine: EngineArgs,
    /// Print one JSON object, and nothing else, on standard output
    #[arg(long)]
    pub(super) json: bool,
}

#[derive(Args)]
pub(super) struct WindowArgs {
    #[command(flatten)]
    pub(super) source: SourceArgs,
    /// More sources, each for a tab of its own
    #[arg(value_name = "MORE", value_hint = ValueHint::FilePath)]
    pub(super) more_sources: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) engine: EngineArgs,
    /// On closing, print how many frames were drawn and how long they took
    #[arg(long)]
    pub(super) stats: bool,
}

#[derive(Args)]
pub(super) struct RunArgs {
    /// How far to advance: 1000, 1e9 or 2^40
    #[arg(long, short, value_name = "N", allow_negative_numbers = true, value_parser = parse_count)]
    pub(super) generations: u64,
    /// Save the result as .rle, .cells, .lif or .mc, each also .gz; - is RLE on standard output
    #[arg(long, short, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// Save even if that loses the rule, some states, or part of the source that it overwrites
    #[arg(long)]
    pub(super) lossy: bool,
    #[command(flatten)]
    pub(super) common: Common,
}

#[derive(Args)]
pub(super) struct ScriptArgs {
    /// A .lua or .py file. It runs with your rights
    #[arg(value_hint = ValueHint::FilePath)]
    pub(super) script: PathBuf,
    #[command(flatten)]
    pub(super) source: SourceArgs,
    /// The selection that the script finds, by its top-left cell and its size
    #[arg(long, value_name = "X,Y,WxH", allow_hyphen_values = true, value_parser = parse_area)]
    pub(super) select: Option<Rect>,
    /// Answers one of the script's questions, in turn; = takes the default
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(super) answer: Vec<String>,
    /// The file whose text the script finds on the clipboard
    #[arg(long, value_name = "FILE")]
    pub(super) clipboard: Option<PathBuf>,
    /// Save the last board as .rle, .cells, .lif or .mc, each also .gz; - is RLE on standard output
    #[arg(long, short, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// Save even if that loses the rule, some states, or part of the source that it overwrites
    #[arg(long)]
    pub(super) lossy: bool,
    #[command(flatten)]
    pub(super) engine: EngineArgs,
    /// Print one JSON object, and nothing else, on standard output
    #[arg(long)]
    pub(super) json: bool,
}

#[derive(Args)]
pub(super) struct RenderArgs {
    /// A .png or .gif file
    #[arg(long, short, value_name = "FILE")]
    pub(super) output: PathBuf,
    /// Write the picture even over the source
    #[arg(long)]
    pub(super) lossy: bool,
    /// How far to advance before the first picture
    #[arg(long, short, value_name = "N", allow_negative_numbers = true, value_parser = parse_count, default_value = "0")]
    pub(super) generations: u64,
    /// The size in pixels [default: 800x600, or with --loop, --area or --cell-size as large as it takes]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub(super) size: Option<[u64; 2]>,
    /// The cells to show, by the top-left one and the size [default: the whole pattern]
    #[arg(long, value_name = "X,Y,WxH", allow_hyphen_values = true, value_parser = parse_area, conflicts_with = "centre")]
    pub(super) area: Option<Rect>,
    /// As --zoom, with the picture cut to the pattern
    #[arg(long, value_name = "PIXELS", value_parser = parse_zoom, conflicts_with = "zoom")]
    pub(super) cell_size: Option<f64>,
    /// One seamless period, following a ship
    #[arg(long = "loop", conflicts_with = "frames")]
    pub(super) is_loop: bool,
    /// Give up looking for the loop after this many generations [default: 100000]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_count, requires = "is_loop")]
    pub(super) max_generations: Option<u64>,
    /// Pictures a second, up to 50 [default: 20, or down to 5 for a short loop]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_frame_rate)]
    pub(super) fps: Option<f64>,
    /// The pictures in a GIF [default: 60]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_FRAMES))]
    pub(super) frames: Option<u64>,
    /// The generations between two pictures of a GIF [default: 1, or 2 for a rule that strobes]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_count)]
    pub(super) step: Option<u64>,
    /// midnight, paper, ember or colour-blind
    #[arg(long, value_name = "NAME", default_value = "midnight")]
    pub(super) theme: Theme,
    /// plain, changes, trails or activity
    #[arg(long, value_name = "NAME", default_value = "plain")]
    pub(super) view: ViewMode,
    /// Pixels a cell, such as 8 or 0.25 [default: fit the pattern]
    #[arg(long, value_name = "PIXELS", value_parser = parse_zoom)]
    pub(super) zoom: Option<f64>,
    /// The cell in the middle [default: the pattern's]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    pub(super) centre: Option<Point>,
    /// Leave out the grid lines
    #[arg(long)]
    pub(super) no_grid: bool,
    /// With =false, the cells of a hexagonal rule are drawn as squares
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "true", default_missing_value = "true")]
    pub(super) hexagons: bool,
    /// With =false, the cells of a triangular rule are drawn as squares
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "true", default_missing_value = "true")]
    pub(super) triangles: bool,
    /// Outline the blocks that a Margolus rule acts on next
    #[arg(long)]
    pub(super) blocks: bool,
    #[command(flatten)]
    pub(super) common: Common,
}

#[derive(Args)]
pub(super) struct IdentifyArgs {
    /// Give up after this many generations
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_count, default_value = "100000")]
    pub(super) max_generations: u64,
    #[command(flatten)]
    pub(super) common: Common,
}

#[derive(Args)]
pub(super) struct CensusArgs {
    /// How far to advance first
    #[arg(long, short, value_name = "N", allow_negative_numbers = true, value_parser = parse_count, default_value = "0")]
    pub(super) generations: u64,
    #[command(flatten)]
    pub(super) common: Common,
    /// Print the rows as CSV
    #[arg(long, conflicts_with = "json")]
    pub(super) csv: bool,
}

#[derive(Args)]
pub(super) struct SearchArgs {
    /// The rule [default: B3/S23]
    #[arg(long)]
    pub(super) rule: Option<String>,
    /// Where else to look for .rule files; may be repeated
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    pub(super) rules: Vec<PathBuf>,
    /// One of Catagolue's, such as C2_4, D2_+1, D8_1 or 8x32
    #[arg(long, value_name = "NAME", default_value = "C1")]
    pub(super) symmetry: SoupSymmetry,
    /// A soup's name is this and its number [default: that of --output, or else a random one]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(super) seed: Option<String>,
    /// The number of the first soup
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_count, default_value = "0")]
    pub(super) first: u64,
    /// How many to search: 1000, 1e6 or 2^30 [default: until Ctrl+C]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_count)]
    pub(super) soups: Option<u64>,
    /// Keep the results in this JSON file, and go on from those that it has
    #[arg(long, short, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// Search nothing, but add up the results in these files
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["rule", "symmetry", "seed", "first", "soups"])]
    pub(super) merge: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) engine: EngineArgs,
    /// Print one JSON object, and nothing else, on standard output
    #[arg(long)]
    pub(super) json: bool,
    /// Print the rows as CSV
    #[arg(long, conflicts_with = "json")]
    pub(super) csv: bool,
}

#[derive(Args)]
pub(super) struct BenchArgs {
    /// Cases by name or by the part before a dash, or patterns of your own as FILE@GENERATIONS [default: all cases]
    #[arg(value_name = "CASE")]
    pub(super) cases: Vec<String>,
    /// List the cases
    #[arg(long)]
    pub(super) list: bool,
    /// Try the GPU kernel in many shapes, starting from --kernel, to find the best for this adapter
    #[arg(long, conflicts_with_all = ["cases", "list"])]
    pub(super) sweep: bool,
    /// Report the median of this many runs
    #[arg(long, value_name = "N", default_value = "3", value_parser = clap::value_parser!(u32).range(1..=1000))]
    pub(super) runs: u32,
    /// Leave bgolly out
    #[arg(long)]
    pub(super) no_golly: bool,
    /// Print one JSON object, and nothing else, on standard output
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) setup: SetupArgs,
}

impl Arguments {
    /// The process's arguments. Wrong usage, or a request for help, ends the program.
    pub(super) fn from_command_line() -> Self {
        let error = match Self::try_parse() {
            Ok(arguments) => return arguments,
            Err(error) => error,
        };
        // clap quotes arguments as they are, so its message is made from harmless ones.
        let harmless = |argument: OsString| match argument.to_string_lossy() {
            text if text.contains(char::is_control) => printable(text).into(),
            _ => argument.clone(),
        };
        if let Err(harmless_error) = Self::try_parse_from(std::env::args_os().map(harmless)) {
            harmless_error.exit();
        }
        note(error.render());
        std::process::exit(error.exit_code())
    }
}

impl SetupArgs {
    pub(super) fn setup(&self) -> EngineSetup {
        let mut setup = EngineSetup::default();
        setup.memory_limit = self.memory_limit;
        setup.adapter = self.adapter.clone();
        setup.threads = self.threads;
        setup.kernel = self.kernel.unwrap_or_default();
        setup
    }
}

/// Ends the program as wrong usage does.
pub(super) fn misuse(message: &str) -> ! {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).exit()
}

fn parse_size(text: &str) -> Result<[u64; 2], String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |side: &str| parse_count(side).ok().filter(|&side| side > 0);
    Ok(side(width).zip(side(height)).ok_or("a size is two whole numbers above 0, as in 1024x768")?.into())
}

fn parse_area(text: &str) -> Result<Rect, &'static str> {
    let parts = text.rsplit_once(',').and_then(|(corner, size)| corner.parse().ok().zip(parse_size(size).ok()));
    let area = parts.and_then(|(corner, [width, height])| Rect::at(corner, width, height).intersection(Rect::WORLD));
    area.ok_or("an area is its top-left cell and its size, as in -10,5,40x30")
}

fn parse_frame_rate(text: &str) -> Result<f64, String> {
    let slowest = *FRAME_RATES.start();
    let rate = text.parse().ok().filter(|&rate: &f64| rate.is_finite() && rate >= slowest);
    rate.ok_or_else(|| format!("a frame rate is a number from {slowest} up"))
}

fn parse_density(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|density| (0.0..=1.0).contains(density)).ok_or("a density is from 0 to 1")
}

fn parse_zoom(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&pixels| pixels > 0.0 && pixels <= 64.0).ok_or("a zoom is above 0 and at most 64")
}

fn parse_bytes(text: &str) -> Result<u64, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_uppercase();
    let power = ["", "K", "M", "G", "T"].iter().position(|&it| it == unit.trim_end_matches("IB").trim_end_matches('B'));
    let bytes =
        number.trim().parse::<f64>().ok().zip(power).map(|(number, power)| number * (1u64 << (10 * power)) as f64);
    bytes
        .filter(|&bytes| bytes >= 1.0)
        .map(|bytes| bytes as u64)
        .ok_or("a size is a number and a unit, as in 512M or 4G")
}
