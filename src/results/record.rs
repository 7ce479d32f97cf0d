//! A table's row as a struct. Each field is a column: its name, its type, its meaning and its
//! value, declared once for the header, the writer, the reader and the people who read it.

use num_bigint::BigUint;

use super::{CellType, Decimal, RowBuffer, Schema, TableCell};
use crate::text::named::Named;

/// A value that fills one cell.
pub trait Field {
    const TYPE: CellType;

    fn write(&self, rows: &mut RowBuffer);
}

pub trait ReadField: Field + Sized {
    /// `None` unless the cell holds such a value.
    fn read(cell: &TableCell) -> Option<Self>;
}

/// A row struct's doc comments, which users are shown.
pub struct TableDescription {
    pub table: &'static str,
    pub rows: &'static str,
    /// Each column's name, and its comment if it has one.
    pub columns: &'static [(&'static str, &'static str)],
}

pub trait Record {
    /// The table's file name, without its extension.
    const TABLE: &'static str;
    const COLUMNS: &'static [(&'static str, CellType)];
    const DESCRIPTION: TableDescription;
    /// The last columns, all optional, which an earlier release did not write.
    const ADDED_COLUMNS: &'static [&'static str];

    /// Writes the cells, and leaves the row open for more.
    fn write_cells(&self, rows: &mut RowBuffer);

    fn write(&self, rows: &mut RowBuffer) {
        self.write_cells(rows);
        rows.end();
    }

    fn schema() -> Schema {
        Schema::new(Self::TABLE, Self::COLUMNS)
    }
}

pub trait ReadRecord: Record + Sized {
    /// Reads cells in column order. The error is the index of the first invalid cell.
    fn read(cells: &[TableCell]) -> Result<Self, usize>;
}

/// Declares a [`Record`]. One that borrows nothing can also be read back.
macro_rules! record {
    (
        $(#[doc = $rows:literal])+
        pub struct $name:ident $(<$life:lifetime>)? in $table:literal {
            $($(#[doc = $doc:literal])* $column:ident: $type:ty,)+
        }
        $(added $($added:ident),+;)?
    ) => {
        $(#[doc = $rows])+
        #[derive(Clone)]
        pub struct $name $(<$life>)? { $($(#[doc = $doc])* pub $column: $type,)+ }

        impl $(<$life>)? $crate::results::Record for $name $(<$life>)? {
            const TABLE: &'static str = $table;
            const COLUMNS: &'static [(&'static str, $crate::results::CellType)] =
                &[$((stringify!($column), <$type as $crate::results::Field>::TYPE),)+];
            const ADDED_COLUMNS: &'static [&'static str] = &[$($(stringify!($added)),+)?];
            const DESCRIPTION: $crate::results::TableDescription = $crate::results::TableDescription {
                table: $table,
                rows: concat!($($rows),+),
                columns: &[$((stringify!($column), concat!($($doc),*)),)+],
            };

            #[inline]
            fn write_cells(&self, rows: &mut $crate::results::RowBuffer) {
                $($crate::results::Field::write(&self.$column, rows);)+
            }
        }

        $crate::results::record!(@read $name $($life)? { $($column)+ });
    };
    (@read $name:ident $life:lifetime { $($column:ident)+ }) => {};
    (@read $name:ident { $($column:ident)+ }) => {
        impl $crate::results::ReadRecord for $name {
            fn read(cells: &[$crate::results::TableCell]) -> Result<Self, usize> {
                let mut indices = 0..;
                Ok(Self { $($column: {
                    let index = indices.next().unwrap_or_default();
                    $crate::results::ReadField::read(&cells[index]).ok_or(index)?
                },)+ })
            }
        }
    };
}

pub(crate) use record;

macro_rules! integer_fields {
    ($($type:ty)+) => {$(
        impl Field for $type {
            const TYPE: CellType = CellType::Integer;

            #[inline]
            fn write(&self, rows: &mut RowBuffer) {
                rows.number(*self);
            }
        }

        impl ReadField for $type {
            fn read(cell: &TableCell) -> Option<Self> {
                cell.text.parse().ok()
            }
        }
    )+};
}

integer_fields!(u32 u64 u128 usize i64);

impl Field for BigUint {
    const TYPE: CellType = CellType::Integer;

    fn write(&self, rows: &mut RowBuffer) {
        rows.display(self);
    }
}

impl ReadField for BigUint {
    fn read(cell: &TableCell) -> Option<Self> {
        cell.text.parse().ok()
    }
}

impl Field for bool {
    const TYPE: CellType = CellType::Integer;

    fn write(&self, rows: &mut RowBuffer) {
        rows.number(u8::from(*self));
    }
}

impl ReadField for bool {
    fn read(cell: &TableCell) -> Option<Self> {
        match cell.text.as_str() {
            "0" => Some(false),
            "1" => Some(true),
            _ => None,
        }
    }
}

impl Field for Decimal {
    const TYPE: CellType = CellType::Decimal;

    fn write(&self, rows: &mut RowBuffer) {
        rows.plain_decimal(&self.to_string());
    }
}

impl ReadField for Decimal {
    fn read(cell: &TableCell) -> Option<Self> {
        Self::parse(&cell.text)
    }
}

/// Generated text, which never needs quoting.
impl Field for &str {
    const TYPE: CellType = CellType::Text;

    #[inline]
    fn write(&self, rows: &mut RowBuffer) {
        rows.text(self);
    }
}

/// Arbitrary text, quoted and escaped as needed.
impl Field for String {
    const TYPE: CellType = CellType::Text;

    fn write(&self, rows: &mut RowBuffer) {
        rows.user_text(self);
    }
}

impl ReadField for String {
    fn read(cell: &TableCell) -> Option<Self> {
        Some(cell.text.clone())
    }
}

impl<T: Named> Field for T {
    const TYPE: CellType = CellType::Text;

    #[inline]
    fn write(&self, rows: &mut RowBuffer) {
        rows.text(self.name());
    }
}

impl<T: Named> ReadField for T {
    fn read(cell: &TableCell) -> Option<Self> {
        Self::from_name(&cell.text)
    }
}

/// `None` is an empty cell.
impl<T: Field> Field for Option<T> {
    const TYPE: CellType = T::TYPE;

    #[inline]
    fn write(&self, rows: &mut RowBuffer) {
        match self {
            Some(value) => value.write(rows),
            None => {
                rows.empty();
            }
        }
    }
}

impl<T: ReadField> ReadField for Option<T> {
    fn read(cell: &TableCell) -> Option<Self> {
        if cell.text.is_empty() { Some(None) } else { T::read(cell).map(Some) }
    }
}
