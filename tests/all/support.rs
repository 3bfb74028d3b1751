//! What many tests need: a GPU, patterns from text, and the program.

use std::path::Path;
use std::process::{Command, Output};
use std::sync::LazyLock;

use lifescope::engine::{Engine, EngineKind, EngineSetup, Gpu};
use lifescope::formats::{ReadOptions, read};
use lifescope::life::{Cells, Pattern, Point, Progress, Rect, Soup, Start};
use proptest::test_runner::{Config, RngSeed};

/// One device for all tests. `LIFESCOPE_TEST_LIMITS=default` opens it as a modest GPU would be, and
/// `LIFESCOPE_TEST_KERNEL` is taken as `--kernel`.
pub fn setup() -> EngineSetup {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| {
        let is_modest = std::env::var_os("LIFESCOPE_TEST_LIMITS").is_some_and(|limits| limits == "default");
        if is_modest { Gpu::open_with_default_limits() } else { Gpu::open(None) }.expect("these tests need an adapter")
    });
    let mut setup = EngineSetup::default().with_gpu(GPU.clone());
    setup.kernel = kernel().parse().unwrap();
    setup
}

/// Whether the GPU engine makes its choices as on a real card.
pub fn is_hardware() -> bool {
    let adapters = json(&lifescope(&std::env::temp_dir(), "adapters --json").output().unwrap());
    kernel().contains("preset=hardware")
        || (!kernel().contains("preset") && adapters["adapters"][0]["software"] == false)
}

fn kernel() -> String {
    std::env::var("LIFESCOPE_TEST_KERNEL").unwrap_or_default()
}

/// The same cases on every run, unless `LIFESCOPE_TEST_SEED` picks others.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(seed()),
        failure_persistence: None,
        max_shrink_time: 20_000,
        ..Config::default()
    }
}

pub fn seed() -> u64 {
    std::env::var("LIFESCOPE_TEST_SEED").map_or(1, |seed| seed.parse().unwrap())
}

pub fn loaded(setup: &EngineSetup, kind: EngineKind, start: &Start) -> Box<dyn Engine> {
    let mut engine = setup.engine(kind).unwrap();
    engine.load(start, &Progress::default()).unwrap();
    engine
}

/// A CPU engine for each set of vector instructions that this processor has.
pub fn cpu_at_each_width() -> Vec<Box<dyn Engine>> {
    let engine = |vectors: &str| {
        let mut setup = EngineSetup::default();
        setup.kernel = format!("vectors={vectors}").parse().ok()?;
        setup.engine(EngineKind::Cpu).ok()
    };
    let engines: Vec<_> = ["avx512", "avx2", "neon", "plain"].into_iter().filter_map(engine).collect();
    assert!(engines.len() > 1, "these tests need AVX2 or NEON");
    engines
}

pub fn start(cells: Cells, rule: &str) -> Start {
    Start::new(cells, &rule.parse().unwrap(), 0)
}

/// By the reference engine.
pub fn after(cells: &Cells, rule: &str, generations: u64) -> Cells {
    let mut engine = loaded(&EngineSetup::default(), EngineKind::Reference, &start(cells.clone(), rule));
    engine.advance(generations).unwrap();
    engine.cells(Rect::WORLD).unwrap()
}

pub fn assert_same(engine: &mut dyn Engine, oracle: &mut dyn Engine) {
    let context = format!("{} at generation {} of {}", engine.kind(), oracle.generation(), oracle.rule());
    assert_eq!(engine.generation(), oracle.generation(), "{context}");
    assert_eq!(engine.summary().unwrap(), oracle.summary().unwrap(), "{context}");
    assert_eq!(engine.state_counts().unwrap(), oracle.state_counts().unwrap(), "{context}");
    let cells = oracle.cells(Rect::WORLD).unwrap();
    assert_eq!(engine.cells(Rect::WORLD).unwrap(), cells, "{context}");
    // Only the CPU engine reads one cell in a way of its own.
    if let Some(bounds) = cells.bounds().filter(|_| engine.kind() == EngineKind::Cpu) {
        for cell in (-1..200).map(|step| Point::new(bounds.left + step, bounds.top + step / 2)) {
            assert_eq!(engine.state_at(cell).unwrap(), cells.state(cell), "{cell:?} of {context}");
        }
    }
}

pub fn parse(text: impl AsRef<[u8]>) -> Pattern {
    read(text.as_ref(), &ReadOptions::default()).unwrap_or_else(|error| panic!("{error}")).pattern
}

/// The cells of an RLE body, with the corner of their bounds at `(x, y)`.
pub fn shape(rle: &str, x: i64, y: i64) -> Cells {
    parse(format!("x = 0, y = 0\n{rle}")).cells.placed_at(Point::new(x, y)).unwrap()
}

pub fn classic(name: &str, x: i64, y: i64) -> Cells {
    lifescope::library::find(name).unwrap().pattern.cells.placed_at(Point::new(x, y)).unwrap()
}

pub fn soup(area: Rect, density: f64, seed: u64) -> Cells {
    Soup { area, density, seed }.cells()
}

/// Flies down and to the right.
pub const GLIDER: &str = "bo$2bo$3o!";
pub const BLOCK: &str = "2o$2o!";

/// The program, in `folder`, with no display and nothing of the user's own.
pub fn lifescope(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lifescope"));
    command.args(arguments.split_whitespace()).current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    for variable in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"] {
        command.env(variable, folder);
    }
    if arguments.starts_with("run ") && !arguments.contains("--kernel") && !kernel().is_empty() {
        command.args(["--kernel", &kernel()]);
    }
    command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/no-bus", folder.display()));
    command
}

pub fn json(output: &Output) -> serde_json::Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Checks for exit status 1 and one line on standard error that has each of `words`.
pub fn assert_refused(output: &Output, words: &[&str]) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
    assert!(words.iter().all(|word| message.contains(word)), "{message} lacks one of {words:?}");
}
