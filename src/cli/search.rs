//! `lifescope search`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::args::SearchArgs;
use super::source::rule_options;
use super::terminal::{catch_interrupts, note, print, print_json, printable, with_interrupts};
use crate::analysis::Behaviour;
use crate::editor::Folders;
use crate::formats::{find_rule, soup_source};
use crate::search::{self, Plan, Results, ResultsFile, Row, SearchError, file_name, random_seed, read_results};

/// A kind is rare if it first turns up after so many soups, and so many of those are told at a time.
const SOUPS_BEFORE_RARE: u64 = 1000;
const MAX_FINDS_PER_REPORT: usize = 3;

pub(super) fn search(args: &SearchArgs) -> Result<()> {
    if !args.merge.is_empty() {
        return show(&merge(&args.merge, args.output.as_deref())?, args);
    }
    let options = rule_options(&args.rules)?;
    let rule = args.rule.as_deref().map(|text| find_rule(text, &options)).transpose()?;
    let seed = args.seed.clone().unwrap_or_else(random_seed);
    let mut plan = Plan {
        soups: args.first..args.soups.map_or(Plan::END, |soups| args.first + soups),
        engine: args.engine.engine,
        setup: args.engine.setup.setup(),
        ..Plan::new(&rule.unwrap_or_default(), args.symmetry, seed)
    };
    if plan.setup.adapter.is_some() {
        plan.setup.gpu()?;
    }
    let (mut file, earlier) = match &args.output {
        Some(path) => ResultsFile::open(path).map(|(file, earlier)| (Some(file), earlier))?,
        None => own_file(&plan).map_or((None, None), |(file, earlier)| (Some(file), earlier)),
    };
    let mut results = Results::new(&plan);
    if let Some((earlier, file)) = earlier.zip(file.as_ref()) {
        go_on_from(&earlier, &mut plan, args).with_context(|| file.path().display().to_string())?;
        results = earlier;
    }

    catch_interrupts();
    let mut watcher = Watcher::new(&plan, &results);
    let outcome = with_interrupts(|progress| {
        search::search(&plan, &mut results, progress, |results| {
            watcher.tell(results);
            keep(&mut file, results, args.output.is_some(), &mut watcher)
        })
    });
    watcher.bar.finish_and_clear();
    let is_finished = results.missing(&plan).is_empty();
    if results.soups == 0 && !is_finished {
        outcome?;
        bail!("interrupted before the first soup");
    }
    let saved = file.as_mut().filter(|_| args.output.is_some() || !is_finished).map(|file| file.save(&results));
    show(&results, args)?;
    saved.transpose()?;
    match file.as_ref().map(ResultsFile::path) {
        Some(path) if !is_finished => {
            note(format!("note: the same command goes on from here with --output {}", path.display()))
        }
        // The report has all that it held.
        Some(path) if args.output.is_none() => drop(std::fs::remove_file(path)),
        _ => {}
    }
    outcome?;
    ensure!(is_finished || args.soups.is_none(), "interrupted after {} soups", results.soups);
    Ok(())
}

/// Where the results of a search with no `--output` are kept until it has ended.
fn own_file(plan: &Plan) -> Option<(ResultsFile, Option<Results>)> {
    let folder = Folders::usual()?.searches;
    std::fs::create_dir_all(&folder).ok()?;
    ResultsFile::open(&folder.join(file_name(plan, &format!("{} {:?}", plan.seed, plan.soups)))).ok()
}

/// Saves if it is time. Only the loss of a file that was asked for stops the search.
fn keep(
    file: &mut Option<ResultsFile>,
    results: &Results,
    is_asked_for: bool,
    watcher: &mut Watcher,
) -> Result<(), SearchError> {
    let Some(own) = file.as_mut().filter(|file| file.is_due()) else { return Ok(()) };
    match own.save(results) {
        saved if is_asked_for => return saved,
        Ok(()) if std::mem::replace(&mut watcher.has_named_file, true) => {}
        Ok(()) => {
            watcher.note(format!("note: until the search ends, its results are kept in {}", own.path().display()))
        }
        Err(error) => {
            watcher.note(format!("note: the results are not being kept, so give --output ({error})"));
            *file = None;
        }
    }
    Ok(())
}

/// Checks that earlier results are those of this search, whose seed they tell if none was given.
fn go_on_from(earlier: &Results, plan: &mut Plan, args: &SearchArgs) -> Result<()> {
    Results::new(plan).check_alike(earlier)?;
    if let (None, Some(range)) = (&args.seed, earlier.ranges.first()) {
        plan.seed.clone_from(&range.seed);
    }
    if let Some(other) = earlier.ranges.iter().find(|range| range.seed != plan.seed) {
        bail!("it has the soups of another seed, {}; give another --output, and add them up with --merge", other.seed);
    }
    note(format!("note: going on from the {} soups that have been searched", HumanCount(earlier.soups)));
    Ok(())
}

fn merge(paths: &[PathBuf], output: Option<&Path>) -> Result<Results> {
    let file = output.map(ResultsFile::open).transpose()?;
    let mut sum = read_results(&paths[0])?;
    for path in &paths[1..] {
        sum.merge(read_results(path)?).with_context(|| path.display().to_string())?;
    }
    if let Some((mut file, earlier)) = file {
        if earlier.is_some_and(|earlier| !sum.include(&earlier)) {
            bail!("{}: it has other results; merge it too, or give another --output", file.path().display());
        }
        file.save(&sum)?;
    }
    Ok(sum)
}

/// Shows the progress of a search, and its rare finds, on standard error.
struct Watcher {
    bar: ProgressBar,
    seen: HashSet<String>,
    soups: u64,
    has_named_file: bool,
    has_warned: bool,
}

impl Watcher {
    fn new(plan: &Plan, results: &Results) -> Self {
        let (bar, template) = if plan.soups.end == Plan::END {
            (ProgressBar::no_length(), "{human_pos} soups, {msg}; Ctrl+C ends the search")
        } else {
            let missing: u64 = results.missing(plan).iter().map(|range| range.end - range.start).sum();
            (ProgressBar::new(results.soups + missing), "{human_pos} soups, {msg} {wide_bar} {percent:>3}% {eta}")
        };
        bar.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
        let seen = results.objects.iter().map(|(key, _)| key.clone()).collect();
        Self {
            bar: bar.with_position(results.soups),
            seen,
            soups: results.soups,
            has_named_file: false,
            has_warned: false,
        }
    }

    fn note(&self, line: String) {
        self.bar.suspend(|| note(line));
    }

    fn tell(&mut self, results: &Results) {
        let mut finds: Vec<&Row> =
            results.objects.iter().filter(|(key, _)| !self.seen.contains(*key)).map(|(_, row)| row).collect();
        self.seen.extend(finds.iter().map(|row| row.species.key()));
        if std::mem::replace(&mut self.soups, results.soups) >= SOUPS_BEFORE_RARE {
            // New still lifes never stop coming.
            finds.retain(|row| row.species.periodic_kind() != Some(Behaviour::StillLife) || row.species.name.is_some());
            finds.sort_by_key(|row| row.species.periodic_kind() == Some(Behaviour::StillLife));
            for Row { species, tally } in finds.into_iter().take(MAX_FINDS_PER_REPORT) {
                let name = species.name.as_ref().unwrap_or(&species.kind);
                self.note(format!("found {:.60} ({name}) in soup {}", species.label(), tally.samples[0]));
            }
        }
        if let Some(warning) = results.explosion_warning().filter(|_| !self.has_warned) {
            self.has_warned = true;
            self.note(format!("note: {warning}"));
        }
        self.bar.set_message(format!("{} a second, {} kinds", HumanCount(rate(results)), self.seen.len()));
        self.bar.set_position(results.soups);
    }
}

fn rate(results: &Results) -> u64 {
    (results.soups as f64 / results.seconds) as u64
}

fn show(results: &Results, args: &SearchArgs) -> Result<()> {
    if args.json {
        return print_json(results);
    }
    if args.csv {
        return print(results.csv().trim_end());
    }
    let Results { rule, symmetry, seconds, engine, unsettled, .. } = results;
    let (soups, rate) = (HumanCount(results.soups), HumanCount(rate(results)));
    let mut lines =
        vec![format!("{soups} soups of {rule} in {symmetry}; {seconds:.1} s with {engine}, {rate} a second")];
    lines.push(format!("{:>12}  {:<28} {:<24} code", "count", "name", "first soup"));
    for Row { species, tally } in results.objects.commonest_first() {
        let name = species.name.as_deref().unwrap_or("-");
        let soup = tally.samples.first().map_or("-", String::as_str);
        lines.push(format!("{:>12}  {name:<28} {soup:<24} {}", tally.count, species.label()));
    }
    if unsettled.count > 0 {
        lines.push(format!("{:>12}  soups have not settled: {}", unsettled.count, unsettled.samples.join(" ")));
    }
    let lives = results.longest_lived.iter().take(3).map(|life| format!("{} ({})", life.soup, life.generations));
    lines.extend(lives.reduce(|a, b| format!("{a}, {b}")).map(|lives| format!("longest-lived: {lives}")));
    if let Some(soup) = results.objects.commonest_first().last().and_then(|rarest| rarest.tally.samples.first()) {
        lines.push(format!("the last row's soup is the source {}, under this rule", soup_source(symmetry, soup)));
    }
    print(lines.iter().map(printable).collect::<Vec<_>>().join("\n"))
}
