//! The pattern files that the release saved open whole.
//! Its settings and recovery files are tested beside their readers, in `src`.

use std::path::Path;

use lifescope::formats::{Loaded, ReadOptions, open};
use lifescope::life::{About, Pattern};

use crate::support::{GLIDER, shape};

#[test]
fn a_pattern_saved_in_each_format_opens_with_all_that_the_format_holds() {
    let about = About {
        name: Some("Ship".into()),
        author: Some("Richard K. Guy".into()),
        comments: vec!["The smallest spaceship.".into(), "It moves at c/4.".into()],
    };
    let whole = Pattern { cells: shape(GLIDER, 2, 2), rule: "B36/S23".parse().unwrap(), generation: 18, about };
    let picture = Pattern { cells: shape(GLIDER, 0, 0), about: whole.about.clone(), ..Pattern::default() };
    let list = Pattern { cells: whole.cells.clone(), ..Pattern::default() };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/6bf060f");
    for (extension, expected) in [("rle", &whole), ("mc", &whole), ("cells", &picture), ("lif", &list)] {
        for name in [format!("ship.{extension}"), format!("ship.{extension}.gz")] {
            let Loaded { pattern, notes, .. } = open(&folder.join(&name), &ReadOptions::default()).unwrap();
            assert_eq!((&pattern, notes), (expected, Vec::new()), "{name}");
        }
    }
}
