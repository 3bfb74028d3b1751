use proptest::prelude::*;

use super::*;
use crate::formats::{Format, Origin, ReadOptions, write_with_trailer};
use crate::life::{Pattern, Point, Progress};

fn read(text: &str) -> (Pattern, Origin) {
    read_under(text, None)
}

fn read_under(text: &str, rule: Option<&str>) -> (Pattern, Origin) {
    let options = ReadOptions { rule: rule.map(String::from), ..ReadOptions::default() };
    let loaded = crate::formats::read(text.as_bytes(), &options).unwrap();
    (loaded.pattern, loaded.origin)
}

fn script_of(text: &str) -> Script {
    let (pattern, origin) = read(text);
    ScriptText::new(&pattern.about, &origin).script()
}

fn written(mut pattern: Pattern, origin: &Origin, format: Format) -> String {
    let trailer = ScriptText::prepare_for_writing(&mut pattern, origin);
    let mut bytes = Vec::new();
    write_with_trailer(&mut bytes, &pattern, &trailer, format, &Progress::default()).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn edited(text: &str, edits: &[LabelEdit]) -> String {
    let (mut pattern, mut origin) = read(text);
    let mut script = ScriptText::new(&pattern.about, &origin);
    edits.iter().for_each(|edit| script.edit(edit));
    script.store(&mut pattern.about, &mut origin);
    written(pattern, &origin, Format::Rle)
}

#[test]
fn the_view_and_the_playback_are_read_from_comments_and_from_after_the_cells() {
    let script = script_of(
        "#C See [[glider]] and ZOOM 9. [[ THEME Book ZOOM -4 X 3\n#C Y -7 \"STOP 1\" STEP 2 ]] GPS 1\n\
         x = 1, y = 1\no! [[ GPS 12 AUTOSTART STOP 40 LOOP 90 T 50 ZOOM 8 X 0 ]]",
    );
    let expected = Script {
        labels: Vec::new(),
        zoom: Some(0.25),
        offset: Point::new(3, -7),
        step: Some(2),
        steps_per_second: Some(12),
        starts_running: true,
        stops_at: Some(40),
        loops_at: Some(90),
    };
    assert_eq!(script, expected);
    assert_eq!([0, 40, 90].map(|generation| script.next_halt(generation)), [Some(40), Some(90), None]);
}

#[test]
fn the_view_at_generation_0_is_the_first_view() {
    let view = |words: &str| {
        let script = script_of(&format!("#C [[ {words} ]]\nx = 1, y = 1\no!"));
        (script.zoom, script.offset.x)
    };
    assert_eq!(view("T 0 ZOOM 8 X 3 T 50 ZOOM 2 X 9"), (Some(8.0), 3));
    assert_eq!(view("ZOOM 4 T 50 T 0 ZOOM 2"), (Some(4.0), 0));
}

#[test]
fn stop_and_loop_count_from_the_generation_of_the_file() {
    let (pattern, origin) = read("#CXRLE Gen=1000\n#C [[ STOP 40 LOOP 90 ]]\nx = 1, y = 1\no!");
    let halts = |generation| {
        let script = script_of(&written(Pattern { generation, ..pattern.clone() }, &origin, Format::Rle));
        (script.stops_at, script.loops_at)
    };
    assert_eq!([1000, 1030, 1040].map(halts), [(Some(1040), Some(1090)), (Some(1040), Some(1120)), (None, Some(1130))]);
}

#[test]
fn a_label_is_not_moved_by_the_position_or_by_the_first_cell() {
    let script = script_of(
        "#CXRLE Pos=100,200 Gen=10\n#C [[ LABEL 1 2 8 \"a \\\"b\\\"\\nc ]]\" LABELSIZE 30 LABELTRACK -1/12 0.5 ]]\n\
         #C [[ LABEL -1.5 0 -2 FIXED \"d\" LABEL 1 \"bad\" LABEL 1 2 3 ]] \"e\"\nx = 9, y = 9\n5$5bo!",
    );
    let [first, second] = &script.labels[..] else { panic!("{script:?}") };
    assert_eq!(*first, Label { generation: 10, ..Label::new("a \"b\"\nc ]]", Point::new(1, 2), 8.0) });
    assert_eq!((second.size, second.zoom), (30.0, 0.5));
    assert_eq!(second.place_at(34), (Point::new(-4, 12), [0.5, 0.0]));
}

#[test]
fn a_label_is_as_far_from_the_cells_as_lifeviewer_shows_it() {
    let label = "[[ LABEL 1 2 8 \"a\" ]]";
    for (text, rule, from_cells) in [
        (format!("#C {label}\nx = 9, y = 9\n5$5bo!"), None, (-4, -3)),
        (format!("#CXRLE Pos=500,500\n#C {label}\nx = 1, y = 1, rule = B3/S23\no!"), None, (-499, -498)),
        (format!("#C {label}\nx = 8, y = 5, rule = B3/S23:T40,40\no!"), None, (5, 4)),
        (format!("#CXRLE Pos=-9,3\n#C {label}\nx = 1, y = 1, rule = B3/S23:P40,40\no!"), None, (10, -1)),
        (format!("!{label}\n\n.\n...O\n"), None, (-2, 1)),
        // A given board moves the cells, and the labels with them.
        (format!("#C {label}\nx = 8, y = 5\no!"), Some("B3/S23:T40,40"), (1, 2)),
        (format!("#C {label}\nx = 8, y = 5, rule = B3/S23:T40,40\no!"), Some("B3/S23"), (5, 4)),
    ] {
        let (pattern, origin) = read_under(&text, rule);
        let corner = pattern.cells.bounds().unwrap().corner();
        let cell = ScriptText::new(&pattern.about, &origin).script().labels[0].cell;
        assert_eq!((cell.x - corner.x, cell.y - corner.y), from_cells, "{text}");
    }
}

#[test]
fn labels_stay_on_their_cells_when_the_file_begins_elsewhere() {
    let text =
        "#C [[ LABEL 5 5 8 \"here\" COLOR X ]]\nx = 9, y = 9\n5$5bo!\n[[ LABELTRACK 1/4 0 LABEL 0 1 8 \"ship\" ]]";
    let (pattern, origin) = read(text);
    for rule in ["B3/S23", "B3/S23:T50,50"] {
        let cells = pattern.cells.moved(-20, 3).unwrap();
        let later = Pattern { cells, generation: 8, rule: rule.parse().unwrap(), ..pattern.clone() };
        for format in [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life105] {
            let saved = written(later.clone(), &origin, format);
            let place = if format == Format::Rle { "5 5" } else { "20 -3" };
            assert!(saved.contains(&format!("[[ LABEL {place} 8 \"here\" COLOR X ]]")), "{saved}");
            let (again, again_origin) = read(&saved);
            let shift = again.cells.bounds().unwrap().corner().offset(15, -8);
            let labels = script_of(&saved).labels;
            let places: Vec<_> = labels.iter().map(|label| label.place_at(again.generation + 4).0).collect();
            assert_eq!(places, [shift.offset(5, 5), shift.offset(3, 1)]);
            assert_eq!(script_of(&written(again, &again_origin, format)).labels, labels);
        }
    }
}

#[test]
fn the_script_of_a_second_pattern_is_neither_read_nor_changed() {
    let second = "#C [[ LABEL 7 7 8 \"theirs\" STOP 5 ]]\nx = 2, y = 1\n2o!\n";
    let text = format!("x = 1, y = 1\no! [[ LABEL 1 2 8 \"ours\" ]]\n\n{second}");
    let moved = edited(&text, &[LabelEdit::MoveAll(Point::new(1, 1))]);
    assert!(moved.ends_with(second), "{moved}");
    assert_eq!(
        script_of(&moved),
        Script { labels: vec![Label::new("ours", Point::new(2, 3), 8.0)], ..Script::default() }
    );
}

#[test]
fn all_labels_move_together() {
    let text = "#C [[ LABEL 1 2 8 \"a\" STOP 9 ]]\nx = 1, y = 1\no! [[ LABEL -0.5 0 8 \"b\" ]]";
    let moved = edited(text, &[LabelEdit::MoveAll(Point::new(10, -20))]);
    assert!(moved.contains("LABEL 11 -18 8 \"a\" STOP 9") && moved.contains("LABEL 9.5 -20 8 \"b\""), "{moved}");
}

#[test]
fn an_edit_touches_only_its_own_words() {
    let text =
        "#C [[ LABEL 0 0 4 \"gone\" ]]\n#C [[ GRID LABELSIZE 9 LABEL 1 1 4 \"old\" LABELALPHA 1\nx = 1, y = 1\no!";
    let edits = [
        LabelEdit::Change(1, Label::new("new", Point::new(7, -2), 1.0)),
        LabelEdit::Remove(0),
        LabelEdit::Add(Label::new("more", Point::new(3, 4), 0.125)),
        LabelEdit::Remove(9),
    ];
    let comments = read(&edited(text, &edits)).0.about.comments;
    let added = "[[ LABELSIZE 18 LABEL 3 4 -8 \"more\" LABELSIZE 9 ]]";
    assert_eq!(comments, ["[[ GRID LABELSIZE 9 LABEL 7 -2 4 \"new\" LABELALPHA 1", "]]", added]);
}

#[test]
fn a_line_of_many_labels_is_wrapped_between_their_words() {
    let labels: String = (0..200).map(|x| format!("LABEL {x} 12345 4 \"a \\\"text\\\" with {x} spaces\" ")).collect();
    let text = format!("#C [[ {labels}]]\nx = 1, y = 1\no!");
    let saved = edited(&text, &[]);
    assert!(saved.lines().all(|line| line.len() <= 1003));
    assert_eq!((script_of(&saved).labels.len(), script_of(&saved)), (200, script_of(&text)));
}

proptest! {
    #[test]
    fn any_label_comes_back_after_any_other_words(
        before in prop::collection::vec(prop::sample::select(
            vec!["[[", "]]", "LABEL", "LABELTRACK", "LABELSIZE", "1/0", "-1e400", "9", "\"", "\"é\"", "\\", "\n#C"]), 0..12),
        text in prop::collection::vec(prop::sample::select(vec!["a", " ", "\"", "\\", "\n", "]]", "n", "é"]), 0..9),
        x in -(1i64 << 61)..1 << 61,
    ) {
        let label = Label::new(&text.concat(), Point::new(x, -5), 2.0);
        let file = edited(&format!("#C {}\nx = 1, y = 1\no!", before.join(" ")), &[LabelEdit::Add(label.clone())]);
        prop_assert_eq!(script_of(&file).labels.pop(), Some(label), "{}", file);
    }
}
