//! The work that is measured. The known populations agree with bgolly's.

use anyhow::Result;

use super::conditions::Bench;
use super::interactive;
use super::row::Row;
use super::scripts;
use super::search;
use super::subject::Subject;
use crate::engine::EngineKind::{self, Auto, Cpu, Gpu, HashLife};

pub(super) struct Case {
    pub(super) name: &'static str,
    pub(super) about: &'static str,
    pub(super) work: Work,
}

pub(super) enum Work {
    Step(Stepping),
    Dense(Dense),
    Own(fn(&Bench<'_>) -> Result<Vec<Row>>),
}

/// A square soup that fills a torus or lies on the plane, checked by samples since no other engine could follow it.
#[derive(Clone, Copy)]
pub(super) struct Dense {
    pub(super) side: u64,
    pub(super) rule: &'static str,
    pub(super) is_torus: bool,
}

impl Case {
    /// Whether a software adapter runs it only when it is named: it would take long, and tell nothing new.
    pub(super) fn is_for_cards(&self) -> bool {
        matches!(self.work, Work::Dense(Dense { side, is_torus: false, .. }) if side > 1 << 12)
    }
}

/// A run on the plane whose outcome is known.
pub(super) struct Stepping {
    pub(super) subject: Subject,
    pub(super) generations: u64,
    pub(super) population: u128,
    pub(super) engines: &'static [EngineKind],
    /// The one of bgolly's algorithms that is better at it.
    pub(super) golly_algorithm: &'static str,
}

const NOT_IN_GOLLY: &str = "";
const EVERY_ENGINE: &[EngineKind] = &[Gpu, HashLife, Cpu, Auto];

const fn step(
    (name, about): (&'static str, &'static str),
    subject: Subject,
    [generations, population]: [u64; 2],
    engines: &'static [EngineKind],
    golly_algorithm: &'static str,
) -> Case {
    let population = population as u128;
    Case { name, about, work: Work::Step(Stepping { subject, generations, population, engines, golly_algorithm }) }
}

const fn torus(name: &'static str, side: u64) -> Case {
    Case {
        name,
        about: "a soup that fills a torus of that side",
        work: Work::Dense(Dense { side, rule: "B3/S23", is_torus: true }),
    }
}

const fn plane(name: &'static str, side: u64) -> Case {
    let work = Work::Dense(Dense { side, rule: "B3/S23", is_torus: false });
    Case { name, about: "a soup of that side on the plane, while it is dense", work }
}

#[rustfmt::skip]
pub(super) const CASES: &[Case] = &[
    step(("soup-1024", "a 1024² soup on the plane, 1,024 generations"), Subject::Soup(1024), [1024, 48_580], EVERY_ENGINE, "QuickLife"),
    step(("soup-4096", "a 4096² soup on the plane, 1,024 generations"), Subject::Soup(4096), [1024, 746_394], EVERY_ENGINE, "QuickLife"),
    step(("hensel-soup", "a 4096² soup under B3/S2-i34q, 1,024 generations"), Subject::SoupUnder(4096, "B3/S2-i34q"), [1024, 350_602], &[Cpu, Auto], "QuickLife"),
    step(("star-wars", "a 1024² soup under Star Wars, 256 generations"), Subject::SoupUnder(1024, "345/2/4"), [256, 144_071], &[Auto], "Generations"),
    step(("bosco", "a 1024² soup under Bosco's rule, 256 generations"), Subject::SoupUnder(1024, "R5,C0,M1,S34..58,B34..45,NM"), [256, 39_667], &[Auto], "Larger than Life"),
    step(("triangles", "a 1024² soup under B456/S345L on triangles, 256 generations"), Subject::SoupUnder(1024, "B456/S345L"), [256, 521_072], &[Auto], NOT_IN_GOLLY),
    step(("margolus", "a 1024² soup under the billiard-ball machine, 256 generations"), Subject::SoupUnder(1024, "BBM"), [256, 524_346], &[Auto], NOT_IN_GOLLY),
    step(("pca", "a 1024² soup under PCA_4, 256 generations"), Subject::SoupUnder(1024, "PCA_4"), [256, 749_500], &[Auto], NOT_IN_GOLLY),
    step(("cyclic", "a 1024² soup under the cyclic rule 313, 256 generations"), Subject::SoupUnder(1024, "R1/T3/C3/NM"), [256, 1_424_846], &[Auto], NOT_IN_GOLLY),
    step(("alternating", "a 1024² soup under B3/S23|B36/S125, 256 generations"), Subject::SoupUnder(1024, "B3/S23|B36/S125"), [256, 6_370], &[Auto], NOT_IN_GOLLY),
    torus("torus-1024", 1 << 10),
    torus("torus-4096", 1 << 12),
    torus("torus-16384", 1 << 14),
    torus("torus-65536", 1 << 16),
    torus("torus-131072", 1 << 17),
    torus("torus-262144", 1 << 18),
    plane("plane-4096", 1 << 12),
    plane("plane-16384", 1 << 14),
    plane("plane-65536", 1 << 16),
    Case { name: "hensel", about: "torus-4096 under B3/S2-i34q", work: Work::Dense(Dense { side: 1 << 12, rule: "B3/S2-i34q", is_torus: true }) },
    step(("settling", "a 1024² soup until it is ash, 32,768 generations"), Subject::Soup(1024), [32768, 36_559], EVERY_ENGINE, "QuickLife"),
    step(("ash", "4096² of blocks and blinkers and one pentadecathlon, 7,680 generations"), Subject::Ash(4096), [7680, 917_516], &[Gpu, Cpu], "QuickLife"),
    step(("methuselah", "the acorn, 5,206 generations"), Subject::Library("acorn"), [5206, 633], EVERY_ENGINE, "QuickLife"),
    step(("gun", "Gosper's gun, 30,000 generations"), Subject::Library("gosper-glider-gun"), [30_000, 5036], EVERY_ENGINE, "HashLife"),
    step(("breeder", "Riley's breeder, 16,384 generations"), Subject::Library("rileys-breeder"), [16384, 113_152], EVERY_ENGINE, "HashLife"),
    step(("far-breeder", "Riley's breeder, 2^30 generations"), Subject::Library("rileys-breeder"), [1 << 30, 457_508_940_914_725], &[HashLife, Auto], "HashLife"),
    step(("far-soup", "a 1024² soup, 2^40 generations"), Subject::Soup(1024), [1 << 40, 36_559], &[HashLife, Auto], "HashLife"),
    step(("streams", "two irregular streams of 2,048 gliders that pass each other, 2^16 generations"), Subject::Streams(2048), [1 << 16, 20_480], &[HashLife, Auto], "HashLife"),
    Case { name: "frames", about: "1280 x 800 frames while a 16384² soup runs flat out", work: Work::Own(interactive::frames) },
    Case { name: "history", about: "what checkpoints cost a 4096² soup to generation 5,000, and a step back", work: Work::Own(interactive::history) },
    Case { name: "census", about: "the census of a 2048² soup at generation 65,536", work: Work::Own(interactive::census) },
    Case { name: "fit", about: "Find a fit, for four parts in the stream of a period-60 gun", work: Work::Own(interactive::fit) },
    Case { name: "search", about: "a search of Life soups: 100,000 on the CPU, 2,000,000 on a card, or 2,000 on a software adapter", work: Work::Own(search::life) },
    Case { name: "search-hensel", about: "the same under B3/S2-i34q", work: Work::Own(search::hensel) },
    Case { name: "scripts", about: "loops in Lua: a million cell calls, 25,000 of `evolve`, and 20,000 rounds of a search", work: Work::Own(scripts::loops) },
];
