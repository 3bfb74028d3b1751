//! `lifescope identify`.

use anyhow::Result;
use serde::Serialize;

use super::args::IdentifyArgs;
use super::census::CensusReport;
use super::run::Bounds;
use super::terminal::{print, print_json, with_progress};
use crate::analysis::{self, Behaviour, Figures, Growth, Identity, PeriodMap};
use crate::editor::Contents;
use crate::library::name_of;
use crate::life::{Point, Rule};

/// Stand for the periods in a map, the shortest first.
const SYMBOLS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
/// The largest side of a map that is drawn for people, and in JSON.
const MAX_PRINTED_SIDE: u64 = 120;
const MAX_JSON_SIDE: u64 = 2048;

#[derive(Serialize)]
struct IdentityReport {
    kind: String,
    period: Option<u64>,
    dx: i64,
    dy: i64,
    speed: Option<String>,
    apgcode: Option<String>,
    name: Option<String>,
    settles_at: Option<u64>,
    ash: Option<CensusReport>,
    growth: Option<GrowthReport>,
    heat: Option<f64>,
    volatility: Option<f64>,
    #[serde(rename = "mod")]
    modulus: Option<u64>,
    min_population: Option<u128>,
    max_population: Option<u128>,
    bounding_box: Option<Size>,
    min_rule: Option<String>,
    max_rule: Option<String>,
    period_map: Option<MapReport>,
}

#[derive(Serialize)]
struct Size {
    width: u64,
    height: u64,
}

#[derive(Serialize)]
struct GrowthReport {
    kind: String,
    period: Option<u64>,
    dx: i64,
    dy: i64,
    speed: Option<String>,
    output: Vec<OutputRow>,
    stream_period: Option<u64>,
    wick: bool,
}

#[derive(Serialize)]
struct OutputRow {
    apgcode: Option<String>,
    name: Option<String>,
    count: u64,
    period: u64,
    moves: bool,
    #[serde(skip)]
    label: String,
}

#[derive(Serialize)]
struct MapReport {
    bounds: Bounds,
    periods: Vec<PeriodRow>,
    /// Unless the map is too large.
    rows: Option<Vec<String>>,
}

#[derive(Serialize)]
struct PeriodRow {
    period: u64,
    cells: u128,
    symbol: Option<char>,
}

pub(super) fn identify(args: &IdentifyArgs) -> Result<()> {
    let (Contents { start, .. }, setup) = args.common.prepare(false)?;
    let identity = with_progress("Identifying", |progress| {
        analysis::identify_on(args.common.engine.engine, &start, args.max_generations, &setup, progress)
    })?;
    let name = identity.apgcode.as_ref().and_then(|apgcode| name_of(apgcode, &start.rule));
    if args.common.json {
        return print_json(&IdentityReport::new(&identity, name, &start.rule));
    }
    let mut lines = vec![identity.describe(name.as_deref())];
    lines.extend(identity.apgcode.iter().map(|apgcode| format!("apgcode {apgcode}")));
    lines.extend(identity.ash.iter().map(|ash| CensusReport::new(ash, &start.rule).table()));
    lines.extend(identity.growth.iter().flat_map(|growth| output_lines(growth, &start.rule)));
    match (&identity.figures, identity.period) {
        (Some(figures), Some(period)) => lines.extend(figure_lines(figures, period)),
        (None, Some(_)) => lines.push("It has too many cells and phases to measure them all.".into()),
        _ => {}
    }
    print(lines.join("\n"))
}

impl IdentityReport {
    fn new(identity: &Identity, name: Option<String>, rule: &Rule) -> Self {
        let figures = identity.figures.as_ref();
        let (min_rule, max_rule) = figures.and_then(|figures| figures.rules.clone()).unzip();
        let period_map = figures.and_then(|figures| figures.period_map.as_ref());
        Self {
            kind: identity.behaviour.to_string(),
            period: identity.period,
            dx: identity.displacement.x,
            dy: identity.displacement.y,
            speed: identity.speed(),
            apgcode: identity.apgcode.clone(),
            name,
            settles_at: identity.settles_at,
            ash: identity.ash.as_ref().map(|ash| CensusReport::new(ash, rule)),
            growth: identity.growth.as_ref().map(|growth| GrowthReport::new(growth, rule)),
            heat: figures.map(|figures| figures.heat),
            volatility: figures.map(|figures| figures.volatility),
            modulus: figures.map(|figures| figures.modulus),
            min_population: figures.map(|figures| figures.min_population),
            max_population: figures.map(|figures| figures.max_population),
            bounding_box: figures.map(|figures| figures.bounding_box).map(|(width, height)| Size { width, height }),
            min_rule,
            max_rule,
            period_map: period_map.map(|map| MapReport::new(map, MAX_JSON_SIDE)),
        }
    }
}

impl GrowthReport {
    fn new(growth: &Growth, rule: &Rule) -> Self {
        let output = growth.output.iter().map(|object| OutputRow {
            apgcode: object.apgcode.clone(),
            name: object.apgcode.as_ref().and_then(|apgcode| name_of(apgcode, rule)),
            count: object.count,
            period: object.period,
            moves: object.moves,
            label: object.apgcode.clone().unwrap_or_else(|| object.label()),
        });
        Self {
            kind: growth.kind.to_string(),
            period: growth.period,
            dx: growth.displacement.x,
            dy: growth.displacement.y,
            speed: growth.speed(),
            output: output.collect(),
            stream_period: growth.stream_period,
            wick: growth.leaves_wick,
        }
    }
}

impl MapReport {
    fn new(map: &PeriodMap, most_side: u64) -> Self {
        let symbol = |index: usize| SYMBOLS.get(index).copied().map(char::from);
        let periods = map.periods.iter().enumerate().map(|(index, (period, cells))| PeriodRow {
            period: *period,
            cells: cells.population(),
            symbol: symbol(index),
        });
        let fits = map.bounds.width().max(map.bounds.height()) <= most_side && map.periods.len() <= SYMBOLS.len();
        Self { bounds: map.bounds.into(), periods: periods.collect(), rows: fits.then(|| map_rows(map)) }
    }
}

fn map_rows(map: &PeriodMap) -> Vec<String> {
    let corner = map.bounds.corner();
    let mut rows = vec![vec!['.'; map.bounds.width() as usize]; map.bounds.height() as usize];
    for ((_, cells), &symbol) in map.periods.iter().zip(SYMBOLS) {
        for Point { x, y } in cells.points() {
            rows[(y - corner.y) as usize][(x - corner.x) as usize] = symbol.into();
        }
    }
    rows.into_iter().map(String::from_iter).collect()
}

fn output_lines(growth: &Growth, rule: &Rule) -> Vec<String> {
    let title = match growth.kind {
        Behaviour::Gun | Behaviour::Rake => "In each period it emits",
        Behaviour::Puffer => "In each period it leaves",
        _ => return Vec::new(),
    };
    let rows = GrowthReport::new(growth, rule).output.into_iter();
    let rows = rows.map(|row| format!("{:>9}  {:<24} {}", row.count, row.name.as_deref().unwrap_or("-"), row.label));
    let wick = growth.leaves_wick.then(|| format!("{:>9}  more of a trail that does not fall into objects", ""));
    [title.into()].into_iter().chain(rows).chain(wick).collect()
}

fn figure_lines(figures: &Figures, period: u64) -> Vec<String> {
    let (width, height) = figures.bounding_box;
    let mut lines = vec![format!("population {}", figures.populations()), format!("bounding box {width} x {height}")];
    let changes = figures.heat > 0.0 || period > 1;
    if changes {
        lines.push(format!("heat {:.1}", figures.heat));
        lines.push(format!("volatility {:.2}", figures.volatility));
        lines.push(format!("mod {}", figures.modulus));
    }
    lines.extend(figures.rules.iter().map(|(least, greatest)| format!("rules {least} to {greatest}")));
    if changes && let Some(map) = &figures.period_map {
        let report = MapReport::new(map, MAX_PRINTED_SIDE);
        let is_drawn = report.rows.is_some();
        lines.extend(report.periods.iter().map(|row| {
            let symbol = row.symbol.filter(|_| is_drawn).map_or(String::new(), |symbol| format!(" ({symbol})"));
            format!("cells of period {}{symbol}: {}", row.period, row.cells)
        }));
        lines.extend(report.rows.into_iter().flatten());
    }
    lines
}
