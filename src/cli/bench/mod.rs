//! `lifescope bench`. No figure is reported before the result behind it has been checked.

mod cases;
mod checks;
mod conditions;
mod dense;
mod files;
mod golly;
mod interactive;
mod row;
mod scripts;
mod search;
mod stepping;
mod subject;
mod sweep;

use anyhow::{Context, Result, bail};

use super::args::BenchArgs;
use super::terminal::{note, print, print_json, printable};
use crate::engine::{EngineError, describe_adapter};
use cases::{CASES, Case, Work};
use conditions::Bench;
use dense::DenseTimer;
use files::FileCase;
use row::Row;

fn choose(names: &[&String]) -> Result<Vec<&'static Case>> {
    let is_called = |case: &Case, name: &str| case.name == name || case.name.split('-').next() == Some(name);
    if let Some(unknown) = names.iter().find(|name| !CASES.iter().any(|case| is_called(case, name))) {
        bail!("there is no case `{unknown}`; `lifescope bench --list` names them, and a file is FILE@GENERATIONS");
    }
    Ok(CASES.iter().filter(|case| names.iter().any(|name| is_called(case, name))).collect())
}

/// A case's rows; none if there is too little memory for it.
fn measure(bench: &Bench<'_>, case: &Case) -> Result<Vec<Row>> {
    let measured = match &case.work {
        Work::Step(work) => bench.time_stepping(work),
        Work::Dense(work) => {
            DenseTimer::new(*work, &bench.setup)?.time(&bench.setup, bench.args.runs).map(|row| vec![row])
        }
        Work::Own(time) => time(bench),
    };
    match measured {
        Err(error) if error.downcast_ref().is_some_and(EngineError::is_lack_of_memory) => {
            note(format!("note: {} is left out, since {error}", case.name));
            Ok(Vec::new())
        }
        rows => Ok(rows.context(case.name)?.into_iter().map(|row| Row { case: case.name.into(), ..row }).collect()),
    }
}

pub(super) fn bench(args: &BenchArgs) -> Result<()> {
    let (files, names): (Vec<_>, Vec<_>) = args.cases.iter().partition(|name| name.contains('@'));
    let files = files.into_iter().map(|name| FileCase::open(name)).collect::<Result<Vec<_>>>()?;
    let cases = if args.cases.is_empty() { CASES.iter().collect() } else { choose(&names)? };
    if args.list && args.json {
        let cases: Vec<_> =
            cases.iter().map(|case| serde_json::json!({ "case": case.name, "work": case.about })).collect();
        return print_json(&serde_json::json!({ "cases": cases }));
    }
    if args.list {
        return cases.iter().try_for_each(|case| print(format!("{:<14}{}", case.name, case.about)));
    }
    let bench = Bench { args, setup: args.setup.setup(), has_golly: !args.no_golly && golly::is_installed() };
    let gpu = bench.setup.gpu()?;
    let adapter = describe_adapter(&gpu.adapter.get_info());
    let kernel = bench.setup.kernel.resolved(&gpu).to_string();
    if !args.json {
        let golly = if bench.has_golly && !args.sweep { "           process   bgolly   ratio" } else { "" };
        print(format!("{}\nkernel {kernel}; medians of {} runs\n", printable(&adapter), args.runs))?;
        let columns = format!("{:<25}{:>8}{:>9}{:>10}{:>10}", "case", "set-up", "seconds", "figure", "steady");
        print(format!("{columns} unit   {golly}").trim_end())?;
    }
    let mut rows = Vec::new();
    let mut report = |row: Row| {
        if !args.json {
            print(&row)?;
        }
        rows.push(row);
        Ok(())
    };
    if args.sweep {
        bench.sweep(&mut report)?;
    } else {
        for case in cases {
            if args.cases.is_empty() && gpu.is_software() && case.is_for_cards() {
                note(format!("note: {} is left out on a software adapter, unless it is named", case.name));
            } else {
                measure(&bench, case)?.into_iter().try_for_each(&mut report)?;
            }
        }
    }
    let mut file_rows = Vec::new();
    for file in &files {
        let timed = file.time(&bench)?;
        timed.iter().cloned().try_for_each(&mut report)?;
        file_rows.extend(timed);
    }
    let means = files::geometric_means(&file_rows);
    if !args.json && files.len() > 1 {
        for (engine, mean) in &means {
            print(format!("{engine} is {mean:.2} times as fast as bgolly in the geometric mean of the files"))?;
        }
    }
    if args.json {
        let software = gpu.is_software();
        print_json(
            &serde_json::json!({ "adapter": adapter, "software": software, "kernel": kernel, "results": rows, "files_times_bgolly": means }),
        )?;
    }
    Ok(())
}
