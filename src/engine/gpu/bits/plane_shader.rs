//! The WGSL that a stepping kernel needs for more than two states.
//!
//! What it does to each plane is written out, since llvmpipe takes a second to unroll a loop in every stage.

use crate::engine::circuit::{Family, planes_for};
use crate::engine::shader::Shader;
use crate::life::Table;

/// Adds the modules `family` and `plane_functions`, if the family has more than two states.
pub(super) fn with_planes(shader: Shader, family: Family) -> Shader {
    let (shader, own) = match family {
        Family::TwoStates => return shader,
        Family::Generations { states } => {
            (shader.choose("family", "bits/generations"), in_last_state(states) + &counted_up(planes_for(states)))
        }
        Family::History { neighbours } => {
            let neighbours = (neighbours & !Table::CENTRE) as u32;
            (shader.choose("family", "bits/history").number("NEIGHBOURS", neighbours), String::new())
        }
    };
    let planes = family.planes();
    let imports = "#import bits/planes\n#import bits/row\n#import rows\n";
    let functions = [imports, &own, &above_state_one(planes), &read_planes(planes), &store_planes(planes)];
    shader.module("plane_functions", functions.concat())
}

fn joined(planes: impl Iterator<Item = u32>, separator: &str, term: impl Fn(u32) -> String) -> String {
    planes.map(term).collect::<Vec<_>>().join(separator)
}

/// The row that `operator` makes of these planes of `cells`.
fn combined(planes: impl Iterator<Item = u32> + Clone, operator: &str) -> String {
    let part = |name| joined(planes.clone(), operator, |plane| format!("cells[{plane}].{name}"));
    format!("Row({}, {})", part("words"), part("halo"))
}

fn above_state_one(planes: u32) -> String {
    format!("fn above_state_one(cells: Cells) -> Row {{ return {}; }}\n", combined(1..planes, " | "))
}

/// No cell counts past the last state, so the digits that are 1 in its number tell it apart.
fn in_last_state(states: u16) -> String {
    let set_planes = (1..planes_for(states)).filter(|plane| (states - 2) >> (plane - 1) & 1 != 0);
    format!("fn in_last_state(cells: Cells) -> Row {{ return {}; }}\n", combined(set_planes, " & "))
}

/// Adds 1 to the digits where `carry1` is set, and empties them where `cleared` is.
fn counted_up(planes: u32) -> String {
    let carry = |plane| format!("    let carry{plane} = both(carry{0}, cells[{0}]);\n", plane - 1);
    let digit = |plane| format!("without(differing(cells[{plane}], carry{plane}), cleared)");
    let head = "fn counted_up(cells: Cells, alive: Row, carry1: Row, cleared: Row) -> Cells";
    format!(
        "{head} {{\n{}    return Cells(alive, {});\n}}\n",
        joined(2..planes, "", carry),
        joined(1..planes, ", ", digit)
    )
}

fn read_planes(planes: u32) -> String {
    let reads = joined(0..planes, ", ", |plane| format!("read_plane(sources, {plane}u, row)"));
    format!("fn read_planes(sources: vec3u, row: u32) -> Cells {{ return Cells({reads}); }}\n")
}

fn store_planes(planes: u32) -> String {
    let stores =
        joined(0..planes, " | ", |plane| format!("store_plane(at, {plane}u, stored[{plane}].words, on_board)"));
    format!("fn store_planes(at: vec3u, stored: Cells, on_board: vec4u) -> vec4u {{ return {stores}; }}\n")
}
