//! Runs a pattern until it repeats, dies, falls apart into objects that do, or is seen to grow.

use super::allowance::{Allowance, cells_bytes};
use super::behaviour::Behaviour;
use super::calm::{CALM_GENERATIONS, Calm, CalmWatch};
use super::census::{Census, CensusError, count};
use super::cycle::{Cycle, Extremes, Snapshot};
use super::examiner::small_engine;
use super::figures::Figures;
use super::growth::{Ahead, growth_ahead};
use super::identity::Identity;
use super::long_cycle::long_cycle;
use super::scout::{Scout, unless_too_hard};
use super::species::Classifier;
use crate::engine::{Engine, EngineError, EngineKind, EngineSetup, advance_to, snapshot};
use crate::life::{LEAF_LEVEL, MAX_GENERATION, Pastes, Progress, Rule, Start};

/// The engine gets one of so many parts of the memory limit.
const ENGINE_PARTS: u64 = 4;
/// So does each state: the first, the anchor, the present, and a moved copy to compare it with.
const STATE_PARTS: u64 = 5;
/// Roughly what a graphics driver takes to start and to compile the kernels.
const DRIVER_BYTES: u64 = 256 << 20;
/// How far ahead ash is checked for collisions where HashLife cannot leap there.
const MAX_STEPS_AHEAD: u64 = 200_000;
/// A pattern in at most so many 64 x 64 squares is quick to step.
const SMALL_SQUARES: u128 = 8;

/// Finds what becomes of a pattern within `max_generations`. All that it holds counts towards the
/// setup's memory limit.
///
/// A pattern repeats when its states do. Under History and Super, where a trail never repeats, one
/// that does not stay alive in one place is judged by its live cells, unless there are boundary cells.
pub fn identify(
    start: &Start,
    max_generations: u64,
    setup: &EngineSetup,
    progress: &Progress,
) -> Result<Identity, EngineError> {
    identify_on(EngineKind::Auto, start, max_generations, setup, progress)
}

/// [`identify`] with an engine of the caller's choice.
pub(crate) fn identify_on(
    kind: EngineKind,
    start: &Start,
    max_generations: u64,
    setup: &EngineSetup,
    progress: &Progress,
) -> Result<Identity, EngineError> {
    let whole = Allowance::whole(setup.main_memory_limit());
    let mut engine_setup = setup.clone();
    engine_setup.memory_limit = Some(whole.part(ENGINE_PARTS).bytes);
    engine_setup
        .engine(engine_for(kind, start, setup))
        .and_then(|mut engine| examine_after_pastes(engine.as_mut(), start, max_generations, whole, progress))
        .map_err(|error| whole.name_limit(error))
}

/// The engine for an analysis: `kind`, except that auto does not start a driver that would alone pass the limit.
pub(crate) fn engine_for(kind: EngineKind, start: &Start, setup: &EngineSetup) -> EngineKind {
    let driver_is_too_large = setup.opened_gpu().is_none() && setup.main_memory_limit() < DRIVER_BYTES;
    if kind == EngineKind::Auto && driver_is_too_large && start.rule.board().is_unbounded() {
        if start.rule.is_stepped_singly() { EngineKind::Cpu } else { EngineKind::HashLife }
    } else {
        kind
    }
}

/// No cycle means anything while a script has more to paste, so the search begins where that has ended.
fn examine_after_pastes(
    engine: &mut dyn Engine,
    start: &Start,
    max_generations: u64,
    whole: Allowance,
    progress: &Progress,
) -> Result<Identity, EngineError> {
    let wait = start.pastes.last_generation().map_or(0, |last| last.saturating_sub(start.generation));
    if wait == 0 {
        return examine(engine, start, max_generations, whole, progress);
    }
    let Some(left) = max_generations.checked_sub(wait) else {
        let cause =
            format!("its PASTE script goes on for more than {max_generations} generations, so it cannot be identified");
        return Err(EngineError::Unsupported(cause));
    };
    engine.load(start, progress)?;
    advance_to(engine, start.generation + wait, progress)?;
    let later = snapshot(engine)?.with_pastes(&Pastes::NONE);
    let found = examine(engine, &later, left, whole, progress)?;
    let settles_at = found.settles_at.map(|time| time + wait);
    Ok(Identity { settles_at, generations_run: found.generations_run + wait, ..found })
}

/// Follows the live cells, and then their marks, or else the pattern as it is. `whole` includes the engine's part.
fn examine(
    engine: &mut dyn Engine,
    start: &Start,
    max_generations: u64,
    whole: Allowance,
    progress: &Progress,
) -> Result<Identity, EngineError> {
    engine.load(start, progress)?;
    let first = Snapshot::of(engine, whole.part(STATE_PARTS))?;
    let Some((live, rule)) = start.rule.unmarked(&first.cells) else {
        let found = follow(engine, first, max_generations, whole, progress)?;
        return with_its_objects(found, engine, start, whole, progress);
    };
    drop(first);
    let plain = Start::new(live, &rule, start.generation);
    let follow_from = |engine: &mut dyn Engine, start: &Start| {
        engine.load(start, progress)?;
        let first = Snapshot::of(engine, whole.part(STATE_PARTS))?;
        follow(engine, first, max_generations, whole, progress)
    };
    let live = follow_from(engine, &plain)?;
    let live = with_its_objects(live, engine, &plain, whole, progress)?;
    if !matches!(live.behaviour, Behaviour::StillLife | Behaviour::Oscillator) {
        return Ok(live);
    }
    let marked = follow_from(engine, start)?;
    if marked.period.is_none() {
        return Ok(live);
    }
    let apgcode = if marked.period == live.period { live.apgcode } else { None };
    Ok(Identity { apgcode, ash: live.ash, ..marked })
}

/// Adds the census to what repeats as a whole, if that is more than one object and not too large to count.
fn with_its_objects(
    found: Identity,
    engine: &mut dyn Engine,
    start: &Start,
    whole: Allowance,
    progress: &Progress,
) -> Result<Identity, EngineError> {
    let Some(time) = found.period.and(found.settles_at) else { return Ok(found) };
    let mut take_census = || {
        engine.load(start, progress)?;
        advance_to(engine, start.generation + time, progress)?;
        let end = Snapshot::of(engine, whole.part(STATE_PARTS))?;
        let room = whole.less(whole.part(ENGINE_PARTS).bytes + 2 * cells_bytes(&end.cells))?;
        settled_ash(&end, &start.rule, room, progress)
    };
    match take_census() {
        Err(EngineError::MemoryLimit(_)) => Ok(found),
        ash => Ok(Identity { ash: ash?.filter(|ash| ash.object_count() > 1), ..found }),
    }
}

/// Runs the engine, which holds `first`, a generation at a time.
fn follow(
    engine: &mut dyn Engine,
    first: Snapshot,
    max_generations: u64,
    whole: Allowance,
    progress: &Progress,
) -> Result<Identity, EngineError> {
    let state_room = whole.part(STATE_PARTS);
    // Brent's method: compare with an anchor that moves up at each power of two.
    let mut anchor = first.clone();
    let mut populations = CalmWatch::new();
    let mut next_ash_check = CALM_GENERATIONS;
    let mut extremes = Extremes::default();
    let time_to_look_ahead = steps_before_looking_ahead(&first, engine.rule()).min(max_generations);
    for time in 0..=max_generations {
        progress.report(time, max_generations)?;
        engine.advance(time.min(1))?;
        let summary = engine.summary()?;
        populations.record(summary.population);
        extremes.include(summary);
        let found = Identity { generations_run: time, ..Identity::default() };
        if summary.population == 0 && !engine.rule().fills_empty_space() {
            return Ok(Identity { behaviour: Behaviour::Dies, settles_at: Some(time), ..found });
        }
        for earlier in [&first, &anchor] {
            if time > 0
                && let Some(cycle) = earlier.recurs_in(engine, summary)?
            {
                return periodic(engine, &first, earlier.generation - first.generation, cycle, state_room, progress)
                    .map(|it| Identity { generations_run: time, ..it });
            }
        }
        if time > 0 && time == time_to_look_ahead {
            let room =
                whole.less(whole.part(ENGINE_PARTS).bytes + cells_bytes(&first.cells) + cells_bytes(&anchor.cells))?;
            if let Some(identity) = look_ahead(&first, engine.rule(), max_generations, room, state_room, progress)? {
                return Ok(identity);
            }
        }
        if time.is_power_of_two() {
            anchor = Snapshot::of(engine, state_room)?;
        }
        if (time == next_ash_check || time == max_generations) && engine.rule().board().is_unbounded() {
            next_ash_check += next_ash_check / 8;
            // A circuit has a constant population, but nothing flies from it.
            if engine.rule().states() > 2 && summary.bounds == first.cells.bounds() {
                continue;
            }
            let Some(calm) = populations.calm() else { continue };
            let now = Snapshot::of(engine, state_room)?;
            let states: u64 = [&first, &anchor, &now].iter().map(|state| cells_bytes(&state.cells)).sum();
            let room = whole.less(whole.part(ENGINE_PARTS).bytes + states)?;
            if let Some(ash) = flying_ash(&now, engine.rule(), calm, room, progress)? {
                return Ok(Identity {
                    behaviour: Behaviour::Ash,
                    settles_at: Some(calm.since),
                    ash: Some(ash),
                    ..found
                });
            }
        }
    }
    drop(anchor);
    let found = match last_cycle(engine, extremes, max_generations, state_room, progress)? {
        Some(cycle) => periodic_within(engine, &first, max_generations, cycle, max_generations, state_room, progress)?,
        None => None,
    };
    Ok(Identity { generations_run: max_generations, ..found.unwrap_or_default() })
}

/// Most patterns have repeated by then, and the steps have cost little.
fn steps_before_looking_ahead(first: &Snapshot, rule: &Rule) -> u64 {
    match () {
        // It has no jumps to gain by.
        () if rule.is_stepped_singly() => 1024,
        () if first.cells.count_squares(LEAF_LEVEL) > SMALL_SQUARES => 8,
        () => 128,
    }
}

/// Growth, or a long cycle, if jumps find one.
fn look_ahead(
    first: &Snapshot,
    rule: &Rule,
    max_generations: u64,
    room: Allowance,
    state_room: Allowance,
    progress: &Progress,
) -> Result<Option<Identity>, EngineError> {
    let Some(mut scout) = Scout::new(first, rule, room, progress)? else { return Ok(None) };
    let spreads = match growth_ahead(&mut scout, max_generations)? {
        Ahead::Grows(growth) => {
            return Ok(Some(Identity {
                behaviour: growth.kind,
                growth: Some(growth),
                generations_run: max_generations,
                ..Identity::default()
            }));
        }
        Ahead::GrowsOtherwise => return Ok(Some(Identity { generations_run: max_generations, ..Identity::default() })),
        Ahead::Unclear { spreads } => spreads,
    };
    if spreads || !scout.can_jump() {
        return Ok(None);
    }
    let Some((time, cycle)) = unless_too_hard(long_cycle(&mut scout, max_generations))? else { return Ok(None) };
    let found = periodic_within(scout.engine(), first, time, cycle, max_generations, state_room, progress);
    let Some(found) = unless_too_hard(found.map(Some).map_err(Into::into))? else { return Ok(None) };
    Ok(Some(Identity { generations_run: max_generations.min(time + cycle.period), ..found.unwrap_or_default() }))
}

/// The cycle that the engine's cells are in, if they have been there before. Then all that follows has been
/// seen too, so the search ends at anything beyond the `extremes`.
fn last_cycle(
    engine: &mut dyn Engine,
    extremes: Extremes,
    longest: u64,
    state_room: Allowance,
    progress: &Progress,
) -> Result<Option<Cycle>, EngineError> {
    let last = Snapshot::of(engine, state_room)?;
    for _ in 0..longest.min(MAX_GENERATION - last.generation) {
        progress.check()?;
        let summary = match engine.advance(1).and_then(|()| engine.summary()) {
            // What has been seen before needs no more room than it did then.
            Err(EngineError::MemoryLimit(_) | EngineError::OutOfRange(_)) => break,
            summary => summary?,
        };
        if !extremes.enclose(summary) {
            break;
        }
        if let Some(cycle) = last.recurs_in(engine, summary)? {
            return Ok(Some(cycle));
        }
    }
    Ok(None)
}

/// [`periodic`], if the first repeat comes within `max_generations`.
fn periodic_within(
    engine: &mut dyn Engine,
    first: &Snapshot,
    latest: u64,
    cycle: Cycle,
    max_generations: u64,
    state_room: Allowance,
    progress: &Progress,
) -> Result<Option<Identity>, EngineError> {
    let found = periodic(engine, first, latest, cycle, state_room, progress)?;
    Ok((found.settles_at.unwrap_or(0) + cycle.period <= max_generations).then_some(found))
}

/// Describes a pattern that is in `cycle` by `latest` generations after `first`. The engine holds it in that cycle.
fn periodic(
    engine: &mut dyn Engine,
    first: &Snapshot,
    mut latest: u64,
    cycle: Cycle,
    state_room: Allowance,
    progress: &Progress,
) -> Result<Identity, EngineError> {
    let classifier = Classifier::new(engine.rule());
    // A still life of an alternating rule looks like period 2 until it is classified.
    let is_classified = classifier.has_apgcodes() || (cycle.period == 2 && engine.rule().alternates());
    let species = is_classified.then(|| classifier.classify(engine, cycle, progress)).transpose()?;
    let shortest = Cycle { period: species.as_ref().map_or(cycle.period, |species| species.period), ..cycle };
    let figures = Figures::measure(engine, shortest, state_room, progress)?;
    let mut earliest = 0;
    while earliest < latest {
        // Most are in their cycle from the start.
        let middle = if earliest == 0 { 0 } else { earliest.midpoint(latest) };
        first.replay(engine, middle, progress)?;
        let then = Snapshot::of(engine, state_room)?;
        then.replay(engine, cycle.period, progress)?;
        let summary = engine.summary()?;
        if then.recurs_in(engine, summary)?.is_some() {
            latest = middle;
        } else {
            earliest = middle + 1;
        }
    }
    Ok(Identity {
        behaviour: Behaviour::repeating(shortest),
        period: Some(shortest.period),
        displacement: cycle.shift,
        apgcode: species.and_then(|species| species.apgcode),
        settles_at: Some(earliest),
        figures,
        ..Identity::default()
    })
}

/// The census, if every cell belongs to an object that repeats.
fn settled_ash(
    now: &Snapshot,
    rule: &Rule,
    room: Allowance,
    progress: &Progress,
) -> Result<Option<Census>, EngineError> {
    match count(&now.cells, &Start::new(now.cells.clone(), rule, now.generation), room, progress) {
        Ok(ash) => Ok(Some(ash).filter(Census::is_all_periodic)),
        Err(CensusError::Engine(error)) => Err(error),
        Err(_) => Ok(None),
    }
}

/// The census, if the pattern is now objects that move apart for good.
fn flying_ash(
    now: &Snapshot,
    rule: &Rule,
    Calm { period, .. }: Calm,
    room: Allowance,
    progress: &Progress,
) -> Result<Option<Census>, EngineError> {
    // Whatever stays together will repeat as a whole, and be found that way.
    let Some(ash) = settled_ash(now, rule, room, progress)?.filter(|ash| !ash.moves_as_one) else { return Ok(None) };
    // A ship may yet hit something: look far enough ahead for a slow one to cross the pattern.
    let size = now.cells.bounds().map_or(0, |bounds| bounds.width() + bounds.height());
    let leap = size.saturating_mul(64).min((MAX_GENERATION - now.generation) / period);
    if rule.is_stepped_singly() && leap * period > MAX_STEPS_AHEAD {
        return Ok(None);
    }
    // Its summary makes one more state.
    let mut scout = small_engine(rule, room.less(cells_bytes(&now.cells))?.bytes)?;
    now.replay(scout.as_mut(), leap * period, progress)?;
    let stays_calm = scout.summary()?.population == now.cells.population();
    Ok(stays_calm.then_some(ash))
}
