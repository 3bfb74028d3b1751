use proptest::prelude::*;

use super::*;
use crate::formats::{Format, Origin, read_with_origin, write_with_trailer};
use crate::life::{Pattern, Point, Progress};

fn read(text: &str) -> (Pattern, Origin) {
    let (loaded, origin) = read_with_origin(text.as_bytes(), &Default::default()).unwrap();
    (loaded.pattern, origin)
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
        steps_a_second: Some(12),
        starts_running: true,
        stops_at: Some(40),
        loops_at: Some(90),
    };
    assert_eq!(script, expected);
    assert_eq!([0, 40, 90].map(|generation| script.next_halt(generation)), [Some(40), Some(90), None]);
}

#[test]
fn a_label_counts_from_the_corner_of_the_rle_and_not_from_its_first_cell() {
    let script = script_of(
        "#CXRLE Pos=100,200 Gen=10\n#C [[ LABEL 1 2 8 \"a \\\"b\\\"\\nc ]]\" LABELSIZE 30 LABELTRACK -1/12 0.5 ]]\n\
         #C [[ LABEL -1.5 0 -2 FIXED \"d\" LABEL 1 \"bad\" LABEL 1 2 3 ]] \"e\"\nx = 9, y = 9\n5$5bo!",
    );
    let [first, second] = &script.labels[..] else { panic!("{script:?}") };
    assert_eq!(*first, Label { generation: 10, ..Label::new("a \"b\"\nc ]]", Point::new(101, 202), 8.0) });
    assert_eq!((second.size, second.zoom), (30.0, 0.5));
    assert_eq!(second.place_at(34), (Point::new(96, 212), [0.5, 0.0]));
}

#[test]
fn labels_stay_on_their_cells_when_the_file_begins_elsewhere() {
    let text =
        "#C [[ LABEL 5 5 8 \"here\" COLOR X ]]\nx = 9, y = 9\n5$5bo!\n[[ LABELTRACK 1/4 0 LABEL 0 1 8 \"ship\" ]]";
    let (pattern, origin) = read(text);
    let later = Pattern { cells: pattern.cells.moved(-20, 3).unwrap(), generation: 8, ..pattern };
    for format in [Format::Rle, Format::Macrocell] {
        let saved = written(later.clone(), &origin, format);
        assert!(saved.contains("[[ LABEL 20 -3 8 \"here\" COLOR X ]]"), "{saved}");
        let shift = read(&saved).0.cells.bounds().unwrap().corner().offset(15, -8);
        let places: Vec<_> = script_of(&saved).labels.iter().map(|label| label.place_at(12).0).collect();
        assert_eq!(places, [shift.offset(5, 5), shift.offset(3, 1)]);
    }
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
