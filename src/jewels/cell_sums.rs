//! Functions of a state that are sums over its cells, evaluated without unpacking it.
//!
//! A state's children, its estimate and the number of a change are all such sums. The cells are
//! split into a few blocks, each with a lookup table of its partial sums, indexed by the block's
//! own state. So one division and one lookup per block give many sums at once, on any board.

use std::ops::Add;

/// Keeps a block's table in the cache.
const MAX_BLOCK_STATES: usize = 1 << 10;

/// No board of at most 2^64 pendants needs more.
const MAX_BLOCKS: usize = 8;

struct Block {
    block_states: u64,
    /// 2^64 / `block_states`, rounded up. The first cells' block is never divided by, and may be empty.
    reciprocal: u64,
}

/// Several sums, in chunks of `N` that the compiler adds as vectors.
pub struct CellSums<T, const N: usize> {
    /// From the last cells to the first. There are at least two.
    blocks: Vec<Block>,
    chunks: usize,
    /// A row of `chunks` for each state of each block.
    table: Vec<[T; N]>,
}

impl<T: Copy + Default + Add<Output = T>, const N: usize> CellSums<T, N> {
    /// `term(sum, cell, jewel)` is what that jewel in that cell adds to the sum with that index.
    pub fn new(
        cells: usize,
        jewels: u8,
        sums: usize,
        term: impl Fn(usize, usize, u8) -> T,
    ) -> Self {
        let blocks = cells.div_ceil(MAX_BLOCK_STATES.ilog(jewels.into()) as usize).max(2);
        let chunks = sums.div_ceil(N);
        let mut this = Self { blocks: Vec::new(), chunks, table: Vec::new() };
        for block in (0..blocks).rev() {
            let mut rows = vec![[T::default(); N]; chunks];
            for cell in block * cells / blocks..(block + 1) * cells / blocks {
                let mut terms = vec![[T::default(); N]; usize::from(jewels) * chunks];
                for (jewel, row) in (0..).zip(terms.chunks_mut(chunks)) {
                    for (sum, entry) in row.as_flattened_mut()[..sums].iter_mut().enumerate() {
                        *entry = term(sum, cell, jewel);
                    }
                }
                let mut longer = Vec::with_capacity(rows.len() * usize::from(jewels));
                for row in rows.chunks(chunks) {
                    longer.extend(row.iter().cycle().zip(&terms).map(|(a, b)| add(a, b)));
                }
                rows = longer;
            }
            let block_states = (rows.len() / chunks) as u64;
            this.blocks.push(Block {
                block_states,
                reciprocal: (u64::MAX / block_states).wrapping_add(1),
            });
            this.table.append(&mut rows);
        }
        this
    }

    /// Calls `visit` with the index of each chunk, and its sums for `state`.
    #[inline(always)]
    pub fn for_each_chunk(&self, state: u64, visit: impl FnMut(usize, [T; N])) {
        // Constants let the compiler keep the rows in registers, and unroll the pendant's loop.
        match (self.blocks.len(), self.chunks) {
            (2, 3) => self.visit_chunks::<2>(state, 2, 3, visit),
            (2, chunks) => self.visit_chunks::<2>(state, 2, chunks, visit),
            (3, chunks) => self.visit_chunks::<3>(state, 3, chunks, visit),
            (blocks, chunks) => self.visit_chunks::<MAX_BLOCKS>(state, blocks, chunks, visit),
        }
    }

    /// Writes all the sums to the start of `sums`, which needs room for whole chunks.
    #[inline(always)]
    pub fn fill(&self, state: u64, sums: &mut [T]) {
        let (chunks, _) = sums.as_chunks_mut();
        self.for_each_chunk(state, |index, chunk| chunks[index] = chunk);
    }

    /// The one sum with this index.
    #[inline]
    pub fn get(&self, state: u64, sum: usize) -> T {
        let blocks = self.blocks.len();
        let rows = &self.rows::<MAX_BLOCKS>(state, blocks, self.chunks)[..blocks];
        rows.iter().fold(T::default(), |total, row| total + row.as_flattened()[sum])
    }

    #[inline(always)]
    fn visit_chunks<const MAX: usize>(
        &self,
        state: u64,
        blocks: usize,
        chunks: usize,
        mut visit: impl FnMut(usize, [T; N]),
    ) {
        let rows = self.rows::<MAX>(state, blocks, chunks);
        for (index, first) in rows[0].iter().enumerate() {
            visit(index, rows[1..blocks].iter().fold(*first, |sum, row| add(&sum, &row[index])));
        }
    }

    /// Each block's row for `state`.
    #[inline(always)]
    fn rows<const MAX: usize>(&self, state: u64, blocks: usize, chunks: usize) -> [&[[T; N]]; MAX] {
        let row = |index: u64| &self.table[index as usize * chunks..][..chunks];
        let mut rows = [&[][..]; MAX];
        let mut rest = state;
        let mut first_row = 0;
        for (slot, &Block { block_states, reciprocal }) in
            rows.iter_mut().zip(&self.blocks[..blocks - 1])
        {
            let quotient = match u32::try_from(rest) {
                // Exact for 32-bit numbers, and several times quicker than dividing.
                Ok(_) => ((u128::from(rest) * u128::from(reciprocal)) >> 64) as u64,
                Err(_) => rest / block_states,
            };
            *slot = row(first_row + rest - quotient * block_states);
            rest = quotient;
            first_row += block_states;
        }
        rows[blocks - 1] = row(first_row + rest);
        rows
    }
}

#[inline(always)]
fn add<T: Copy + Add<Output = T>, const N: usize>(a: &[T; N], b: &[T; N]) -> [T; N] {
    std::array::from_fn(|lane| a[lane] + b[lane])
}
