//! What a search has found. It is both the report and the stored format.

use std::cmp::Reverse;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::error::SearchError;
use super::growth::explosion_codes;
use super::plan::Plan;
use super::ranges::{self, SoupRange};
use super::species::hexadecimal;
use super::tally::{Row, Rows, Tally, soup_order};
use crate::analysis::{as_text, write_csv};
use crate::engine::{EngineKind, GpuTraffic};

pub(super) const VERSION: u64 = 1;
pub(super) const MAX_LONG_LIVES: usize = 10;
/// A soup that explodes takes thousands of times as long as another, so one in so many is worth a warning.
const SOUPS_PER_EXPLOSION: u64 = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Results {
    version: u64,
    pub(crate) rule: String,
    /// The SHA-256 of a rule file's text, since its name does not tell the rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rule_file: Option<String>,
    pub(crate) symmetry: String,
    pub(crate) ranges: Vec<SoupRange>,
    pub(crate) soups: u64,
    pub(crate) seconds: f64,
    pub(crate) engine: String,
    pub(crate) gpu: Option<GpuWork>,
    pub(crate) objects: Rows,
    /// The longest first.
    pub(crate) longest_lived: Vec<LongLife>,
    pub(crate) unsettled: Tally,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct GpuWork {
    #[serde(flatten)]
    pub(crate) traffic: GpuTraffic,
    /// Those that were given to the GPU, and that the CPU had to step after all.
    pub(crate) soups_on_cpu: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LongLife {
    pub(crate) soup: String,
    /// The first generation from which the population is periodic.
    pub(crate) generations: u64,
}

impl GpuWork {
    pub(super) fn sum(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.into_iter().chain(b).reduce(|a, b| Self {
            traffic: a.traffic.plus(b.traffic),
            soups_on_cpu: a.soups_on_cpu.saturating_add(b.soups_on_cpu),
        })
    }
}

impl Results {
    /// Those of no soups at all.
    pub(crate) fn new(plan: &Plan) -> Self {
        Self {
            version: VERSION,
            rule: plan.rule.to_string(),
            rule_file: plan.rule.file().map(|file| hexadecimal(&Sha256::digest(&file.text))),
            symmetry: plan.symmetry.to_string(),
            ranges: Vec::new(),
            soups: 0,
            seconds: 0.0,
            engine: if plan.engine == EngineKind::Auto { EngineKind::Cpu } else { plan.engine }.to_string(),
            gpu: None,
            objects: Rows::default(),
            longest_lived: Vec::new(),
            unsettled: Tally::default(),
        }
    }

    /// Fails unless they are of the same rule and symmetry.
    pub(crate) fn check_alike(&self, other: &Self) -> Result<(), SearchError> {
        let cause = if self.rule != other.rule {
            format!("it is a search of another rule, {} and not {}", other.rule, self.rule)
        } else if self.rule_file != other.rule_file {
            format!("it is a search of another rule file of the name {}", self.rule)
        } else if self.symmetry != other.symmetry {
            format!("it is a search in another symmetry, {} and not {}", other.symmetry, self.symmetry)
        } else {
            return Ok(());
        };
        Err(SearchError::Mismatch(cause))
    }

    /// Adds those of other soups. After a failure these are as they were.
    pub(crate) fn merge(&mut self, other: Self) -> Result<(), SearchError> {
        self.check_alike(&other)?;
        let shared = |own: &SoupRange| other.ranges.iter().find_map(|range| range.soup_shared_with(own));
        if let Some(soup) = self.ranges.iter().find_map(shared) {
            return Err(SearchError::Mismatch(format!("the ranges overlap, and soup {soup} would count twice")));
        }
        self.add(other);
        Ok(())
    }

    /// [`Self::merge`] for results that are known to be alike and of other soups.
    pub(super) fn add(&mut self, other: Self) {
        self.ranges.extend(other.ranges);
        ranges::join(&mut self.ranges);
        self.soups = self.soups.saturating_add(other.soups);
        self.seconds += other.seconds;
        self.gpu = GpuWork::sum(self.gpu, other.gpu);
        self.engine = if self.gpu.is_some() { EngineKind::Gpu.to_string() } else { other.engine };
        self.objects.add(other.objects);
        other.longest_lived.into_iter().for_each(|life| self.add_life(life));
        self.unsettled.add(other.unsettled);
    }

    pub(super) fn add_life(&mut self, life: LongLife) {
        let order = |life: &LongLife| Reverse(life.generations);
        self.longest_lived.push(life);
        self.longest_lived.sort_by(|a, b| (order(a), soup_order(&a.soup)).cmp(&(order(b), soup_order(&b.soup))));
        self.longest_lived.truncate(MAX_LONG_LIVES);
    }

    /// The plan's soups that have yet to be searched, in order.
    pub(crate) fn missing(&self, plan: &Plan) -> Vec<Range<u64>> {
        ranges::missing(&self.ranges, &SoupRange::new(&plan.seed, plan.soups.clone()))
    }

    /// Whether they have every soup that the others have.
    pub(crate) fn include(&self, other: &Self) -> bool {
        let has = |range| ranges::missing(&self.ranges, range).is_empty();
        self.check_alike(other).is_ok() && other.ranges.iter().all(has)
    }

    /// For a rule whose soups explode too seldom for it to be refused, but often enough to be slow.
    pub(crate) fn explosion_warning(&self) -> Option<String> {
        let rows = explosion_codes().into_iter().filter_map(|code| self.objects.get(code));
        let explosions = rows.fold(0, |sum, row| row.tally.count.saturating_add(sum));
        (explosions > self.soups / SOUPS_PER_EXPLOSION).then(|| {
            format!(
                "{} is partly explosive: {explosions} of {} soups grew without end, and those are slow",
                self.rule, self.soups
            )
        })
    }

    /// A line for each kind of object, and a last one for any unsettled soups.
    pub(crate) fn csv(&self) -> String {
        const COLUMNS: [&str; 10] =
            ["apgcode", "name", "kind", "period", "count", "samples", "soups", "rule", "symmetry", "rle"];
        let text = |text: &Option<String>| text.clone().map(as_text);
        let line = |[apgcode, name, rle]: [&Option<String>; 3], kind: &str, period: Option<u64>, tally: &Tally| {
            let [kind, samples, rule, symmetry] =
                [kind.into(), tally.samples.join(" "), self.rule.clone(), self.symmetry.clone()].map(as_text);
            (text(apgcode), text(name), kind, period, tally.count, samples, self.soups, rule, symmetry, text(rle))
        };
        let of_row = |Row { species, tally }: &Row| {
            line([&species.apgcode, &species.name, &species.rle], &species.kind, species.period, tally)
        };
        let unsettled = (self.unsettled.count > 0).then(|| line([&None; 3], "not settled", None, &self.unsettled));
        write_csv(&COLUMNS, self.objects.commonest_first().into_iter().map(of_row).chain(unsettled))
    }
}
