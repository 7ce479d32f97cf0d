//! Rolling dice exactly as `java.util.Random` does, so that results match a Java assignment.

use super::{Draw, Error, Rules, Supply};

/// The 48-bit linear congruential generator that Java specifies.
struct JavaRandom(u64);

impl JavaRandom {
    const MULTIPLIER: u64 = 0x5_DEEC_E66D;

    fn new(seed: i64) -> Self {
        Self(seed as u64 ^ Self::MULTIPLIER)
    }

    fn next_31_bits(&mut self) -> i64 {
        self.0 = self.0.wrapping_mul(Self::MULTIPLIER).wrapping_add(11) % (1 << 48);
        (self.0 >> 17) as i64
    }

    fn below(&mut self, bound: i64) -> i64 {
        if bound.count_ones() == 1 {
            return (self.next_31_bits() * bound) >> 31;
        }
        let fair_end = (1 << 31) / bound * bound;
        loop {
            let bits = self.next_31_bits();
            if bits < fair_end {
                return bits % bound;
            }
        }
    }
}

/// Rolls `count` dice, each `new java.util.Random(seed).nextInt(sides) + 1` in turn.
///
/// # Errors
/// Unless `count` is from 0 to 100 and `sides` is from 1 to 2,147,483,647.
pub fn roll(count: i64, sides: i64, seed: i64) -> Result<Vec<i64>, Error> {
    let count = checked_count(count)?;
    if !(1..=i32::MAX.into()).contains(&sides) {
        return Err(Error::BadInput(format!(
            "a die cannot have {sides} sides; give 1 to {}",
            i32::MAX
        )));
    }
    let mut random = JavaRandom::new(seed);
    Ok((0..count).map(|_| random.below(sides) + 1).collect())
}

/// Like [`roll`], but each number picks from the supply, ascending; a pool loses what is picked.
pub fn draw(count: i64, supply: &Supply, seed: i64) -> Result<Vec<i64>, Error> {
    let count = checked_count(count)?;
    let mut numbers = supply.numbers().collect::<Vec<_>>();
    if supply.draw == Draw::Pool && count > numbers.len() {
        return Err(Error::BadInput(format!(
            "the pool holds only {} numbers; draw fewer, or add to it",
            numbers.len()
        )));
    }
    let mut random = JavaRandom::new(seed);
    let pick = |_| {
        let index = random.below(numbers.len() as i64) as usize;
        if supply.draw == Draw::Pool { numbers.remove(index) } else { numbers[index] }
    };
    Ok((0..count).map(pick).collect())
}

fn checked_count(count: i64) -> Result<usize, Error> {
    let count = usize::try_from(count).map_err(|_| {
        Error::BadInput(format!("cannot roll {count} dice; give a count of 0 or more"))
    })?;
    Rules::CLASSROOM.check_count(count).map(|()| count)
}
