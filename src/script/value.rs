//! The values that pass between a script and the API, and the reading of a function's arguments.

use crate::engine::EngineError;
use crate::formats::Language;
use crate::life::{Cancelled, Point, Rect, with_separators};

/// The error that ends a script quietly. Scripts look for these very words.
pub(super) const ABORT: &str = "GOLLY: ABORT SCRIPT";

#[derive(Debug, PartialEq)]
pub(super) enum Value {
    Flag(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    /// An item that was no whole number is 0, and makes the list inexact.
    List {
        items: Vec<i64>,
        is_exact: bool,
    },
    Texts(Vec<String>),
    /// Nil, a function, or anything else that no function takes.
    Other,
}

impl Value {
    pub(super) fn list(items: Vec<i64>) -> Self {
        Self::List { items, is_exact: true }
    }

    /// `3.0` and `"3"` count too.
    pub(super) fn as_integer(&self) -> Option<i64> {
        let whole = |number: f64| (number.fract() == 0.0 && number.abs() < i64::MAX as f64).then_some(number as i64);
        match self {
            Self::Integer(number) => Some(*number),
            Self::Float(number) => whole(*number),
            Self::Text(text) => text.trim().parse().ok().or_else(|| whole(text.trim().parse().ok()?)),
            _ => None,
        }
    }
}

/// The message of a function that has failed.
#[derive(Debug)]
pub(super) struct Failure(pub(super) String);

impl Failure {
    pub(super) fn of_function(self, name: &str) -> Self {
        if self.0 == ABORT { self } else { Self(format!("{name}: {}", self.0)) }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self(message)
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Self {
        Self(message.into())
    }
}

impl From<Cancelled> for Failure {
    fn from(_: Cancelled) -> Self {
        ABORT.into()
    }
}

impl From<EngineError> for Failure {
    fn from(error: EngineError) -> Self {
        match error {
            EngineError::Cancelled(cancelled) => cancelled.into(),
            error => Self(error.to_string()),
        }
    }
}

pub(super) type Returned = Result<Vec<Value>, Failure>;

pub(super) fn nothing() -> Returned {
    Ok(Vec::new())
}

pub(super) fn flag(value: bool) -> Returned {
    Ok(vec![Value::Flag(value)])
}

pub(super) fn text(value: impl Into<String>) -> Returned {
    Ok(vec![Value::Text(value.into())])
}

pub(super) fn integers<T: TryInto<i64>>(values: impl IntoIterator<Item = T>) -> Returned {
    Ok(values.into_iter().map(|value| Value::Integer(value.try_into().unwrap_or(i64::MAX))).collect())
}

pub(super) fn list(items: Vec<i64>) -> Returned {
    Ok(vec![Value::list(items)])
}

pub(super) fn rectangle(area: Option<Rect>) -> Returned {
    let Some(area) = area else { return list(Vec::new()) };
    let side = |cells: u64| i64::try_from(cells).map_err(|_| "the rectangle is too large for an integer");
    list(vec![area.left, area.top, side(area.width())?, side(area.height())?])
}

/// `1234567` with the first character of `separator`, if any, between its groups of three digits.
pub(super) fn grouped(number: impl ToString, separator: &str) -> Value {
    match separator.chars().next() {
        None | Some('\0') => Value::Text(number.to_string()),
        Some(separator) => Value::Text(with_separators(number, separator)),
    }
}

/// A number such as `-1,234`, in which anything but a letter may stand between the digits.
pub(super) fn parse_grouped(text: &str) -> Result<i64, Failure> {
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    let size = format!("0{digits}").parse::<i64>().ok().filter(|_| !text.contains(char::is_alphabetic));
    let size = size.ok_or_else(|| format!("`{text:.40}` is not a whole number within the limit of 2^62"))?;
    Ok(if text.trim_start().starts_with('-') { -size } else { size })
}

/// The arguments of one call, which are read in order. Any that are left over are ignored.
pub(super) struct Arguments {
    values: std::vec::IntoIter<Value>,
    count_read: usize,
    pub(super) language: Language,
}

impl Arguments {
    pub(super) fn new(values: Vec<Value>, language: Language) -> Self {
        Self { values: values.into_iter(), count_read: 0, language }
    }

    fn next<T>(&mut self, kind: &str, convert: impl FnOnce(Value) -> Option<T>) -> Result<T, Failure> {
        self.count_read += 1;
        self.values
            .next()
            .and_then(convert)
            .ok_or_else(|| format!("argument {} must be {kind}", self.count_read).into())
    }

    /// Reads an argument that may be left out.
    pub(super) fn or<T>(&mut self, default: T, read: fn(&mut Self) -> Result<T, Failure>) -> Result<T, Failure> {
        if self.values.len() == 0 { Ok(default) } else { read(self) }
    }

    pub(super) fn integer(&mut self) -> Result<i64, Failure> {
        let is_python = self.language == Language::Python;
        self.next("a whole number", |value| match value {
            Value::Flag(flag) if is_python => Some(flag.into()),
            value => value.as_integer(),
        })
    }

    pub(super) fn flag(&mut self) -> Result<bool, Failure> {
        let is_python = self.language == Language::Python;
        self.next("true or false", |value| match value {
            Value::Flag(flag) => Some(flag),
            Value::Integer(number) if is_python => Some(number != 0),
            _ => None,
        })
    }

    pub(super) fn text(&mut self) -> Result<String, Failure> {
        self.next("a string", |value| match value {
            Value::Text(text) => Some(text),
            Value::Integer(number) => Some(number.to_string()),
            Value::Float(number) => Some(format!("{number:?}")),
            _ => None,
        })
    }

    pub(super) fn text_or_empty(&mut self) -> Result<String, Failure> {
        self.or(String::new(), Self::text)
    }

    pub(super) fn point(&mut self) -> Result<Point, Failure> {
        Ok(Point::new(self.integer()?, self.integer()?))
    }

    /// Golly's Lua takes a fraction in a cell array for 0, and scripts rely on that.
    pub(super) fn list(&mut self) -> Result<Vec<i64>, Failure> {
        let is_lenient = self.language == Language::Lua;
        self.next("a list of whole numbers", |value| match value {
            Value::List { items, is_exact } if is_exact || is_lenient => Some(items),
            _ => None,
        })
    }

    /// `None` for an empty list.
    pub(super) fn rectangle(&mut self) -> Result<Option<Rect>, Failure> {
        self.next("empty, or x, y, width and height as whole numbers with sizes from 1", |value| match value {
            Value::List { items, is_exact: true } => match items[..] {
                [] => Some(None),
                [x, y, width, height] if width > 0 && height > 0 => {
                    Some(Some(Rect::new(x, y, x.checked_add(width - 1)?, y.checked_add(height - 1)?)))
                }
                _ => None,
            },
            _ => None,
        })
    }
}
