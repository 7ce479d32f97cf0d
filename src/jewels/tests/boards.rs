//! Spells and symmetries.

use super::*;

#[test]
fn wrapping_advances_a_cell_once() {
    let mut torus = puzzle("2x3", "DRE", "any");
    torus.board.wrap = true;
    assert_eq!(torus.letters(&torus.apply(&[0; 6], &[0])), "RRRRDD");
}

#[test]
fn lookalikes_form_the_classes_that_burnside_counts() {
    let puzzle = Puzzle::default();
    let firsts = (0..19_683)
        .map(|rank| puzzle.nth(rank))
        .filter(|pendant| symmetric_variants(&puzzle, pendant).all(|other| other >= *pendant));
    // Only the eight symmetries without recolouring fix any pendant, since all fix the centre.
    assert_eq!(firsts.count(), (19_683 + 2 * 27 + 243 + 4 * 729) / 24);
}
