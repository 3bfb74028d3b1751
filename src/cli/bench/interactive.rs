//! Times what a person in the window waits for: frames, going back, the census, and a fit.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::checks::check_samples;
use super::conditions::Bench;
use super::row::{Row, median};
use super::subject::soup;
use crate::analysis;
use crate::editor::{Action, Contents, Document, Event, Gesture, Speed, Viewing, Worker};
use crate::engine::{EngineKind, snapshot};
use crate::library;
use crate::life::{Point, Progress, Rect, Rule, Start};
use crate::render::{BoardRenderer, Camera, Look};

const WINDOW: [u32; 2] = [1280, 800];
const WATCH: Duration = Duration::from_secs(5);
const FRAME_INTERVAL: Duration = Duration::from_millis(16);
const FLAT_OUT: Speed = Speed { step: 1, steps_per_second: 1, flat_out: true };

fn check(events: Vec<Event>) -> Result<()> {
    events
        .into_iter()
        .try_for_each(|event| if let Some(message) = event.error_message() { bail!(message) } else { Ok(()) })
}

fn editor_with_soup(bench: &Bench<'_>, side: u64) -> Result<Document> {
    let mut editor = Document::new(&bench.setup, EngineKind::Gpu, None)?;
    editor.execute(Action::Load(Box::new(Contents::soup([side; 2], 0.5, 1, Rule::default()))))?;
    Ok(editor)
}

/// The window's own loop, less the overlay and plus a readback, while the view pans in every frame.
/// It draws an old frame again as the window would, but times only the new ones.
pub(super) fn frames(bench: &Bench<'_>) -> Result<Vec<Row>> {
    const SIDE: u64 = 1 << 14;
    let mut worker = Worker::spawn(editor_with_soup(bench, SIDE)?, || {})?;
    let mut renderer = BoardRenderer::new(&bench.setup.gpu()?);
    let look = Look::default();
    worker.act(Action::SetSpeed(FLAT_OUT));
    worker.act(Action::Run);
    let cameras = [
        ("fitted", Camera::fitting(WINDOW, Rect::centred(SIDE, SIDE))),
        ("close", Camera::new(WINDOW, Point::default(), 4.0)),
    ];
    let measure = |(variant, mut camera): (&str, Camera)| {
        let mut frame = None;
        let mut picture = None;
        let mut times = Vec::new();
        // Each generation that was shown, and when it first was.
        let mut generations: Vec<(u64, Duration)> = Vec::new();
        let mut watched = Duration::ZERO;
        let mut turn = 0;
        while watched < WATCH || generations.len() < 3 {
            let began = Instant::now();
            camera.pan([if turn % 40 < 20 { 1.0 } else { -1.0 }, 0.0]);
            turn += 1;
            worker.view(Viewing {
                view: camera.view(),
                lag: 0,
                drift: None,
                minimap_blocks: Some(175),
                colouring: Default::default(),
            });
            let news = worker.news();
            check(news.events)?;
            ensure!(!worker.has_stopped(), "the editor stopped");
            let is_new = news.frame.is_some();
            frame = news.frame.or(frame);
            if let Some(frame) = &frame {
                picture = Some(renderer.picture(frame, &camera, &look)?);
                if is_new {
                    times.push(began.elapsed().as_secs_f64());
                    generations.push((frame.generation, watched));
                    generations.dedup_by_key(|(generation, _)| *generation);
                }
            }
            std::thread::sleep(FRAME_INTERVAL.saturating_sub(began.elapsed()));
            watched += began.elapsed();
        }
        let picture = picture.context("no frame came")?;
        let lit = (0..WINDOW[0]).filter(|&x| picture.pixel(x, WINDOW[1] / 2 + 1) != picture.pixel(0, 0)).count();
        ensure!(lit > 20, "the frames show no soup");
        times.sort_by(f64::total_cmp);
        let figure = 1000.0 * times[times.len() * 95 / 100];
        // The first may have been made long before it was fetched.
        let (first, since) = generations[1];
        let (last, until) = generations[generations.len() - 1];
        Ok(Row {
            variant: variant.into(),
            generations_per_second: Some((last - first) as f64 / (until - since).as_secs_f64()),
            frames_per_second: Some(times.len() as f64 / watched.as_secs_f64()),
            seconds: median(times),
            figure,
            unit: "ms, 95th percentile",
            ..Row::default()
        })
    };
    cameras.into_iter().map(measure).collect()
}

/// The same run, in the same slices, with history and without. Then one generation back.
pub(super) fn history(bench: &Bench<'_>) -> Result<Vec<Row>> {
    const SIDE: u64 = 1 << 12;
    const GENERATION: u64 = 5000;
    let mut bare = Vec::new();
    let mut kept = Vec::new();
    let mut back = Vec::new();
    for _ in 0..bench.args.runs {
        let mut engine = bench.setup.engine(EngineKind::Gpu)?;
        engine.load(&soup(SIDE, &Rule::default()), &Progress::default())?;
        let began = Instant::now();
        while engine.generation() < GENERATION - 8 {
            engine.advance_toward(GENERATION - 8, crate::editor::SLICE)?;
        }
        let seconds = began.elapsed().as_secs_f64();
        engine.advance(7)?;
        let one_before = engine.summary()?;
        bare.push(seconds * GENERATION as f64 / (GENERATION - 8) as f64);

        let mut editor = editor_with_soup(bench, SIDE)?;
        for (action, times) in [(Action::GoTo(GENERATION, Gesture::Begins), &mut kept), (Action::StepBack, &mut back)] {
            let began = Instant::now();
            editor.execute(action)?;
            times.push(began.elapsed().as_secs_f64());
        }
        ensure!(editor.summary()? == one_before, "stepping back gave the wrong cells");
    }
    let slowdown = median(kept.iter().zip(&bare).map(|(kept, bare)| 100.0 * (kept / bare - 1.0)).collect());
    let back = median(back);
    Ok(vec![
        Row { variant: "running".into(), seconds: median(kept), figure: slowdown, unit: "% slower", ..Row::default() },
        Row { variant: "step back".into(), seconds: back, figure: 1000.0 * back, unit: "ms", ..Row::default() },
    ])
}

pub(super) fn census(bench: &Bench<'_>) -> Result<Vec<Row>> {
    let start = soup(2048, &Rule::default());
    let mut engine = bench.setup.engine(EngineKind::Auto)?;
    engine.load(&start, &Progress::default())?;
    engine.advance(64)?;
    check_samples(engine.as_mut(), &start)?;
    engine.advance((1 << 16) - 64)?;
    let ash = snapshot(engine.as_mut())?;
    let mut times = Vec::new();
    let mut objects = 0;
    for _ in 0..bench.args.runs {
        let began = Instant::now();
        let census = analysis::census(&ash, u64::MAX, &Progress::default())?;
        times.push(began.elapsed().as_secs_f64());
        let explained: u64 = census.objects.iter().map(|object| object.cells).sum();
        ensure!(
            u128::from(explained) == ash.cells().population(),
            "{} cells were left unexplained",
            census.unsettled_cells
        );
        objects = census.objects.iter().map(|object| object.count).sum::<u64>();
    }
    let seconds = median(times);
    Ok(vec![Row {
        variant: "cpu".into(),
        seconds,
        figure: objects as f64 / seconds,
        unit: "objects/s",
        ..Row::default()
    }])
}

pub(super) fn fit(bench: &Bench<'_>) -> Result<Vec<Row>> {
    let pattern_of = |name: &str| anyhow::Ok(library::find(name).context("the library lacks a part")?.pattern.clone());
    let gun = pattern_of("period-60 gun")?;
    let mut engine = bench.setup.engine(EngineKind::Cpu)?;
    engine.load(&Start::new(gun.cells.clone(), &gun.rule, 0), &Progress::default())?;
    engine.advance(240)?;
    let earlier = engine.cells(Rect::WORLD)?;
    engine.advance(60)?;
    let first_glider = engine.cells(Rect::WORLD)?.differing_from(&earlier).bounds().context("no glider came out")?;

    let mut editor = Document::new(&bench.setup, EngineKind::Auto, None)?;
    editor.execute(Action::Load(Box::new(Contents::new(gun, None))))?;
    editor.execute(Action::GoTo(1200, Gesture::Begins))?;
    let measure = |name: &str| {
        let mut times = Vec::new();
        for _ in 0..bench.args.runs {
            editor.execute(Action::Float(Box::new(pattern_of(name)?)))?;
            let began = Instant::now();
            editor.execute(Action::FindFit(first_glider.centre()))?;
            times.push(began.elapsed().as_secs_f64());
            ensure!(editor.status().fits.is_some(), "no fit was found for the {name}");
        }
        let seconds = median(times);
        Ok(Row { variant: name.into(), seconds, figure: 1000.0 * seconds, unit: "ms", ..Row::default() })
    };
    ["eater 1", "Snark", "p6 bumper", "p15 bumper"].into_iter().map(measure).collect()
}
