use super::*;
use crate::error::Result;
use crate::testing::Random;

/// The header and each row, as `line:cell|cell`.
fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<String>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let mut sheet = SheetReader::open(
        file.path(),
        &ReadHints { known: &["dice"], max_row_bytes: 1 << 20, ..ReadHints::NONE },
    )?;
    let show = |row: &Row| format!("{}:{}", row.line, row.cells.join("|"));
    let mut rows = vec![show(&sheet.header)];
    while let Some(row) = sheet.next_row()? {
        rows.push(show(&row));
    }
    Ok(rows)
}

#[test]
fn every_dialect_and_encoding_reads_alike() {
    for delimiter in [",", ";", "\t"] {
        for end in ["\n", "\r\n", "\r"] {
            let text = "Class 7||~~who | Dice~ \"Zoë, €\" |1 2 3~||~\"two~lines\"|4 5"
                .replace('|', delimiter)
                .replace('~', end);
            let wide = |bom: &str, order: fn(u16) -> [u8; 2]| {
                (bom.to_owned() + &text).encode_utf16().flat_map(order).collect::<Vec<u8>>()
            };
            let encoded = [
                text.clone().into_bytes(),
                format!("\u{FEFF}{text}").into_bytes(),
                encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
                wide("\u{FEFF}", u16::to_le_bytes),
                wide("\u{FEFF}", u16::to_be_bytes),
            ];
            for bytes in encoded {
                assert_eq!(
                    read(bytes).unwrap(),
                    ["3:who|Dice", "4:Zoë, €|1 2 3", "6:two\nlines|4 5"]
                );
            }
        }
    }
}

#[test]
fn headers_are_found_without_known_names() {
    assert_eq!(
        read("Term 2\nwho;score\nAnn;1,5\nBo;2,5\n").unwrap(),
        ["2:who|score", "3:Ann|1,5", "4:Bo|2,5"]
    );
    assert_eq!(
        read("Term 2\n\nName\nLee, Ann\nLi, Bo\n").unwrap(),
        ["3:Name", "4:Lee, Ann", "5:Li, Bo"]
    );
    assert_eq!(read("who,role\nAnn,student\n").unwrap(), ["1:who|role", "2:Ann|student"]);
    assert_eq!(read("sep=;\nwho;role\nAnn;a\n").unwrap(), ["2:who|role", "3:Ann|a"]);
    assert_eq!(read("dice\n1,2,3\n").unwrap(), ["1:dice", "2:1,2,3"]);
}

#[test]
fn a_stray_quote_swallows_no_rows() {
    for text in ["who,dice\nAnn,1\n\"Bo,2\nCy,3\n", "who,dice\nAnn,1\n\"Bo,2\n\"Cy,3\n"] {
        assert!(read(text).unwrap_err().to_string().contains(":3: a quotation mark"));
    }
}

#[test]
fn a_row_too_large_for_a_spreadsheet_is_refused() {
    let with_row = |row: String| read(format!("who,dice\nAnn,1\n{row}\n"));
    assert!(with_row(",".repeat(16_383)).is_ok() && with_row("x".repeat(1 << 20)).is_ok());
    for row in [",".repeat(16_384), "x".repeat((1 << 20) + 1)] {
        assert!(with_row(row).unwrap_err().to_string().contains(":3: the row passes the limit"));
    }
}

#[test]
fn files_that_are_not_tables_are_named() {
    for (bytes, cause) in
        [(&b""[..], "empty"), (b"PK\x03\x04", "workbook"), (b"\0\0\0\0", "not a text")]
    {
        assert!(read(bytes).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn reinterpreted_cells_are_recognised() {
    for date in ["1/2/2003", "2003-01-02", "01.02.03", "3-Feb", "Feb 3, 2001", "01:02:03 AM"] {
        assert_eq!(detect_coercion(date), Some(Coercion::Date), "{date}");
    }
    assert_eq!(["123", "1.2", "1,2E+05"].map(detect_coercion), [Some(Coercion::Number); 3]);
    assert_eq!(
        ["1 2 x", "DRE", "1 2.5 3", "inf", "-3 2", "2,-3,1"].map(detect_coercion),
        [None; 6]
    );
}

#[test]
fn numbers_are_read_in_any_locale() {
    let plain = |cell, is_count| {
        number::parse(cell, is_count)
            .map(|digits| format!("{}.{}", digits.integer, digits.fraction))
    };
    for cell in
        ["1234.5", "1234,5000", "1,234.5", "1.234,5", "1 234,5", "1'234.5", "1.2345E+03", "1234.5%"]
    {
        assert_eq!(plain(cell, false).unwrap(), "1234.5", "{cell}");
    }
    assert_eq!(
        [plain("93.125", false), plain("93.125", true), plain("-5E-02", false)].map(Option::unwrap),
        ["93.125", "93125.", "-0.05"]
    );
    assert_eq!(
        ["1,5", "1.250,5", "-2", "1 2", "5%"].map(number::value),
        [Some(1.5), Some(1250.5), Some(-2.0), None, None]
    );
    assert!(number::parse("5.93293E+12", true).unwrap().is_rounded);
    assert_eq!(
        ["", "1.2.03", "abc", "1e999"].map(|cell| plain(cell, false)),
        [None, None, None, None]
    );
}

#[test]
fn fuzzed_files_are_read_or_refused() {
    let pieces = [
        "dice", "name", ",", ";", "\t", "\"", "\n", "\r", " ", "1", "é", "\u{FEFF}", "sep=", ".",
        "E", "-", "\0",
    ];
    let mut random = Random::new(1);
    let (mut accepted, mut numbers) = (0, 0);
    for _ in 0..5_000 {
        let text = random.text(&pieces, 14);
        if let Ok(rows) = read(&text) {
            let lines: Vec<usize> =
                rows.iter().map(|row| row.split(':').next().unwrap().parse().unwrap()).collect();
            // A missing header has the line of the first row.
            let ascends = lines.is_sorted() && lines[1..].is_sorted_by(|a, b| a < b);
            assert!(ascends && lines[0] >= 1, "{text:?}");
            accepted += 1;
        }
        let text = random.text(&["1", "0", "234", ".", ",", " ", "E", "-", "%"], 6);
        if let Some(digits) = number::parse(&text, random.one_in(2)) {
            assert!(digits.integer.parse::<f64>().is_ok(), "{text:?}");
            numbers += 1;
        }
    }
    assert!(accepted > 1_000 && numbers > 200, "{accepted} files and {numbers} numbers");
}

/// One workbook, saved by LibreOffice. Its first sheet has other styles in the same cells.
#[test]
fn every_kind_of_workbook_gives_the_same_zeros_percentages_and_merged_cells() {
    for ending in ["xlsx", "xls", "ods"] {
        let path = format!("{}/tests/data/workbooks/styled.{ending}", env!("CARGO_MANIFEST_DIR"));
        assert_eq!(
            read(std::fs::read(&path).unwrap()).unwrap(),
            [
                "1:id|name|dice|quiz|homework",
                "2:00417|Ada|[1 2 3]|0.9|0.9",
                "3:00417|Ada|[1 2 4]|0.25|0.25",
                "4:00009|Bo|[2 2 2]|1|0.123456789",
                "7:123456|Cy|[3 3 3]|0.5|3",
                "8:00077|00077|00077|00077|77",
                "9:00077|00077|00077|00077|77",
                "10:00010|Di|[4 4 4]|0.45|7",
            ],
            "{ending}"
        );
        let hints = ReadHints { sheets: &["Q&A"], ..ReadHints::NONE };
        let formulas = SheetReader::open(path.as_ref(), &hints).unwrap().take_formulas();
        let mut typed: Vec<_> = formulas.iter().map(|(&cell, text)| (cell, &**text)).collect();
        typed.sort();
        assert_eq!(
            typed,
            [
                ((2, 3), "90%"),
                ((3, 3), "25%"),
                ((3, 4), "25%"),
                ((4, 3), "100%"),
                ((4, 4), "12.3456789%"),
                ((10, 3), "45%"),
            ],
            "{ending}"
        );
    }
}
