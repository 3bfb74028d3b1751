//! Layers, which are the window's tabs.

use super::function::Function;
use crate::editor::{Contents, Journal};
use crate::script::layer::{Beginning, Layer, Step};
use crate::script::session::Session;
use crate::script::value::{Arguments, Failure, Returned, integers, nothing, text};

pub(super) const FUNCTIONS: &[(&str, Function)] = &[
    ("addlayer", |it, _| add_layer(it)),
    ("duplicate", duplicate),
    ("dellayer", |it, _| it.delete_layer().and(nothing())),
    ("movelayer", reorder),
    ("setlayer", |it, arguments| it.switch_to(checked(it, arguments.integer()?)?).and(nothing())),
    ("getlayer", |it, _| integers([it.current])),
    ("numlayers", |it, _| integers([it.slots.len()])),
    ("maxlayers", |it, _| integers([it.max_layers])),
    ("setname", set_name),
    ("getname", |it, arguments| text(&it.slots[named_or_current(it, arguments)?].name)),
];

fn checked(it: &Session, index: i64) -> Result<usize, Failure> {
    let known = usize::try_from(index).ok().filter(|&index| index < it.slots.len());
    Ok(known.ok_or_else(|| format!("there is no layer {index}"))?)
}

fn named_or_current(it: &Session, arguments: &mut Arguments) -> Result<usize, Failure> {
    checked(it, arguments.or(it.current as i64, Arguments::integer)?)
}

pub(in crate::script) fn add_layer(it: &mut Session) -> Returned {
    let contents = Contents::empty(it.universe.rule().clone());
    let Layer { algorithm, is_named_life, paint_state, step, .. } = it.layer;
    let layer = Layer { algorithm, is_named_life, paint_state, step: Step { exponent: 0, ..step }, ..Layer::default() };
    it.add_layer("untitled".into(), layer, contents.start.clone(), Journal::opening(contents))?;
    integers([it.current])
}

fn duplicate(it: &mut Session, _: &mut Arguments) -> Returned {
    let description = it.description().for_copy();
    let start = it.universe.snapshot()?;
    let contents =
        Contents { start: start.clone(), description: description.clone(), is_unsaved: true, ..Contents::default() };
    let layer = Layer { description, beginning: Beginning::Present, ..it.layer.clone() };
    it.add_layer(it.slots[it.current].name.clone(), layer, start, Journal::opening(contents))?;
    integers([it.current])
}

fn reorder(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let from = checked(it, arguments.integer()?)?;
    let to = checked(it, arguments.integer()?)?;
    it.switch_to(from)?;
    let slot = it.slots.remove(from);
    it.slots.insert(to, slot);
    it.current = to;
    nothing()
}

fn set_name(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let name = arguments.text()?;
    let (current, index) = (it.current, named_or_current(it, arguments)?);
    if !name.is_empty() {
        it.switch_to(index)?;
        it.slots[index].name.clone_from(&name);
        it.layer.new_name = Some(name);
        it.layer.is_changed = true;
        it.switch_to(current)?;
    }
    nothing()
}
