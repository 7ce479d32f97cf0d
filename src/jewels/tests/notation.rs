//! Reading what people write.

use super::*;

#[test]
fn cells_are_named_as_in_a_spreadsheet() {
    let board = Board::parse("2x800").unwrap();
    assert_eq!(
        [0, 25, 26, 701, 702, 800].map(|cell| board.name(cell)),
        ["A1", "Z1", "AA1", "ZZ1", "AAA1", "A2"]
    );
    assert_eq!(board.parse_cells("a1, Z1 -> aa1b2").unwrap(), [0, 25, 26, 801]);
    for bad in ["A0", "A3", "1A", "A", "ZZZZZZZZZZZZZZZZZZZZ1", "é1"] {
        assert!(board.parse_cells(bad).is_err(), "{bad}");
    }
}

#[test]
fn pendants_are_read_generously_but_never_misread() {
    let puzzle = Puzzle::default();
    for text in [
        "drerededr",
        "DRE/RED/EDR",
        "DRE RED EDR",
        "D R E / R E D / E D R",
        "[D,R,E,R,E,D,E,D,R]",
        "DRE\r\nRED\r\nEDR\n",
    ] {
        assert_eq!(puzzle.letters(&puzzle.parse(text).unwrap()), "DREREDEDR");
    }
    for text in ["", "DREREDED", "DREREDEDX", "DRER/ED/EDR", "DRER EDEDR"] {
        assert!(puzzle.parse(text).is_err(), "{text}");
    }
    let mut random = Random::new(4);
    let mut read = 0;
    for _ in 0..50_000 {
        let text = random.text(&["DRE", "red", "E", "/", " ", ",", "é", "B2", "\n", "3", "x"], 6);
        if let Ok(pendant) = puzzle.parse(&text) {
            assert_eq!(
                puzzle.letters(&pendant),
                text.to_uppercase().replace(|c: char| !c.is_alphanumeric(), "")
            );
            read += 1;
        }
        assert!(
            puzzle
                .board
                .parse_cells(&text)
                .map_or(true, |cells| cells.iter().all(|&cell| cell == 4))
        );
        assert!(Board::parse(&text).map_or(true, |board| board.cells() <= 10_000));
        assert!(puzzle.parse_goal(&text, SetBy::Key).is_err() || text.contains(['E', 'e']));
    }
    assert!(read > 100);
}
