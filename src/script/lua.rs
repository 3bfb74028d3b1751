//! The binding for Lua 5.4. `assets/scripts/lua/prelude.lua` is its other half.
//!
//! mlua would hand a script an error of ours as userdata, where it expects a string. So a function here gives its
//! message, or nil, as its first result, and the prelude raises it.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Either, FromLua, IntoLua, Lua, MultiValue, Table, Variadic};

use super::api::functions;
use super::child::{Children, shell};
use super::host::Stream;
use super::lua_hook::interruptibly;
use super::runtime::{Runtime, Source};
use super::session::Ending;
use super::value::{ABORT, Failure, Value};
use crate::engine::format_bytes;
use crate::life::Point;

const PRELUDE: &str = include_str!("../../assets/scripts/lua/prelude.lua");
const MODULES: [(&str, &str); 2] = [
    ("gplus", include_str!("../../assets/scripts/lua/gplus/init.lua")),
    ("gplus.strict", include_str!("../../assets/scripts/lua/gplus/strict.lua")),
];

pub(super) fn run(runtime: &Arc<Runtime>, source: &Source) -> Result<(), String> {
    let text = std::fs::read(&source.path).map_err(|cause| format!("{}: {cause}", source.path.display()))?;
    // SAFETY: this adds the `debug` library, which scripts use. A script has the user's rights in any case.
    let lua = unsafe { Lua::unsafe_new() };
    let children = Children::default();
    let run = || {
        lua.set_memory_limit(usize::try_from(runtime.memory_limit).unwrap_or(usize::MAX))?;
        let host = lua.create_table()?;
        host.set("text", lua.create_string(text)?)?;
        add_facts(&host, &lua, runtime, source)?;
        add_api(&host, &lua, runtime, source)?;
        add_cell_functions(&host, &lua, runtime)?;
        add_process_functions(&host, &lua, runtime, &children)?;
        let script = || lua.load(PRELUDE).set_name("=prelude").call::<Option<mlua::LuaString>>(host);
        let message = runtime.interruptibly(|| children.kill_all(), || interruptibly(&lua, runtime, script))?;
        mlua::Result::Ok(message.map(|message| message.to_string_lossy()))
    };
    let outcome = run();
    // Closing Lua closes the pipes that the script has left open, which their programs wait for.
    drop(lua);
    children.wait_for_all(runtime);
    let message = match outcome {
        Ok(None) => return Ok(()),
        Ok(Some(message)) => message,
        Err(error) => error.to_string(),
    };
    match message.contains("not enough memory") {
        true => Err(format!(
            "{}: the script needs more than the memory limit of {}",
            name_of(source),
            format_bytes(runtime.memory_limit)
        )),
        false => Err(message),
    }
}

fn name_of(source: &Source) -> String {
    source.path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn add_facts(host: &Table, lua: &Lua, runtime: &Runtime, source: &Source) -> mlua::Result<()> {
    host.set("abort", ABORT)?;
    host.set("name", name_of(source))?;
    host.set("golly", runtime.golly.as_ref().map(|scripts| scripts.join("Lua")))?;
    host.set("modules", lua.create_table_from(MODULES)?)?;
    host.set("temporary_folder", runtime.temporary_folder.as_path())?;
    host.set("folder", source.folder.as_path())
}

fn add_api(host: &Table, lua: &Lua, runtime: &Arc<Runtime>, source: &Source) -> mlua::Result<()> {
    let api = lua.create_table()?;
    let caller = Rc::new(RefCell::new(source.clone()));
    for function in functions() {
        let (runtime, caller) = (runtime.clone(), caller.clone());
        let call =
            move |lua: &Lua, values: Variadic<Value>| match runtime.call(function, values.into(), &caller.borrow()) {
                Ok(values) => [Value::Other].into_iter().chain(values).map(|value| value.into_lua(lua)).collect(),
                Err(Failure(message)) => Ok(MultiValue::from_iter([message.into_lua(lua)?])),
            };
        api.set(function.0, lua.create_function(call)?)?;
    }
    host.set("api", api)?;
    let set_folder = move |_: &Lua, folder| {
        caller.borrow_mut().folder = folder;
        Ok(())
    };
    host.set("set_folder", lua.create_function(set_folder)?)
}

/// Scripts call these two by the million. Each gives an integer, or else a message, or nil for arguments that are no integers.
fn add_cell_functions(host: &Table, lua: &Lua, runtime: &Arc<Runtime>) -> mlua::Result<()> {
    let own = runtime.clone();
    let get_cell = move |_: &Lua, (x, y): (Whole, Whole)| {
        let (Some(x), Some(y)) = (x.0, y.0) else { return Ok(None) };
        let state = own.with_session(|session| {
            session.stop().check()?;
            session.universe.state(Point::new(x, y))
        });
        Ok(Some(quick_result("getcell", state)))
    };
    host.set("quick_getcell", lua.create_function(get_cell)?)?;
    let own = runtime.clone();
    let set_cell = move |_: &Lua, (x, y, state): (Whole, Whole, Whole)| {
        let (Some(x), Some(y), Some(state)) = (x.0, y.0, state.0) else { return Ok(None) };
        let written = own.with_session(|session| {
            session.stop().check()?;
            session.edit().set_state(Point::new(x, y), state)?;
            Ok(session.publish_if_automatic(true)?)
        });
        Ok(Some(quick_result("setcell", written.map(|()| 0))))
    };
    host.set("quick_setcell", lua.create_function(set_cell)?)
}

fn quick_result(name: &str, result: Result<u8, Failure>) -> Either<u8, String> {
    result.map_or_else(|failure| Either::Right(failure.of_function(name).0), Either::Left)
}

/// For the script's output, its end, and the programs that it starts.
fn add_process_functions(host: &Table, lua: &Lua, runtime: &Arc<Runtime>, children: &Children) -> mlua::Result<()> {
    let own = runtime.clone();
    let write = move |_: &Lua, (is_error, text): (bool, mlua::LuaString)| {
        own.write(if is_error { Stream::Errors } else { Stream::Output }, &text.as_bytes());
        Ok(())
    };
    host.set("write", lua.create_function(write)?)?;
    let own = runtime.clone();
    host.set("is_forced", lua.create_function(move |_, ()| Ok(own.stop.forced.check().is_err()))?)?;
    let own = runtime.clone();
    let exit = move |_: &Lua, failure: Option<String>| {
        own.end(failure.map_or(Ending::Finished, Ending::Failed));
        Ok(())
    };
    host.set("exit", lua.create_function(exit)?)?;
    let (own, started) = (runtime.clone(), children.clone());
    let start = move |_: &Lua, (line, folder): (mlua::LuaString, PathBuf)| {
        Ok(started.start(shell(&line.to_string_lossy()).current_dir(folder), &own).ok())
    };
    host.set("start", lua.create_function(start)?)?;
    let (own, started) = (runtime.clone(), children.clone());
    host.set("wait", lua.create_function(move |_, id: Option<u32>| Ok(id.and_then(|id| started.wait_for(id, &own))))?)
}

/// An argument, if it is an integer.
struct Whole(Option<i64>);

impl FromLua for Whole {
    fn from_lua(value: mlua::Value, _: &Lua) -> mlua::Result<Self> {
        Ok(Self(value.as_integer()))
    }
}

impl FromLua for Value {
    fn from_lua(value: mlua::Value, lua: &Lua) -> mlua::Result<Self> {
        Ok(match value {
            mlua::Value::Boolean(flag) => Self::Flag(flag),
            mlua::Value::Integer(number) => Self::Integer(number),
            mlua::Value::Number(number) => Self::Float(number),
            mlua::Value::String(text) => Self::Text(text.to_string_lossy()),
            mlua::Value::Table(table) => {
                let mut items = Vec::with_capacity(table.raw_len());
                let mut is_exact = true;
                table.for_each_value(|item: mlua::Value| {
                    let whole = match item {
                        mlua::Value::Integer(number) => Some(number),
                        other => lua.coerce_integer(other)?,
                    };
                    is_exact &= whole.is_some();
                    items.push(whole.unwrap_or(0));
                    Ok(())
                })?;
                Self::List { items, is_exact }
            }
            _ => Self::Other,
        })
    }
}

impl IntoLua for Value {
    fn into_lua(self, lua: &Lua) -> mlua::Result<mlua::Value> {
        match self {
            Self::Flag(flag) => flag.into_lua(lua),
            Self::Integer(number) => number.into_lua(lua),
            Self::Float(number) => number.into_lua(lua),
            Self::Text(text) => text.into_lua(lua),
            Self::List { items, .. } => items.into_lua(lua),
            Self::Texts(texts) => texts.into_lua(lua),
            Self::Other => Ok(mlua::Nil),
        }
    }
}
