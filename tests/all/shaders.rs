//! Every shader variant translates for Metal and Direct3D, which cannot be run here.

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::families::{self, Family};

#[test]
fn every_variant_translates_to_msl_and_hlsl() {
    let rules = [
        "B3/S23",
        "B3/S23:P90,70",
        "B3/S23:T90,70",
        "B026/S1:S50",
        "B2/S34H",
        "B2/S013V:P9,0",
        "B3/S2-i34q:K8*,8",
        "W30",
        "345/2/4:T90,70",
        "2-k34q/2ek3-c/256:P90,70",
        "/2/3",
        "LifeHistory:S50",
        "B456/S345L",
        "R2/T2/C4/NN:T90,70",
    ];
    let families = [Family::Generations, Family::Marked, Family::LargerThanLife, Family::File];
    let many_states = families.into_iter().flat_map(families::rules);
    let on_boards = many_states.flat_map(|rule| [rule.on("T90,70".parse().unwrap()).unwrap(), rule]);
    let rules = rules.into_iter().map(families::rule).chain(on_boards).chain([crate::rule_files::table_of_pairs().0]);
    let engine = rules.flat_map(|rule| lifescope::engine::shader_variants(&rule));
    let sources: std::collections::BTreeSet<String> = engine.chain(lifescope::render::shader_variants()).collect();
    assert!(sources.len() > 50);
    let mut most_shared_bytes = 0;
    for source in sources {
        let module =
            naga::front::wgsl::parse_str(&source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).unwrap();
        let mut layouter = naga::proc::Layouter::default();
        layouter.update(module.to_ctx()).unwrap();
        let shared =
            module.global_variables.iter().filter(|(_, variable)| variable.space == naga::AddressSpace::WorkGroup);
        let shared_bytes: u32 = shared.map(|(_, variable)| layouter[variable.ty].size.next_multiple_of(16)).sum();
        assert!(shared_bytes <= wgpu::Limits::default().max_compute_workgroup_storage_size);
        most_shared_bytes = shared_bytes.max(most_shared_bytes);
        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (_, translated) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(translated.entry_point_names.iter().all(Result::is_ok));
        let mut text = String::new();
        let options = hlsl::Options::default();
        let pipeline = Default::default();
        let reflection = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
        assert!(reflection.entry_point_names.iter().all(Result::is_ok));
    }
    assert!(most_shared_bytes > 0, "the tile kernel is not among them");
}
