//! The shape of a function of the API.

use crate::script::session::Session;
use crate::script::value::{Arguments, Returned};

pub(in crate::script) type Function = fn(&mut Session, &mut Arguments) -> Returned;

pub(super) fn lacking(_: &mut Session, _: &mut Arguments) -> Returned {
    Err("Lifescope lacks this function; see Scripts in its manual (Shift+F1, or docs/scripts.md)".into())
}
