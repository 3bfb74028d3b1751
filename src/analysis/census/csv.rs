//! A census as a CSV file, as RFC 4180 has it.

use super::result::{Census, ObjectCount};
use crate::life::Rule;

const COLUMNS: &str = "apgcode,name,kind,period,count,cells,x,y,width,height,generation,rule,rle";

impl Census {
    /// A line for each kind of object, with the bounds of its example, and a last one for any unsettled cells.
    pub(crate) fn csv(&self, rule: &Rule) -> String {
        let of_object = |object: &ObjectCount| {
            let area = object.example;
            [
                object.apgcode.clone(),
                object.name(rule).unwrap_or_default(),
                object.kind().into(),
                object.period.to_string(),
                object.count.to_string(),
                object.cells.to_string(),
                area.left.to_string(),
                area.top.to_string(),
                area.width().to_string(),
                area.height().to_string(),
                self.generation.to_string(),
                rule.to_string(),
                object.rle(rule).unwrap_or_default(),
            ]
        };
        let unsettled = (self.unsettled_cells > 0).then(|| {
            let mut fields: [String; 13] = Default::default();
            fields[2] = "not settled".into();
            fields[5] = self.unsettled_cells.to_string();
            fields[10] = self.generation.to_string();
            fields[11] = rule.to_string();
            fields
        });
        let lines = self.objects.iter().map(of_object).chain(unsettled).map(|fields| fields.map(quoted).join(","));
        [COLUMNS.to_owned()].into_iter().chain(lines).map(|line| line + "\n").collect()
    }
}

fn quoted(field: String) -> String {
    if field.contains([',', '"', '\n', '\r']) { format!("\"{}\"", field.replace('"', "\"\"")) } else { field }
}
