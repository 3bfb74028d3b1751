//! The speed of the loops that scripts spend their time in.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::conditions::Bench;
use super::row::{Row, median};
use crate::cli::script_host::Terminal;
use crate::editor::Contents;
use crate::engine::EngineKind;
use crate::formats::Program;
use crate::life::Progress;
use crate::script::{self, Ending, Launch, Preferences, ScriptFolders};

/// Each has its name, its number of calls or rounds, and its text, which checks its own result.
const LOOPS: [(&str, f64, &str); 3] = [
    (
        "cells",
        1e6,
        "local sum = 0
        for at = 0, 499999 do g.setcell(at % 1000, at // 1000, at % 3 % 2) end
        for at = 0, 499999 do sum = sum + g.getcell(at % 1000, at // 1000) end
        assert(sum == 166667)",
    ),
    (
        "evolve",
        25e3,
        "local ship, seed = g.parse('3o$2bo$bo!'), g.parse('b2o$2o$bo!')
        for _ = 1, 20000 do ship = g.evolve(ship, 1) end
        for _ = 1, 5000 do assert(#g.evolve(seed, 100) == 242) end
        assert(ship[1] == 5000)",
    ),
    (
        "search",
        20e3,
        "local seed = g.parse('b2o$2o$bo!')
        for round = 1, 20000 do
            g.new(''); g.putcells(seed, round % 64, 0); g.run(100)
            assert(g.getpop() == '121')
        end",
    ),
];

fn time(bench: &Bench<'_>, text: &str) -> Result<f64> {
    let launch = Launch {
        program: Program::Text { name: "bench.lua".into(), text: format!("local g = golly()\n{text}") },
        layers: vec!["bench".into()],
        current: 0,
        setup: bench.setup.clone(),
        engine: EngineKind::Auto,
        folders: ScriptFolders::default(),
        preferences: Preferences::default(),
        stop: Progress::default(),
    };
    let began = Instant::now();
    let finished = script::run(launch, Arc::new(Terminal::new(Contents::default(), None)));
    let ending = finished.map_or_else(|ending| ending, |finished| finished.ending);
    ensure!(ending == Ending::Finished, "the script has not finished: {ending:?}");
    Ok(began.elapsed().as_secs_f64())
}

pub(super) fn loops(bench: &Bench<'_>) -> Result<Vec<Row>> {
    let row = |(variant, calls, text): (&str, f64, &str)| {
        let seconds = median((0..bench.args.runs).map(|_| time(bench, text)).collect::<Result<_>>()?);
        Ok(Row { variant: variant.into(), seconds, figure: calls / seconds, unit: "rounds/s", ..Row::default() })
    };
    LOOPS.into_iter().map(row).collect()
}
