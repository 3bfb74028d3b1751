//! Checks a board that is too large for any other engine, by samples.

use anyhow::{Result, ensure};

use crate::engine::{Engine, HashLife};
use crate::life::{Blend, Board, Cells, Point, Progress, Rect, Seed, Soup, Start};

const SAMPLE_SIDE: u64 = 160;
/// The generations after which the cells that can no longer reach a sample are dropped.
const TRIM_INTERVAL: u64 = 256;

fn soup_of(start: &Start) -> Result<Soup> {
    let Seed::Soup(soup) = start.seed else { anyhow::bail!("only a soup can be checked by samples") };
    Ok(soup)
}

/// Checks a few squares of a soup. On a torus that the soup fills, two of them lie against the seams.
pub(super) fn check_samples(engine: &mut dyn Engine, start: &Start) -> Result<()> {
    let area = soup_of(start)?.area;
    let far = Point::new(area.right, area.bottom).offset(1 - SAMPLE_SIDE as i64, 1 - SAMPLE_SIDE as i64);
    let corners = [area.corner(), far, Point::new(-70, area.top / 3), Point::new(area.right / 4, -90)];
    corners.into_iter().try_for_each(|corner| check_square(engine, start, corner))
}

/// Checks the first of those squares alone, since the cost grows with the cube of the generation.
pub(super) fn check_corner(engine: &mut dyn Engine, start: &Start) -> Result<()> {
    check_square(engine, start, soup_of(start)?.area.corner())
}

/// Works out a square on the CPU, from all the cells that can have reached it.
fn check_square(engine: &mut dyn Engine, start: &Start, corner: Point) -> Result<()> {
    let soup = soup_of(start)?;
    let generations = engine.generation();
    let sample = Rect::at(corner, SAMPLE_SIDE, SAMPLE_SIDE);
    let mut cone = Cells::default();
    for piece in start.rule.board().fold(sample.grown(generations as i64)) {
        let image = piece.image();
        let source = piece.source;
        let cells = soup.within(source).map(|part| part.cells()).unwrap_or_default();
        cone =
            cone.blend(&cells.moved(image.left - source.left, image.top - source.top).unwrap_or_default(), Blend::Or);
    }
    let mut oracle = HashLife::new(1 << 30, None);
    for generation in (0..generations).step_by(TRIM_INTERVAL as usize) {
        oracle.load(&Start::new(cone, &start.rule.on(Board::default())?, generation), &Progress::default())?;
        oracle.advance(TRIM_INTERVAL.min(generations - generation))?;
        cone = oracle.cells(sample.grown((generations - oracle.generation()) as i64))?;
    }
    ensure!(engine.cells(sample)? == cone, "the cells near ({}, {}) are wrong", corner.x, corner.y);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_wrong_cell_at_a_seam_is_caught() {
        let start = super::super::subject::soup(512, &"B3/S23:T512,512".parse().unwrap());
        let mut engine = crate::engine::GpuEngine::new(&Default::default()).unwrap();
        engine.load(&start, &Progress::default()).unwrap();
        engine.advance(20).unwrap();
        check_samples(&mut engine, &start).unwrap();
        engine.edit(&Cells::filled(Rect::new(255, 255, 255, 255)), Blend::Xor).unwrap();
        assert!(check_samples(&mut engine, &start).unwrap_err().to_string().contains("wrong"));
    }
}
