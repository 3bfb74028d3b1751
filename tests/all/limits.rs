//! The memory limit holds, what passes it is refused, and a refusal changes nothing.

use std::fs::File;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitStatus, Output, Stdio};

use lifescope::engine::{Engine, EngineError, EngineKind, EngineSetup};
use lifescope::life::{Blend, Cancelled, Cells, Pattern, Point, Progress, Rect, Seed, Soup, Start};

use crate::support::*;

const ENGINES: [EngineKind; 5] =
    [EngineKind::Auto, EngineKind::Gpu, EngineKind::HashLife, EngineKind::Cpu, EngineKind::Reference];
const MIB: u64 = 1 << 20;

/// Runs the program, and gives the most memory that it held.
fn measured(folder: &Path, arguments: &str) -> (Output, u64) {
    // A child's peak starts from its parent's size, so it is started by a small shell and not by the tests.
    let program = lifescope(folder, arguments);
    let mut shell = Command::new("sh");
    // The program waits for its input to close, or the shell might reap a quick one before we could.
    let script = "exec 3<&0; (read -r line <&3; exec \"$0\" \"$@\") & echo $! >pid";
    shell.args(["-c", script]).arg(program.get_program()).args(program.get_args());
    shell.current_dir(folder).envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.stdout(File::create(folder.join("stdout")).unwrap()).stderr(File::create(folder.join("stderr")).unwrap());
    // SAFETY: this only makes us the parent of the program once the shell has ended.
    assert_eq!(unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) }, 0);
    let mut shell = shell.stdin(Stdio::piped()).spawn().unwrap();
    let input = shell.stdin.take();
    assert!(shell.wait().unwrap().success());
    drop(input);
    let pid = std::fs::read_to_string(folder.join("pid")).unwrap().trim().parse().unwrap();
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        assert_eq!(libc::wait4(pid, &mut status, 0, &mut usage), pid);
        usage
    };
    let read = |name: &str| std::fs::read(folder.join(name)).unwrap();
    let output = Output { status: ExitStatus::from_raw(status), stdout: read("stdout"), stderr: read("stderr") };
    (output, usage.ru_maxrss as u64 * 1024)
}

/// Runs the program under a limit of so many MiB, and checks that it took at most that much more than `idle` does.
fn within(folder: &Path, arguments: &str, limit: u64, idle: &str) -> Output {
    let (_, baseline) = measured(folder, idle);
    let (output, peak) = measured(folder, &format!("{arguments} --memory-limit {limit}M"));
    assert!(peak <= baseline + limit * MIB, "{arguments}: {} MiB over {} MiB", peak / MIB, baseline / MIB);
    output
}

const IDLE_CPU: &str = "run glider -g 1";
const IDLE_GPU: &str = "run glider -g 1 --engine gpu";

#[test]
fn a_soup_of_any_shape_is_refused_before_it_is_made() {
    let folder = tempfile::tempdir().unwrap();
    for engine in ENGINES {
        let idle = if engine == EngineKind::Gpu { IDLE_GPU } else { IDLE_CPU };
        for soup in
            ["1e8x1", "1e9x1", "1x1e9", "1e7x2", "1e12x1 --density 0.0001", "1e6x1e6 --density 0.001", "2^62x2^62"]
        {
            let output = within(folder.path(), &format!("run --soup {soup} -g 1 --engine {engine}"), 64, idle);
            assert_refused(&output, &["memory limit of 64 MiB"]);
        }
    }
}

#[test]
fn every_command_and_board_refuses_a_thin_soup() {
    let folder = tempfile::tempdir().unwrap();
    for command in ["run -g 1", "render -o a.png", "identify", "census"] {
        for board in ["", ":T0,1", ":P1000000000,5"] {
            let output = within(folder.path(), &format!("{command} --soup 1e8x1 --rule B3/S23{board}"), 64, IDLE_GPU);
            assert_refused(&output, &["memory limit of 64 MiB"]);
        }
    }
}

#[test]
fn a_vast_soup_that_takes_little_memory_runs() {
    let folder = tempfile::tempdir().unwrap();
    let population = |soup: &str| {
        json(&within(folder.path(), &format!("run --soup {soup} -g 0 --json"), 16, IDLE_CPU))["population"].as_u64()
    };
    assert_eq!(population("1e9x1e9 --density 0"), Some(0));
    assert_eq!(population("1e9x1e9 --density 1"), Some(1_000_000_000_000_000_000));
    let sparse = soup(Rect::centred(20_000_000, 1), 0.0001, 1).population();
    assert_eq!(population("2e7x1 --density 0.0001").map(u128::from), Some(sparse));
}

/// A folder with `cells` in the file `in.mc`.
fn folder_with(cells: Cells, rule: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let pattern = Pattern { cells, rule: rule.parse().unwrap(), ..Pattern::default() };
    lifescope::formats::save(&folder.path().join("in.mc"), &pattern, &Progress::default()).unwrap();
    folder
}

/// So many gliders in a row, at uneven distances.
fn gliders(count: i64) -> Cells {
    let glider = shape(GLIDER, 0, 0).points();
    let place =
        |n: i64| glider.iter().map(move |cell| Point::new(cell.x + n * 5003 + n * n % 997, cell.y + n * n % 1009));
    (0..count).flat_map(place).collect()
}

#[test]
fn identify_and_census_of_far_apart_gliders_are_right_within_the_limit() {
    let folder = folder_with(gliders(2000), "B3/S23");
    let found = json(&within(folder.path(), "identify in.mc --json", 32, IDLE_CPU));
    assert_eq!((found["kind"].as_str(), found["period"].as_u64()), (Some("spaceship"), Some(4)));
    let counted = json(&within(folder.path(), "census in.mc --json", 32, IDLE_CPU));
    assert_eq!(counted["objects"][0]["count"], 2000);
    let only_reads = "run in.mc -g 0 --memory-limit 1";
    assert_refused(&within(folder.path(), "identify in.mc", 6, only_reads), &["memory limit of 6 MiB"]);
}

#[test]
fn identify_finds_flying_ash_within_the_limit() {
    let folder = folder_with(gliders(500).blend(&shape(BLOCK, -900, 0), Blend::Or), "B3/S23");
    let found = json(&within(folder.path(), "identify in.mc --json", 16, IDLE_CPU));
    assert_eq!((found["settles_at"].as_u64(), found["ash"]["objects"][0]["count"].as_u64()), (Some(0), Some(500)));
}

#[test]
fn an_analysis_that_outgrows_the_limit_names_it() {
    let folder = tempfile::tempdir().unwrap();
    for arguments in [
        "census --soup 1500x1500",
        "census --soup 500x500",
        "census --soup 20000x1 --rule B3/S23:T20000,1 --engine reference",
        "identify --soup 5000x5000",
    ] {
        assert_refused(&within(folder.path(), arguments, 16, IDLE_CPU), &["memory limit of 16 MiB"]);
    }
}

#[test]
fn a_census_of_what_explodes_gives_up_on_it_within_the_limit() {
    let folder = tempfile::tempdir().unwrap();
    let report = json(&within(folder.path(), "census --soup 12x12 --rule B2/S --json", 16, IDLE_CPU));
    assert_eq!(report["unsettled_cells"], u64::try_from(soup(Rect::centred(12, 12), 0.5, 1).population()).unwrap());
}

fn limited(bytes: u64) -> EngineSetup {
    let mut setup = setup();
    setup.memory_limit = Some(bytes);
    setup
}

#[test]
fn loading_a_soup_can_be_cancelled_on_every_engine() {
    for kind in ENGINES {
        let soup = Soup { area: Rect::centred(300, 300), density: 0.5, seed: 1 };
        let progress = Progress::default();
        progress.cancel();
        let outcome =
            setup().engine(kind).unwrap().load(&Start { seed: Seed::Soup(soup), ..Start::default() }, &progress);
        assert_eq!(outcome, Err(Cancelled.into()), "{kind}");
    }
}

/// Checks that `change` is refused, and that the engine has its cells and goes on with them.
fn assert_refusal_changes_nothing(
    setup: &EngineSetup,
    kind: EngineKind,
    start: &Start,
    change: impl Fn(&mut dyn Engine) -> Result<(), EngineError>,
) -> EngineError {
    let mut engine = loaded(setup, kind, start);
    let mut oracle = loaded(&EngineSetup::default(), EngineKind::Reference, start);
    engine.advance(5).unwrap();
    oracle.advance(5).unwrap();
    let error = change(engine.as_mut()).unwrap_err();
    assert_eq!(engine.rule(), oracle.rule(), "{kind}");
    assert_same(engine.as_mut(), oracle.as_mut());
    for engine in [&mut engine, &mut oracle] {
        engine.edit(&shape(GLIDER, 200, 200), Blend::Xor).unwrap();
        engine.advance(40).unwrap();
    }
    assert_same(engine.as_mut(), oracle.as_mut());
    error
}

#[test]
fn a_refused_edit_leaves_the_cells_as_they_were() {
    let start = start(soup(Rect::centred(60, 60), 0.4, 1), "B3/S23");
    let noise = soup(Rect::centred(4000, 4000), 0.5, 2);
    let vast = Cells::filled(Rect::centred(1 << 50, 1 << 50));
    for kind in ENGINES {
        // HashLife holds a filled rectangle of any size.
        let too_large =
            if matches!(kind, EngineKind::Auto | EngineKind::HashLife) { vec![&noise] } else { vec![&noise, &vast] };
        for (cells, blend) in too_large.into_iter().flat_map(|cells| [(cells, Blend::Or), (cells, Blend::Xor)]) {
            let error = assert_refusal_changes_nothing(&limited(MIB), kind, &start, |engine| engine.edit(cells, blend));
            assert_eq!(error, EngineError::MemoryLimit(MIB), "{kind}");
        }
    }
}

#[test]
fn an_edit_that_fits_only_an_empty_board_leaves_the_cells_as_they_were() {
    let blocks = |count: i64, y: i64| {
        (0..count).fold(Cells::default(), |all, n| all.blend(&shape(BLOCK, 128 * n + 64, y), Blend::Or))
    };
    let edit = blocks(215, 1000);
    loaded(&limited(MIB), EngineKind::Gpu, &Start::default()).edit(&edit, Blend::Or).unwrap();
    let start = start(blocks(30, 64), "B3/S23");
    let error =
        assert_refusal_changes_nothing(&limited(MIB), EngineKind::Gpu, &start, |engine| engine.edit(&edit, Blend::Or));
    assert_eq!(error, EngineError::MemoryLimit(MIB));
}

#[test]
fn a_vast_edit_on_a_bounded_board_is_refused_by_auto() {
    let start = start(soup(Rect::centred(60, 60), 0.4, 1), "B3/S23:T2000000000,2000000000");
    let edit = |engine: &mut dyn Engine| engine.edit(&Cells::filled(Rect::WORLD), Blend::Xor);
    assert_eq!(
        assert_refusal_changes_nothing(&limited(MIB), EngineKind::Auto, &start, edit),
        EngineError::MemoryLimit(MIB)
    );
}

#[test]
fn two_small_trees_whose_blend_is_vast_are_refused() {
    const SIDE: u64 = 1 << 18;
    let mut columns = soup(Rect::at(Point::new(0, 0), SIDE, 64), 0.5, 1);
    for bit in 6..SIDE.ilog2() {
        columns = columns.blend(&columns.moved(0, 1 << bit).unwrap(), Blend::Or);
    }
    let rows = columns.oriented(lifescope::life::Orientation::CLOCKWISE).placed_at(Point::new(0, 0)).unwrap();
    let mut engine = loaded(&limited(16 * MIB), EngineKind::HashLife, &start(columns.clone(), "B3/S23"));
    assert_eq!(engine.edit(&rows, Blend::Xor), Err(EngineError::MemoryLimit(16 * MIB)));
    assert_eq!(engine.cells(Rect::WORLD).unwrap(), columns);
}

#[test]
fn a_refused_rule_leaves_the_rule_and_the_cells_as_they_were() {
    let torus = "B36/S23:T2000000000,2000000000".parse().unwrap();
    let small = start(soup(Rect::centred(60, 60), 0.4, 1), "B3/S23");
    let error =
        assert_refusal_changes_nothing(&setup(), EngineKind::HashLife, &small, |engine| engine.set_rule(&torus));
    assert!(matches!(error, EngineError::Unsupported(_)));

    let vast = Cells::filled(Rect::centred(1 << 20, 1 << 20));
    let mut engine = loaded(&limited(MIB), EngineKind::Auto, &start(vast.clone(), "B3/S23"));
    assert_eq!(engine.set_rule(&torus), Err(EngineError::MemoryLimit(MIB)));
    assert_eq!((engine.cells(Rect::WORLD).unwrap(), engine.rule()), (vast, &small.rule));
}
