//! The fast path for `sets.csv`, in a walk over millions of sets. Neighbouring sets differ only in
//! their last die, and many share a difficulty, so a row is joined from pieces that are each
//! written once. Tests compare it, byte for byte, with `rows::write_set`.

use crate::dice::{Face, Game, SetSpace};
use crate::results::{Decimal, Dialect, Field, RowBuffer};

pub struct PiecedRows<'a> {
    game: &'a Game,
    space: &'a SetSpace,
    is_weighted: bool,
    max_dice: usize,
    /// All dice but the last; the next two fields are their formatted forms.
    prefix: Option<Vec<Face>>,
    opening: RowBuffer,
    die_cells: RowBuffer,
    /// Per face, as the last die: the end of the `dice` cell, and the last `die_` cells.
    endings: Vec<Option<[RowBuffer; 2]>>,
    /// Per number of unsolvable targets, the three cells that follow from it.
    scores: Vec<Option<RowBuffer>>,
    dialect: Dialect,
    /// A buffer for [`Self::write_perfect`].
    set: Vec<Face>,
}

impl<'a> PiecedRows<'a> {
    pub fn new(game: &'a Game, space: &'a SetSpace, max_dice: usize, dialect: Dialect) -> Self {
        Self {
            game,
            space,
            is_weighted: space.weight_bound() != Some(1),
            max_dice,
            prefix: None,
            opening: RowBuffer::new(dialect),
            die_cells: RowBuffer::new(dialect),
            endings: vec![None; game.supply.faces.len()],
            scores: Vec::new(),
            dialect,
            set: Vec::new(),
        }
    }

    #[inline]
    pub fn write(&mut self, set: &[Face], unsolvable: u32, rows: &mut RowBuffer) {
        let Some((&last, prefix)) = set.split_last() else { return };
        if !self.prefix.as_ref().is_some_and(|cached| cached.iter().eq(prefix)) {
            self.write_prefix(prefix);
        }
        let game = self.game;
        let dialect = self.dialect;
        let [closing, last_cells] = self.endings[usize::from(last)].get_or_insert_with(|| {
            let [mut closing, mut cells] = [RowBuffer::new(dialect), RowBuffer::new(dialect)];
            let die = game.supply.faces[usize::from(last)];
            closing.display(format_args!("{die}]"));
            cells
                .number(die)
                .raw(&RowBuffer::new(dialect).empty().bytes().repeat(self.max_dice - set.len()));
            [closing, cells]
        });
        if self.scores.len() <= unsolvable as usize {
            self.scores.resize(unsolvable as usize + 1, None);
        }
        let score = self.scores[unsolvable as usize].get_or_insert_with(|| {
            let mut cells = RowBuffer::new(dialect);
            let total = game.targets.total();
            cells.number(total - unsolvable).number(unsolvable);
            Decimal::percent(unsolvable.into(), total.into()).write(&mut cells);
            cells
        });
        rows.raw(self.opening.bytes()).raw(closing.bytes());
        if self.is_weighted {
            rows.number(self.space.weight(set))
        } else {
            rows.text("1")
        };
        rows.raw(score.bytes()).raw(self.die_cells.bytes()).raw(last_cells.bytes());
        rows.end();
    }

    /// Writes every set that starts with `prefix`, all of which make every target.
    pub fn write_perfect(&mut self, prefix: &[Face], rows: &mut RowBuffer) {
        let last_face = (self.game.supply.faces.len() - 1) as Face;
        let mut set = std::mem::take(&mut self.set);
        set.clear();
        set.extend(prefix);
        set.resize(self.space.count(), 0);
        self.write(&set, 0, rows);
        while let Some(index) = (prefix.len()..set.len()).rfind(|&index| set[index] < last_face) {
            set[index] += 1;
            set[index + 1..].fill(0);
            self.write(&set, 0, rows);
        }
        self.set = set;
    }

    fn write_prefix(&mut self, prefix: &[Face]) {
        let cached = self.prefix.get_or_insert_default();
        cached.clear();
        cached.extend(prefix);
        self.opening.clear();
        self.die_cells.clear();
        self.opening.number(prefix.len() + 1).raw(b"[");
        let mut digits = itoa::Buffer::new();
        for &face in prefix {
            let die = digits.format(self.game.supply.faces[usize::from(face)]).as_bytes();
            self.opening.raw(die).raw(b" ");
            self.die_cells.text(die);
        }
    }
}
