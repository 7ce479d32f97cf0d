//! Row reduction modulo any number, prime or not.
//!
//! The result is in Howell form: each row's first entry divides the modulus, and a combination of
//! rows that is zero up to some column uses only rows that start after it. So every combination
//! is reached exactly once by taking each row fewer times than its [`EchelonRow::order`].

pub struct EchelonRow {
    /// The first column that is not zero.
    pub pivot: usize,
    pub entries: Vec<u8>,
}

impl EchelonRow {
    pub fn lead(&self) -> u8 {
        self.entries[self.pivot]
    }

    pub fn order(&self, modulus: u8) -> u8 {
        modulus / self.lead()
    }
}

/// Subtracts `times` copies of `other` from `row`.
pub fn subtract(row: &mut [u8], times: u8, other: &[u8], modulus: u8) {
    let negated = (modulus - times % modulus) % modulus;
    if negated != 0 {
        row.iter_mut()
            .zip(other)
            .for_each(|(entry, other)| *entry = (*entry + negated * other) % modulus);
    }
}

pub fn echelon(mut rows: Vec<Vec<u8>>, modulus: u8) -> Vec<EchelonRow> {
    let width = rows.first().map_or(0, Vec::len);
    let mut reduced = Vec::new();
    for column in 0..width {
        // Euclid's algorithm down the column, starting from a row that leads with the modulus
        // itself. What is left of that row is the multiple that a zero divisor would hide.
        let mut pivot = vec![0; width];
        let mut lead = modulus;
        for row in &mut rows {
            let mut row_lead = row[column];
            while row_lead != 0 {
                subtract(&mut pivot, lead / row_lead, row, modulus);
                std::mem::swap(&mut pivot, row);
                (lead, row_lead) = (row_lead, lead % row_lead);
            }
        }
        if lead != modulus {
            reduced.push(EchelonRow { pivot: column, entries: pivot });
        }
    }
    reduced
}
