//! Reading what people write.

use super::*;

#[test]
fn cells_are_named_as_in_a_spreadsheet() {
    let board = Board::parse("2x800").unwrap();
    assert_eq!(
        [0, 25, 26, 701, 702, 800].map(|cell| board.cell_name(cell)),
        ["A1", "Z1", "AA1", "ZZ1", "AAA1", "A2"]
    );
    assert_eq!(board.parse_cells("a1, Z1 -> aa1b2", FirstCell::A1).unwrap(), [0, 25, 26, 801]);
    for bad in ["A0", "A3", "1A", "A", "ZZZZZZZZZZZZZZZZZZZZ1", "é1"] {
        assert!(board.parse_cells(bad, FirstCell::A1).is_err(), "{bad}");
    }
}

#[test]
fn pendants_are_read_generously_but_never_misread() {
    let puzzle = Puzzle::default();
    for text in [
        "drerededr",
        "DRE/RED/EDR",
        "DRE RED EDR",
        "\"DREREDEDR\"",
        "“DRE／RED／EDR”",
        "ＤＲＥＲＥＤＥＤＲ",
        "['DRE', 'RED', 'EDR']",
        "D R E / R E D / E D R",
        "[D,R,E,R,E,D,E,D,R]",
        "DRE\r\nRED\r\nEDR\n",
    ] {
        assert_eq!(puzzle.letters(&puzzle.parse(text).unwrap()), "DREREDEDR");
    }
    for (typed, plain) in [("Ｄ", "D"), ("ａｎｙ", "any"), ("E\u{200B}", "E")] {
        let goal = |text| puzzle.parse_goal(text, SettingSource::Key).unwrap();
        assert_eq!(goal(typed), goal(plain));
    }
    for (text, cause) in [
        ("", "has 0 jewels"),
        ("DREREDED", "has 8 jewels"),
        ("DREREDEDX", "is not a jewel"),
        ("DRER/ED/EDR", "do not fit"),
        ("DRER EDEDR", "do not fit"),
    ] {
        let message = puzzle.parse(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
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
                .parse_cells(&text, FirstCell::A1)
                .map_or(true, |cells| cells.iter().all(|&cell| cell == 4))
        );
        assert!(Board::parse(&text).map_or(true, |board| board.cells() <= 10_000));
        assert!(puzzle.parse_goal(&text, SettingSource::Key).is_err() || text.contains(['E', 'e']));
    }
    assert!(read > 100);
}

#[test]
fn every_notation_reads_what_it_writes() {
    let mut random = Random::new(5);
    for _ in 0..500 {
        let board = Board { rows: random.size(1..=12), columns: random.size(1..=30), wrap: false };
        let cells: Vec<_> =
            (0..random.size(0..=6)).map(|_| random.size(0..=board.cells() - 1) as Cell).collect();
        for &first_cell in FirstCell::ALL {
            assert_eq!(FirstCell::parse(&first_cell.cell_name(&board, 0)), Ok(first_cell));
            let names: Vec<_> =
                cells.iter().map(|&cell| first_cell.cell_name(&board, cell)).collect();
            let numbered = |label: &str| -> String {
                let line = |(number, name): (u32, _)| {
                    format!("{} {name}\n", label.replace('#', &number.to_string()))
                };
                (1..).zip(&names).map(line).collect()
            };
            for text in [
                first_cell.cell_names(&board, &cells),
                format!("Moves: [{}].", names.join(", ")),
                names.join(" -> "),
                names.join(" and then "),
                names.join("\r\n"),
                numbered("#."),
                numbered("#)"),
                numbered("Step #:"),
            ] {
                assert_eq!(board.parse_cells(&text, first_cell).as_ref(), Ok(&cells), "{text}");
            }
        }
    }
    assert_eq!(FirstCell::parse("0, 0"), Ok(FirstCell::PairFromZero));
    assert!(FirstCell::parse("(0,1)").is_err());
}

#[test]
fn repeats_and_lengths_are_read_only_where_they_are_clear() {
    use FirstCell::*;
    let board = Puzzle::default().board;
    for (first_cell, text) in [
        (A1, "B2x2 C2"),
        (A1, "B2 (×2), C2"),
        (A1, "B2 * 2 C2"),
        (A1, "2x B2, C2"),
        (A1, "B2 twice, then C2"),
        (A1, "3 moves: B2 B2 C2"),
        (A1, "My solution (3 spells): B2 B2 C2"),
        (Zero, "4 x2 5"),
        (Zero, "2x 4, 5"),
        (Zero, "4-4-5 (3 moves)"),
        (Zero, "r2c2 x2 R2C3"),
        (PairFromZero, "[[1, 1], [1, 1], [1, 2]]"),
        (PairFromOne, "2,2 x2; 2,3"),
    ] {
        assert_eq!(board.parse_cells(text, first_cell), Ok(vec![4, 4, 5]), "{text}");
    }
    for (first_cell, text) in [
        (A1, "A1 2x B2"),
        (A1, "B2 x0"),
        (A1, "B2 x99999999999999999999"),
        (A1, "4 moves"),
        (A1, "not B2"),
        (A1, "D4: B2"),
        (Zero, "2x4"),
        (Zero, "2 x 4"),
        (Zero, "(1,1) (1,2)"),
        (Zero, "1,1 1,2"),
        (Zero, "1.5"),
        (One, "-1"),
        (One, "0"),
        (PairFromZero, "(1) (1)"),
        (PairFromZero, "1 1 2"),
    ] {
        assert!(board.parse_cells(text, first_cell).is_err(), "{text}");
    }
}

#[test]
fn a_cell_of_a_wide_board_is_no_repeat_and_no_row() {
    let board = Board::parse("2x24").unwrap();
    let read =
        |text| FirstCell::A1.cell_names(&board, &board.parse_cells(text, FirstCell::A1).unwrap());
    assert_eq!([read("B2 x2"), read("R2C2"), read("R2C20")], ["B2 X2", "R2 C2", "T2"]);
}

#[test]
fn only_an_unmistakable_list_looks_like_spells() {
    let board = Puzzle::default().board;
    for text in ["B2", "A1 A1", "4 4 5 7", "[4, 4]", "(1,1)", "Moves: R2C2"] {
        assert!(board.looks_like_spells(text), "{text}");
    }
    for text in
        ["", "-", "[]", "4", "182", "1 / 2", "0.00", "2/3/4", "1:02:03", "Ada", "D4", "DREREDEDR"]
    {
        assert!(!board.looks_like_spells(text), "{text}");
    }
}
