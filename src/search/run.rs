//! Runs a search on its threads.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::{Builder, Scope};
use std::time::{Duration, Instant};

use super::error::SearchError;
use super::feeder::Feeder;
use super::ledger::Ledger;
use super::plan::Plan;
use super::queue::{Queue, paced};
use super::results::Results;
use super::searcher::{Common, Part, Searcher};
use super::trial::check_rule;
use crate::engine::{EngineError, EngineKind};
use crate::life::Progress;

/// The time between two reports, and between two looks for an interruption.
const REPORT_INTERVAL: Duration = Duration::from_millis(400);
const POLL: Duration = Duration::from_millis(20);
const JOB_TIME: Duration = Duration::from_millis(50);
const MAX_JOB: u64 = 4096;
/// `auto` opens the GPU after the CPU has worked for so long, if so many times as many soups are then left.
const HEAD_START: Duration = Duration::from_millis(250);
const WORTH_A_GPU: u64 = 6;

type Delivery = Result<Part, SearchError>;

/// Adds the plan's soups that they lack to `results`, until that is done, has failed or is cancelled. They are whole at
/// any end, and whenever `report` is given them.
pub(crate) fn search(
    plan: &Plan,
    results: &mut Results,
    progress: &Progress,
    report: impl FnMut(&Results) -> Result<(), SearchError>,
) -> Result<(), SearchError> {
    match run(plan, results, progress, report) {
        Err(error) if error.is_cancelled() => Ok(()),
        // An engine names its share, which the user has never heard of.
        Err(SearchError::Engine(EngineError::MemoryLimit(share))) => {
            Err(EngineError::MemoryLimit(plan.setup.memory_limit.unwrap_or(share)).into())
        }
        outcome => outcome,
    }
}

fn run(
    plan: &Plan,
    results: &mut Results,
    progress: &Progress,
    mut report: impl FnMut(&Results) -> Result<(), SearchError>,
) -> Result<(), SearchError> {
    let mut last_report = Instant::now();
    let common = &Common::new(plan);
    let is_for_gpu = plan.engine == EngineKind::Gpu;
    if is_for_gpu && common.board.is_none() {
        return Err(SearchError::NotOnGpu);
    }
    check_rule(plan, &mut Searcher::new(common, progress), progress)?;
    let missing = results.missing(plan);
    let tries_gpu = plan.engine == EngineKind::Auto && (plan.setup.may_have_card() || plan.setup.adapter.is_some());
    let has_gpu = (is_for_gpu || tries_gpu) && common.board.is_some();
    let queue = &Queue::new(missing.clone(), has_gpu, is_for_gpu);
    let mut ledger = Ledger::new(common, missing);
    let [stop, never_stopped] = &[Progress::default(), Progress::default()];
    let mut searcher = Searcher::new(common, never_stopped);
    std::thread::scope(|scope| {
        let ending = Ending { queue, stop };
        let (sender, deliveries) = channel();
        for _ in 0..plan.threads() {
            spawn(scope, &ending, sender.clone(), move |deliver| work(common, queue, stop, deliver))?;
        }
        if has_gpu {
            spawn(scope, &ending, sender.clone(), move |deliver| feed(common, queue, stop, deliver))?;
        }
        drop(sender);
        let mut outcome = Ok(());
        loop {
            let delivery = deliveries.recv_timeout(POLL);
            let is_over = matches!(delivery, Err(RecvTimeoutError::Disconnected));
            match delivery {
                Ok(Ok(part)) => ledger.receive(part),
                Ok(Err(error)) if !error.is_cancelled() => outcome = outcome.and(Err(error)),
                _ => {}
            }
            if outcome.is_err() || progress.check().is_err() {
                ending.stop();
            }
            if is_over || last_report.elapsed() >= REPORT_INTERVAL {
                ledger.post(results, &mut searcher)?;
                results.seconds += std::mem::replace(&mut last_report, Instant::now()).elapsed().as_secs_f64();
                report(results)?;
            }
            if is_over {
                return outcome;
            }
        }
    })
}

/// Stops all threads, at the latest when it is dropped.
struct Ending<'a> {
    queue: &'a Queue,
    stop: &'a Progress,
}

impl Ending<'_> {
    fn stop(&self) {
        self.stop.cancel();
        self.queue.close();
    }
}

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.stop();
        self.queue.end_gpu();
    }
}

fn spawn<'scope>(
    scope: &'scope Scope<'scope, '_>,
    &Ending { queue, stop }: &Ending<'scope>,
    sender: Sender<Delivery>,
    work: impl FnOnce(&dyn Fn(Part)) -> Result<(), SearchError> + Send + 'scope,
) -> Result<(), SearchError> {
    let thread = move || {
        // After a panic the others must not search on for results that can never be posted.
        let on_panic = Ending { queue, stop };
        let outcome = work(&|part| drop(sender.send(Ok(part))));
        std::mem::forget(on_panic);
        if let Err(error) = outcome {
            sender.send(Err(error)).ok();
        }
    };
    Builder::new().name("search".into()).spawn_scoped(scope, thread).map(drop).map_err(SearchError::NoThread)
}

fn work(common: &Common<'_>, queue: &Queue, stop: &Progress, deliver: &dyn Fn(Part)) -> Result<(), SearchError> {
    let mut searcher = Searcher::new(common, stop);
    let threads = common.plan.threads();
    let mut size = 1;
    while let Some(job) = queue.take(size, threads) {
        let began = Instant::now();
        deliver(searcher.search(job.batch, &job.soups)?);
        size = paced(job.soups.len() as u64, began.elapsed(), JOB_TIME, 1..MAX_JOB);
    }
    Ok(())
}

/// Under `auto` the CPU takes fresh soups too, so a card only adds to the speed, and its failure costs nothing.
fn feed(common: &Common<'_>, queue: &Queue, stop: &Progress, deliver: &dyn Fn(Part)) -> Result<(), SearchError> {
    let plan = common.plan;
    let is_worth_it = || {
        let (before, after) = (queue.left_after(Duration::ZERO), queue.left_after(HEAD_START));
        after > WORTH_A_GPU * (before - after) && plan.setup.gpu().is_ok_and(|gpu| !gpu.is_software())
    };
    let run = || Feeder::new(common, stop)?.run(queue, deliver);
    let outcome = match plan.engine {
        EngineKind::Gpu => run().inspect_err(|_| queue.close()),
        _ if is_worth_it() => {
            run().inspect_err(|error| log::warn!("the search goes on without the GPU: {error}")).or(Ok(()))
        }
        _ => Ok(()),
    };
    queue.end_gpu();
    outcome
}
