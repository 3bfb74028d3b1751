//! `lifescope render`.

use anyhow::{Context, Result, ensure};

use super::advance::Advanced;
use super::args::{RenderArgs, misuse};
use super::output::check_picture;
use super::terminal::{catch_interrupts, note, print, print_json, printable, with_progress};
use crate::engine::check_generation;
use crate::formats;
use crate::life::Rule;
use crate::render::{Camera, CellShape, FRAME_RATES, LONGEST_SIDE, Look, Plan, Shots, Subject, Timing};

const USUAL_SIZE: [u32; 2] = [800, 600];

pub(super) fn render(args: &RenderArgs) -> Result<()> {
    let path = &args.output;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_gif = extension == "gif";
    ensure!(is_gif || extension == "png", "{}: the name must end in .png or .gif", path.display());
    let for_gifs = [
        ("--frames", args.frames.is_some_and(|frames| frames > 1)),
        ("--loop", args.is_loop),
        ("--fps", args.fps.is_some()),
    ];
    if let Some((flag, _)) = for_gifs.iter().find(|(_, is_given)| *is_given && !is_gif) {
        misuse(&format!("a PNG holds one picture; name a .gif for {flag}"));
    }
    let is_too_large = args.size.iter().flatten().any(|&side| side > LONGEST_SIDE.into());
    ensure!(!is_too_large, "a picture's side is limited to {LONGEST_SIDE} pixels");
    formats::check_writable(path).with_context(|| format!("{} cannot be written", path.display()))?;
    let (source, setup) = args.common.prepare(true)?;
    if !args.lossy {
        check_picture(path, &source)?;
    }
    let start = source.start;
    catch_interrupts();
    if args.fps.is_some_and(|rate| rate > *FRAME_RATES.end()) {
        note(format!("note: the frame rate is {}, since browsers slow a faster GIF down", FRAME_RATES.end()));
    }

    let look = Look { theme: args.theme, view: args.view, grid: !args.no_grid, blocks: args.blocks, ..Look::default() };
    let plan = plan(args, is_gif, &start.rule);
    let first = start.generation + args.generations;
    check_generation(first)?;
    let mut run =
        Advanced::new(&start, args.generations.saturating_sub(look.view.lead()), args.common.engine.engine, setup)?;
    run.check_arrival()?;
    let engine = run.engine.as_mut();
    let label = if args.is_loop { "Finding the loop" } else { "Fitting" };
    let shots = with_progress(label, |progress| plan.arrange(engine, first, look, &run.setup, progress))?;
    let gpu = run.setup.gpu()?;
    let bytes = with_progress("Drawing", |progress| shots.take(engine, &gpu, progress, |_| {}))?;
    formats::write_bytes(path, &bytes).with_context(|| format!("{} was not written", path.display()))?;
    report(args, &shots, bytes.len())
}

fn plan(args: &RenderArgs, is_gif: bool, rule: &Rule) -> Plan {
    let least_step = 1 + u64::from(rule.strobes());
    let timing = if args.is_loop {
        let max_generations = args.max_generations.unwrap_or(Timing::USUAL_MAX_GENERATIONS);
        Timing::Loop { step: args.step, least_step, max_generations }
    } else if is_gif {
        Timing::Frames { count: args.frames.unwrap_or(Timing::USUAL_FRAMES), step: args.step.unwrap_or(least_step) }
    } else {
        Timing::Still
    };
    let is_cut_to_fit = args.is_loop || args.area.is_some() || args.cell_size.is_some();
    let size = args.size.map(|size| size.map(|pixels| pixels as u32)).or((!is_cut_to_fit).then_some(USUAL_SIZE));
    let plan = Plan {
        subject: args.area.map_or(Subject::Pattern, Subject::Area),
        timing,
        size,
        cell_size: args.cell_size.or(args.zoom),
        centre: args.centre,
        frame_rate: args.fps,
        shape: CellShape::of(rule, args.hexagons, args.triangles),
    };
    let (Some(size), Some(centre), Some(cell_size)) = (plan.size, plan.centre, plan.cell_size) else { return plan };
    let mut camera = Camera::new(size, centre, cell_size);
    camera.set_shape(plan.shape);
    Plan { subject: Subject::View(camera), cell_size: None, ..plan }
}

fn report(args: &RenderArgs, shots: &Shots, bytes: usize) -> Result<()> {
    let [width, height] = shots.camera.size();
    let first = shots.first;
    let (period, shift) = shots.motion().unzip();
    if args.common.json {
        return print_json(&serde_json::json!({
            "output": args.output.to_string_lossy(),
            "width": width,
            "height": height,
            "generation": first,
            "frames": shots.count,
            "step": shots.frame_rate().map(|_| shots.step),
            "fps": shots.frame_rate(),
            "period": period,
            "dx": shift.map(|shift| shift.x),
            "dy": shift.map(|shift| shift.y),
            "bytes": bytes,
        }));
    }
    let period = period.map(|period| format!(", a loop of period {period}")).unwrap_or_default();
    print(format!("{}: {width} x {height}, from generation {first}{period}", printable(args.output.display())))
}
