//! A document whose engine loses its cells, though its device is sound.

use super::*;

#[test]
fn a_change_of_rule_that_cannot_be_taken_back_is_replayed_away() {
    let gpu = Gpu::open(None).unwrap();
    let torus: Rule = "B3/S23:T90,70".parse().unwrap();
    let mut losses = 0;
    for nth in 1.. {
        let mut editor = Document::new(&setup().with_gpu(gpu.clone()), EngineKind::Gpu, None).unwrap();
        editor.act([load(glider(0, 0), "B3/S23"), go_to(4)]);
        gpu.run_out_of_memory_at(Some(nth));
        editor.apply(Action::SetRule(torus.clone()));
        gpu.run_out_of_memory_at(None);
        let errors = editor.errors_from([]);
        assert!(!editor.has_lost_device(), "allocation {nth}");
        assert_eq!(editor.state(), (glider(1, 1), 4, editor.status().rule), "allocation {nth}");
        losses += errors.iter().filter(|error| error.contains("lost its cells")).count();
        if errors.is_empty() {
            assert_eq!(editor.status().rule, torus);
            break;
        }
    }
    assert!(losses > 0);
}

#[test]
fn a_panic_in_a_load_leads_back_to_the_pattern_before() {
    let mut editor = Document::holding(EngineKind::HashLife, glider(0, 0));
    editor.act([go_to(8), dot(20, 20)]);
    editor.apply(load(glider(50, 50), "B36/S23"));
    editor.recover_from_panic("a test");
    assert!(matches!(&editor.errors_from([])[..], [error] if error.contains("a test")));
    assert_eq!(editor.state(), (both(&glider(2, 2), &shape("o!", 20, 20)), 8, Rule::default()));
}
