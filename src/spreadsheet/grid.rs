//! Rows of text in one buffer, taking little more memory than their file.

/// Terminates each cell. Never occurs in UTF-8.
const CELL_END: u8 = 0xFF;

#[derive(Debug, Default, Clone)]
pub struct TextGrid {
    bytes: Vec<u8>,
    row_ends: Vec<usize>,
}

impl TextGrid {
    pub fn push(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        for cell in cells {
            self.bytes.extend_from_slice(cell.as_ref().as_bytes());
            self.bytes.push(CELL_END);
        }
        self.row_ends.push(self.bytes.len());
    }

    pub fn len(&self) -> usize {
        self.row_ends.len()
    }

    pub fn is_ascii(&self) -> bool {
        self.bytes.iter().all(|&byte| byte.is_ascii() || byte == CELL_END)
    }

    /// The total size of the cells, with one separator each.
    pub fn byte_len(&self) -> usize {
        self.bytes.len()
    }

    /// A row's cells, followed by infinitely many empty ones.
    pub fn row(&self, row: usize) -> impl Iterator<Item = &str> {
        let cells = self.bytes_of(row).split(|&byte| byte == CELL_END);
        cells.map(|cell| str::from_utf8(cell).unwrap_or_default()).chain(std::iter::repeat(""))
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        let mut cells = self.bytes_of(row).split(|&byte| byte == CELL_END);
        cells.nth(column).and_then(|cell| str::from_utf8(cell).ok()).unwrap_or_default()
    }

    fn bytes_of(&self, row: usize) -> &[u8] {
        &self.bytes
            [row.checked_sub(1).map_or(0, |before| self.row_ends[before])..self.row_ends[row]]
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(move |row| self.cell(row, column))
    }

    /// Keeps only the given rows and columns, in place.
    pub fn retain(&mut self, is_row_kept: impl Fn(usize) -> bool, kept_columns: &[bool]) {
        let mut read = 0;
        let mut written = 0;
        for (row, end) in std::mem::take(&mut self.row_ends).into_iter().enumerate() {
            let range = std::mem::replace(&mut read, end)..end;
            if !is_row_kept(row) {
                continue;
            }
            let mut column = 0;
            for index in range {
                let byte = self.bytes[index];
                self.bytes[written] = byte;
                written += usize::from(kept_columns.get(column) == Some(&true));
                column += usize::from(byte == CELL_END);
            }
            self.row_ends.push(written);
        }
        self.bytes.truncate(written);
        self.bytes.shrink_to_fit();
    }
}
