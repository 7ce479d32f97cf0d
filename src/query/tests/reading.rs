//! The quick CSV reader against the tolerant one.

use super::{decimal, write_csv};
use crate::query::Value;
use crate::results::Dialect;
use crate::testing::Random;

#[test]
fn the_quick_reader_reads_what_the_tolerant_one_does() {
    let mut random = Random::new(5);
    for _ in 0..60 {
        let row = |random: &mut Random| {
            let inside = random.text(&["\"", ",", ";", "\n", "é", "'", " ", "x"], 6);
            let text = format!("{}{inside}z", random.pick(&["=", "-", "a", "\"", "00"]));
            let x = (!random.one_in(4)).then(|| random.int(-999..=999) as f64 / 16.0);
            vec![Value::Integer(random.int(-9..=1 << 62)), Value::Text(text), decimal(x)]
        };
        // Some are longer than the quick reader's buffer.
        let rows: Vec<_> =
            (0..random.pick(&[1, 20, 20, 5_000])).map(|_| row(&mut random)).collect();
        let dialect = random.pick(&[Dialect::Comma, Dialect::Semicolon]);
        let (intact, _, _folder) = write_csv(&["n", "text", "x"], &rows, dialect);
        let (edited, path, _folder) = write_csv(&["n", "text", "x"], &rows, dialect);
        std::fs::write(&path, [std::fs::read(&path).unwrap(), b"\n".to_vec()].concat()).unwrap();
        assert!(intact.is_intact() && !edited.is_intact());
        assert!(intact.all_rows().unwrap() == rows && edited.all_rows().unwrap() == rows);
    }
}
