//! The numeric types of rows' fields, as charts and sentences use them.

use crate::results::Decimal;
use crate::text::format::with_thousands_separators;

pub trait Number: Copy {
    fn value(self) -> Option<f64>;
    /// Formats it with thousands separators and few decimal places.
    fn format_short(self) -> String;
}

macro_rules! impl_for_integers {
    ($($type:ty)+) => {$(
        impl Number for $type {
            fn value(self) -> Option<f64> {
                Some(self as f64)
            }

            fn format_short(self) -> String {
                with_thousands_separators(self)
            }
        }
    )+};
}

impl_for_integers!(u32 u64 u128 usize i64);

impl Number for Decimal {
    fn value(self) -> Option<f64> {
        Some(self.to_f64())
    }

    fn format_short(self) -> String {
        match self.to_f64() {
            1e15.. => {
                with_thousands_separators(self.to_string().split('.').next().unwrap_or_default())
            }
            number @ 1e4.. => with_thousands_separators(number.round()),
            number if number > 0.0 && number < 0.1 => format!("{number:.4}"),
            number => with_thousands_separators(format!("{number:.2}")),
        }
    }
}

impl<T: Number> Number for Option<T> {
    fn value(self) -> Option<f64> {
        self?.value()
    }

    fn format_short(self) -> String {
        self.map_or_else(|| "–".into(), T::format_short)
    }
}
