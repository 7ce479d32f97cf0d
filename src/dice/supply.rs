//! Where dice come from: faces that are rolled, or a pool that is drawn from.

pub const MAX_FACES: usize = 1_000;

/// An index into [`Supply::faces`].
pub type Face = u16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Draw {
    /// Each die is rolled afresh.
    Faces,
    /// Dice are drawn without replacement.
    Pool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Supply {
    pub draw: Draw,
    /// The distinct numbers, ascending.
    pub faces: Vec<i64>,
    /// How often each occurs.
    pub copies: Vec<u32>,
}

/// The distinct numbers, ascending, and how often each occurs.
pub(super) fn count_copies(numbers: impl IntoIterator<Item = i64>) -> (Vec<i64>, Vec<u32>) {
    let mut numbers: Vec<i64> = numbers.into_iter().collect();
    numbers.sort_unstable();
    numbers.chunk_by(|a, b| a == b).map(|copies| (copies[0], copies.len() as u32)).unzip()
}

impl Supply {
    pub fn new(draw: Draw, numbers: impl IntoIterator<Item = i64>) -> Self {
        let (faces, copies) = count_copies(numbers);
        Self { draw, faces, copies }
    }

    /// Every number, repeats included.
    pub fn numbers(&self) -> impl Iterator<Item = i64> {
        let counted = self.faces.iter().zip(&self.copies);
        counted.flat_map(|(&face, &copies)| std::iter::repeat_n(face, copies as usize))
    }

    pub fn total(&self) -> u64 {
        self.copies.iter().map(|&copies| u64::from(copies)).sum()
    }

    pub fn face_of(&self, die: i64) -> Option<Face> {
        self.faces.binary_search(&die).ok().map(|index| index as Face)
    }

    pub fn dice(&self, set: &[Face]) -> Vec<i64> {
        set.iter().map(|&face| self.faces[usize::from(face)]).collect()
    }

    /// A die of `dice` that this supply lacks, or holds too few of.
    pub fn first_unavailable(&self, dice: &[i64]) -> Option<i64> {
        dice.iter().copied().find(|&die| match (self.face_of(die), self.draw) {
            (None, _) => true,
            (Some(_), Draw::Faces) => false,
            (Some(face), Draw::Pool) => {
                dice.iter().filter(|&&other| other == die).count()
                    > self.copies[usize::from(face)] as usize
            }
        })
    }

    pub fn add(&mut self, die: i64) {
        match self.faces.binary_search(&die) {
            Ok(index) => self.copies[index] += 1,
            Err(index) => {
                self.faces.insert(index, die);
                self.copies.insert(index, 1);
            }
        }
    }
}
