//! The binding for Python: the user's own, in a child process, which has their packages and can be killed.
//!
//! `assets/scripts/python/_lifescope.py` is the other end. A request is a line of JSON, `[name, arguments...]`, and so
//! is its reply. They have pipes of their own, so that the standard streams stay the script's.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Serialize, Serializer};
use serde_json::Value as Json;

use super::api::{Function, functions};
use super::child::{Child, hand_down};
use super::runtime::{Runtime, Source};
use super::session::Session;
use super::value::{Arguments, Failure, Returned, Value, nothing, text};
use crate::formats::Language;
use crate::life::Point;

const MODULES: [(&str, &str); 3] = [
    ("_lifescope.py", include_str!("../../assets/scripts/python/_lifescope.py")),
    ("golly.py", include_str!("../../assets/scripts/python/golly.py")),
    ("glife/__init__.py", include_str!("../../assets/scripts/python/glife/__init__.py")),
];
/// It replaces the script's folder on the path, so that no file there can stand in for a module that the binding needs.
const START: &str = "import sys; sys.path.insert(0, sys.argv[1]); sys.path = [it for it in sys.path if it]; \
    import _lifescope; _lifescope.main()";
const USUAL_NAMES: &[&str] = if cfg!(windows) { &["py", "python"] } else { &["python3"] };

pub(super) fn run(runtime: &Arc<Runtime>, source: &Source) -> Result<(), String> {
    let named = std::env::var_os("LIFESCOPE_PYTHON").filter(|name| !name.is_empty());
    let names = named.map_or_else(|| USUAL_NAMES.iter().map(OsString::from).collect(), |name| vec![name]);
    let (mut child, requests, replies, mut lifeline) = start(runtime, source, &names).map_err(|cause| {
        let name = names[0].display();
        let advice = "Install it, or name the program in LIFESCOPE_PYTHON";
        format!("this script needs Python 3, and `{name}` could not be started: {cause}. {advice}")
    })?;
    let interrupt = || {
        if runtime.stop.forced.check().is_err() {
            return child.kill();
        }
        // A script that calls no function must hear of a stop too, so that it can close its files.
        if let Ok(mut session) = runtime.session.try_lock()
            && session.as_mut().is_some_and(|session| !std::mem::replace(&mut session.puts_off_stop, true))
        {
            lifeline.write_all(b"!").ok();
        }
    };
    let outcome = runtime.watching_for_stop(interrupt, || serve(runtime, source, requests, replies));
    // Python flushes the files that a script has left open only as it ends, so its own children are killed after that.
    let status = child.wait(runtime).map_err(|cause| cause.to_string())?;
    child.kill();
    child.wait_for_output(runtime);
    outcome.unwrap_or_else(|| Err(format!("Python ended before the script did, with {status}")))
}

/// A byte in the last pipe interrupts the child, and it ends when that pipe closes, however Lifescope has ended.
fn start(
    runtime: &Arc<Runtime>,
    source: &Source,
    names: &[OsString],
) -> io::Result<(Child, PipeReader, PipeWriter, PipeWriter)> {
    let modules = runtime.temporary_folder.join(".python");
    std::fs::create_dir_all(modules.join("glife"))?;
    MODULES.iter().try_for_each(|(name, text)| std::fs::write(modules.join(name), text))?;
    let (requests, their_requests) = io::pipe()?;
    let (their_replies, replies) = io::pipe()?;
    let (their_lifeline, lifeline) = io::pipe()?;
    let mut spawned = Err(io::ErrorKind::NotFound.into());
    for name in names {
        // The child works in the script's folder, and a path is meant from the user's.
        let is_path = Path::new(&name).components().count() > 1;
        let mut command = Command::new(if is_path { std::path::absolute(name)?.into() } else { name.clone() });
        let pipes = [
            hand_down(&their_requests, &mut command),
            hand_down(&their_replies, &mut command),
            hand_down(&their_lifeline, &mut command),
        ];
        let golly = runtime.golly.as_ref().map(|scripts| scripts.join("Python")).unwrap_or_default();
        command.args(["-c", START]).arg(&modules).arg(&source.path).arg(golly).args(pipes).current_dir(&source.folder);
        spawned = spawned.or_else(|_: io::Error| Child::spawn(&mut command, runtime));
    }
    Ok((spawned?, requests, replies, lifeline))
}

/// Answers requests until the child hangs up. Gives the script's outcome, if it has told one.
fn serve(
    runtime: &Arc<Runtime>,
    source: &Source,
    requests: PipeReader,
    mut replies: PipeWriter,
) -> Option<Result<(), String>> {
    let functions: Vec<(&str, Function)> = functions().filter(|(name, _)| *name != "continue").collect();
    let mut outcome = None;
    for line in BufReader::new(requests).lines().map_while(Result::ok) {
        let mut request = serde_json::from_str::<Vec<Json>>(&line).unwrap_or_default().into_iter();
        let name = request.next().unwrap_or_default();
        let values: Vec<Value> = request.map(value_of).collect();
        let returned = match name.as_str().unwrap_or_default() {
            "_names" => Ok(vec![Value::Texts(functions.iter().map(|(name, _)| (*name).into()).collect())]),
            "_leaf" => runtime.call(("getcell", leaf), values, source),
            "_setcells" => runtime.with_session(|session| set_cells(session, values)),
            "_end" => {
                outcome = Some(Arguments::new(values, Language::Python).text().map_or(Ok(()), Err));
                Ok(Vec::new())
            }
            name => match functions.iter().find(|(own, _)| *own == name) {
                Some(&function) => runtime.call(function, values, source),
                None => Err("an argument is not a string or a finite number".into()),
            },
        };
        if replies.write_all(&reply(runtime, returned)).is_err() {
            break;
        }
    }
    outcome
}

/// The calls of `setcell` that the child has held back. They were made before any stop, so that does not refuse them.
fn set_cells(session: &mut Session, values: Vec<Value>) -> Returned {
    for &[x, y, state] in Arguments::new(values, Language::Python).list()?.as_chunks().0 {
        session.edit().set_state(Point::new(x, y), state)?;
    }
    nothing()
}

/// The states of the 64 x 64 cells round one, so that most calls of `getcell` need no request.
fn leaf(session: &mut Session, arguments: &mut Arguments) -> Returned {
    text(STANDARD.encode(session.universe.states_round(arguments.point()?)?.as_flattened()))
}

/// With the board's edges and states, within which the child may hold back calls of `setcell`.
fn reply(runtime: &Runtime, returned: Returned) -> Vec<u8> {
    let limits = runtime.with_session(|session| {
        let rule = session.universe.rule();
        let area = rule.board().area();
        let states = if session.updates_itself { 0 } else { rule.states() };
        Ok([area.left, area.top, area.right, area.bottom, states.into()])
    });
    let (error, values) = match returned {
        Ok(values) => (None, values),
        Err(Failure(message)) => (Some(message), Vec::new()),
    };
    let mut line = serde_json::to_vec(&(error, values, limits.unwrap_or_default())).unwrap_or_default();
    line.push(b'\n');
    line
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Flag(flag) => flag.serialize(out),
            Self::Integer(number) => number.serialize(out),
            Self::Float(number) => number.serialize(out),
            Self::Text(text) => text.serialize(out),
            Self::List { items, .. } => items.serialize(out),
            Self::Texts(texts) => texts.serialize(out),
            Self::Other => out.serialize_none(),
        }
    }
}

fn value_of(json: Json) -> Value {
    match json {
        Json::Bool(flag) => Value::Flag(flag),
        Json::Number(number) => {
            number.as_i64().map(Value::Integer).or(number.as_f64().map(Value::Float)).unwrap_or(Value::Other)
        }
        Json::String(text) => Value::Text(text),
        Json::Array(items) => {
            let whole = |item: Json| item.as_bool().map(i64::from).or_else(|| value_of(item).as_integer());
            items.into_iter().map(whole).collect::<Option<_>>().map_or(Value::Other, Value::list)
        }
        Json::Null | Json::Object(_) => Value::Other,
    }
}
