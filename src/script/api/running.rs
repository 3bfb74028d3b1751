//! Time, the step and the rule.

use std::sync::Arc;

use super::function::Function;
use crate::editor::Journal;
use crate::engine::{check_generation, snapshot};
use crate::formats::{find_rule, rule_file_target, tells_of_missing_rule};
use crate::life::{Board, Rule, Transition};
use crate::script::host::Wish;
use crate::script::layer::{Beginning, Saved, Step};
use crate::script::session::Session;
use crate::script::value::{Arguments, Failure, Returned, grouped, integers, nothing, parse_grouped, text};

pub(super) const ALGORITHMS: [&str; 7] =
    ["QuickLife", "HashLife", "Generations", "Larger than Life", "JvN", "Super", "RuleLoader"];

pub(super) const FUNCTIONS: &[(&str, Function)] = &[
    ("run", |it, arguments| run(it, arguments.integer()?.max(0) as u64)),
    ("step", |it, _| run(it, it.layer.step.generations())),
    ("reset", reset),
    ("setstep", |it, arguments| set_step(it, Step { exponent: arguments.integer()?, ..it.layer.step })),
    ("getstep", |it, _| integers([it.layer.step.exponent])),
    ("setbase", set_base),
    ("getbase", |it, _| integers([it.layer.step.base])),
    ("setgen", set_generation),
    ("getgen", |it, arguments| Ok(vec![grouped(it.universe.generation(), &arguments.text_or_empty()?)])),
    ("getpop", |it, arguments| Ok(vec![grouped(it.universe.summary()?.population, &arguments.text_or_empty()?)])),
    ("setrule", set_rule),
    ("getrule", |it, _| text(if it.layer.is_named_life { "Life".into() } else { it.universe.rule().to_string() })),
    ("numstates", |it, _| integers([it.universe.rule().states()])),
    ("setalgo", set_algorithm),
    ("getalgo", get_algorithm),
    ("numalgos", |_, _| integers([ALGORITHMS.len()])),
];

fn run(it: &mut Session, generations: u64) -> Returned {
    // In Golly an empty board does not age.
    if generations == 0 || it.universe.summary()?.population == 0 {
        return nothing();
    }
    if it.layer.beginning.generation().is_none_or(|first| first == it.universe.generation()) {
        let (board, viewpoint) = (it.universe.save()?, it.viewpoint());
        let saved = Saved { board, selection: it.layer.selection, step: it.layer.step, viewpoint };
        it.layer.beginning = Beginning::Saved(Arc::new(saved));
    }
    let stop = it.stop().clone();
    it.edit().advance(generations, &stop)?;
    nothing()
}

fn reset(it: &mut Session, _: &mut Arguments) -> Returned {
    match it.layer.beginning.clone() {
        Beginning::Present => return nothing(),
        Beginning::Timeline(timeline) => {
            let stop = it.stop().clone();
            let engine = it.side_engine()?;
            timeline.load_first_generation(engine, &stop)?;
            let start = snapshot(engine)?;
            it.load(&start, Journal::from_first_generation())?;
            it.select(it.layer.selection);
        }
        Beginning::Saved(saved) => {
            it.load(&saved.board.0, saved.board.1.clone())?;
            it.select(saved.selection);
            it.look_at(saved.viewpoint);
            set_step(it, saved.step)?;
        }
    }
    it.layer.is_named_life &= *it.universe.rule() == Rule::default();
    it.layer.beginning = Beginning::Present;
    nothing()
}

pub(super) fn set_step(it: &mut Session, step: Step) -> Returned {
    it.layer.step = step;
    it.wish(Wish::Step(step.generations()));
    nothing()
}

fn set_base(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let base = arguments.integer()?.clamp(2, Step::MAX_BASE as i64) as u64;
    set_step(it, Step { base, ..it.layer.step })
}

fn set_generation(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let given = arguments.text()?;
    let from = if given.starts_with(['+', '-']) { it.universe.generation() } else { 0 };
    let generation = from.saturating_add_signed(parse_grouped(&given)?);
    check_generation(generation)?;
    if generation != it.universe.generation() {
        it.edit().set_generation(generation)?;
    }
    if it.layer.beginning.generation().is_some_and(|first| generation <= first) {
        it.layer.beginning = Beginning::Present;
    }
    nothing()
}

/// A rule file is read again each time, since scripts write one and then set it.
fn rule_named(it: &Session, name: &str) -> Result<Rule, Failure> {
    if name.trim().is_empty() {
        return Ok(Rule::default());
    }
    let options = it.read_options();
    let (notation, board) =
        name.split_once(':').map_or((name, Ok(Board::default())), |(name, board)| (name, board.parse()));
    let has_file = || it.folders.rules.as_ref().is_some_and(|own| rule_file_target(notation, &options, own).is_file());
    let cause = match find_rule(name, &options) {
        // After `setalgo("RuleLoader")` the script means its file, and not the rule that a name such as `W110` spells.
        Ok(rule) if it.layer.algorithm == "RuleLoader" && rule.is_binary() && has_file() => {
            format!("the name of {notation}.rule reads as a notation; choose another")
        }
        Ok(rule) => return Ok(rule),
        Err(error) => error.to_string(),
    };
    let met = it.rules_met.iter().find(|rule| rule.notation() == notation && tells_of_missing_rule(&cause));
    Ok(met.zip(board.ok()).and_then(|(rule, board)| rule.on(board).ok()).ok_or(cause)?)
}

pub(super) fn change_rule(it: &mut Session, rule: &Rule) -> Returned {
    if rule != it.universe.rule() {
        it.edit().set_rule(rule)?;
        it.select(it.layer.selection);
        *it.layer.colouring = Default::default();
    }
    it.layer.is_named_life = false;
    it.layer.algorithm = algorithm(it);
    nothing()
}

fn set_rule(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let name = arguments.text()?;
    change_rule(it, &rule_named(it, &name)?)?;
    it.layer.is_named_life = name == "Life";
    nothing()
}

/// The algorithm that was asked for if Golly's could run the rule, and else the one that Golly would change to.
pub(super) fn algorithm(it: &Session) -> &'static str {
    match it.universe.rule().transition() {
        Transition::Binary(_) if it.layer.algorithm == "HashLife" => "HashLife",
        Transition::Binary(_) => "QuickLife",
        Transition::Generations { .. } => "Generations",
        Transition::Range(_) => "Larger than Life",
        Transition::Marked { .. } => "Super",
        Transition::File(_) | Transition::Lookup(_) | Transition::Alternating { .. } => "RuleLoader",
    }
}

fn set_algorithm(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let name = arguments.text()?;
    let name = if matches!(&*name, "RuleTable" | "RuleTree") { "RuleLoader" } else { &name };
    let known = ALGORITHMS.into_iter().find(|known| known.eq_ignore_ascii_case(name));
    let known = known.ok_or_else(|| format!("the algorithms are {}", ALGORITHMS.join(", ")))?;
    let is_other = known != algorithm(it);
    it.layer.algorithm = known;
    if is_other { set_step(it, Step::usual(known)) } else { nothing() }
}

fn get_algorithm(it: &mut Session, arguments: &mut Arguments) -> Returned {
    match arguments.or(None, |arguments| arguments.integer().map(Some))? {
        None => text(algorithm(it)),
        Some(index) => text(*ALGORITHMS.get(index as usize).ok_or("there is no algorithm of that number")?),
    }
}
