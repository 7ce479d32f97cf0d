//! Pendants and spells as people write them.

mod pendant;

pub use pendant::SetBy;
