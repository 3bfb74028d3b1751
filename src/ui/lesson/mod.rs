//! The first lesson: a few steps in a tab of its own, with a bar above the board that says what to try.

pub(super) mod bar;
pub(super) mod counts;
mod course;
pub(super) mod steps;

pub(super) use course::Lesson;
