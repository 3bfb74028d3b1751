//! A synthesis is made of gliders that could have come from afar, and makes what it claims.

use super::parts::{Finder, Runner, at_origin, objects, rewound, with, without};
use crate::library::{Claim, entries, find};
use crate::life::{Cells, Orientation};

/// Far enough back that gliders with different headings have never been near one another.
const FLIGHT: u64 = 512;
/// Longer than any collision takes to settle.
const SETTLING: u64 = 1024;

#[test]
fn syntheses_make_their_product_from_gliders_that_come_from_afar() {
    let mut life = Runner::life();
    let finder = Finder::new("glider");
    for entry in entries() {
        let name = entry.name();
        let cells = &entry.pattern.cells;
        let count = match &entry.claim {
            Claim::Builds { gliders, generation, product } => {
                let built = life.after(cells, *generation);
                let product = find(product).unwrap();
                if let Claim::Grows { period, output, .. } = &product.claim {
                    // A gun has many forms, so it is known by what it does.
                    let later = life.after(&built, *period);
                    assert!(without(&built, &later).is_empty(), "{name}");
                    assert_eq!(objects(without(&later, &built)), output.iter().cloned().collect(), "{name}");
                } else {
                    let mut forms = Orientation::all().map(|turn| at_origin(&product.pattern.cells.oriented(turn)));
                    assert!(forms.any(|form| form == at_origin(&built)), "{name}");
                }
                *gliders
            }
            Claim::Collides { gliders, ash } => {
                assert_eq!(objects(life.after(cells, SETTLING)), ash.iter().cloned().collect(), "{name}");
                *gliders
            }
            _ => continue,
        };
        assert_eq!(finder.count_beside(cells, &Cells::default()), Some(count), "{name}");
        let gliders = finder.all(cells);
        let afar = gliders.iter().fold(Cells::default(), |all, one| with(&all, &rewound(&mut life, one, FLIGHT)));
        assert_eq!(life.after(&afar, FLIGHT), *cells, "{name}: the gliders meet on the way in");
    }
}
