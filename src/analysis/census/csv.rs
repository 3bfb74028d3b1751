//! A census as a CSV file.

use serde::Serialize;

use super::result::{Census, ObjectCount};
use crate::life::Rule;

const COLUMNS: [&str; 13] =
    ["apgcode", "name", "kind", "period", "count", "cells", "x", "y", "width", "height", "generation", "rule", "rle"];

/// In the order of [`COLUMNS`].
#[derive(Default, Serialize)]
struct Line {
    apgcode: Option<String>,
    name: Option<String>,
    kind: String,
    period: Option<u64>,
    count: Option<u64>,
    cells: u64,
    x: Option<i64>,
    y: Option<i64>,
    width: Option<u64>,
    height: Option<u64>,
    generation: u64,
    rule: String,
    rle: Option<String>,
}

impl Census {
    /// A line for each kind of object, with the bounds of its example, and a last one for any unsettled cells.
    pub(crate) fn csv(&self, rule: &Rule) -> String {
        let blank = || Line { generation: self.generation, rule: as_text(rule.to_string()), ..Line::default() };
        let of_object = |object: &ObjectCount| Line {
            apgcode: object.apgcode.clone(),
            name: object.name(rule).map(as_text),
            kind: object.kind().to_string(),
            period: Some(object.period),
            count: Some(object.count),
            cells: object.cells,
            x: Some(object.example.left),
            y: Some(object.example.top),
            width: Some(object.example.width()),
            height: Some(object.example.height()),
            rle: object.rle(rule).map(as_text),
            ..blank()
        };
        let unsettled = Line { kind: "not settled".into(), cells: self.unsettled_cells, ..blank() };
        let lines = self.objects.iter().map(of_object).chain((self.unsettled_cells > 0).then_some(unsettled));
        write_csv(&COLUMNS, lines)
    }
}

/// The lines must have a field for each column.
pub(crate) fn write_csv(columns: &[&str], mut lines: impl Iterator<Item = impl Serialize>) -> String {
    let mut write = || -> Result<String, Box<dyn std::error::Error>> {
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        writer.write_record(columns)?;
        lines.try_for_each(|line| writer.serialize(line))?;
        Ok(String::from_utf8(writer.into_inner()?)?)
    };
    write().expect("lines of one shape can be written to memory")
}

/// A spreadsheet runs a field that begins like a formula, quoted or not, unless an apostrophe comes first.
pub(crate) fn as_text(field: String) -> String {
    if field.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{field}") } else { field }
}
