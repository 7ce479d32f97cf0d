//! The SQL functions on dice and pendants.

use rusqlite::functions::Context;
use rusqlite::types::ValueRef;

use super::arguments::{ArgumentResult, ScalarFunction, format_for_error, integer_argument};
use crate::query::value::Value;

/// Each function's name, arity and implementation.
pub const PUZZLE_FUNCTIONS: [(&str, i32, ScalarFunction); 5] = [
    ("how_many", 2, how_many),
    ("different", 1, different),
    ("sorted", 1, sorted),
    ("sum_of", 1, sum_of),
    ("product_of", 1, product_of),
];

/// What a cell such as `[1 2 3]` or `DREREDEDR` holds. Long tables call these functions on every
/// row, so reading one allocates nothing.
enum DiceOrPendant<'a> {
    /// The text between the brackets.
    Faces(&'a [u8]),
    Jewels(&'a str),
}

impl<'a> DiceOrPendant<'a> {
    #[inline]
    fn parse(call: &'a Context) -> ArgumentResult<Self> {
        match call.get_raw(0) {
            ValueRef::Text([b'[', faces @ .., b']']) => Ok(Self::Faces(faces)),
            other => other.as_str().map(Self::Jewels).map_err(|_| not_dice_or_pendant(call)),
        }
    }
}

fn not_dice_or_pendant(call: &Context) -> String {
    let given = format_for_error(call.get_raw(0));
    format!("needs dice or a pendant, but was given {given}; name the column `dice` or `start`")
}

#[inline]
fn for_each_face(call: &Context, faces: &[u8], mut visit: impl FnMut(i64)) -> ArgumentResult<()> {
    for face in faces.split(u8::is_ascii_whitespace) {
        match face {
            [] => {}
            &[digit @ b'0'..=b'9'] => visit((digit - b'0').into()),
            _ => {
                let face = str::from_utf8(face).ok().and_then(|digits| digits.parse().ok());
                visit(face.ok_or_else(|| not_dice_or_pendant(call))?);
            }
        }
    }
    Ok(())
}

fn sorted_faces(call: &Context, text: &[u8]) -> ArgumentResult<Vec<i64>> {
    let mut faces = Vec::with_capacity(text.len().div_ceil(2));
    for_each_face(call, text, |face| faces.push(face))?;
    faces.sort_unstable();
    Ok(faces)
}

fn jewels_of(pendant: &str) -> impl Iterator<Item = char> {
    pendant.chars().filter(|c| c.is_alphanumeric())
}

fn sorted_jewels(pendant: &str) -> Vec<char> {
    let mut jewels: Vec<char> = jewels_of(pendant).collect();
    jewels.sort_unstable();
    jewels
}

fn how_many(call: &Context) -> ArgumentResult<Value> {
    let wanted = || Value::from(call.get_raw(1)).to_string();
    let mut count = 0;
    match DiceOrPendant::parse(call)? {
        DiceOrPendant::Faces(faces) => {
            let face = integer_argument(call, 1).or_else(|| wanted().parse().ok());
            let face = face.ok_or("needs a face of a die; write it like how_many(dice, 1)")?;
            for_each_face(call, faces, |other| count += i64::from(other == face))?;
        }
        DiceOrPendant::Jewels(pendant) => {
            let jewel = (wanted().parse::<char>())
                .map_err(|_| "needs one jewel's letter; write it like how_many(start, 'D')")?;
            count = jewels_of(pendant).filter(|other| other.eq_ignore_ascii_case(&jewel)).count()
                as i64;
        }
    }
    Ok(Value::Integer(count))
}

fn different(call: &Context) -> ArgumentResult<Value> {
    Ok(Value::Integer(match DiceOrPendant::parse(call)? {
        DiceOrPendant::Faces(faces) => sorted_faces(call, faces)?.chunk_by(|a, b| a == b).count(),
        DiceOrPendant::Jewels(pendant) => sorted_jewels(pendant).chunk_by(|a, b| a == b).count(),
    } as i64))
}

fn sorted(call: &Context) -> ArgumentResult<Value> {
    Ok(Value::Text(match DiceOrPendant::parse(call)? {
        DiceOrPendant::Faces(faces) => {
            let mut text = String::with_capacity(faces.len() + 2);
            for face in sorted_faces(call, faces)? {
                text.push(if text.is_empty() { '[' } else { ' ' });
                text += itoa::Buffer::new().format(face);
            }
            if text.is_empty() { "[]".into() } else { text + "]" }
        }
        DiceOrPendant::Jewels(pendant) => sorted_jewels(pendant).into_iter().collect(),
    }))
}

fn sum_of(call: &Context) -> ArgumentResult<Value> {
    let DiceOrPendant::Faces(faces) = DiceOrPendant::parse(call)? else {
        return Err("adds up dice; write sum_of(dice), or sum(x) to add up a column".into());
    };
    let mut sum = 0;
    for_each_face(call, faces, |face| sum += i128::from(face))?;
    Ok(sum.try_into().map_or(Value::Decimal(sum as f64), Value::Integer))
}

fn product_of(call: &Context) -> ArgumentResult<Value> {
    let DiceOrPendant::Faces(faces) = DiceOrPendant::parse(call)? else {
        return Err("multiplies dice; write product_of(dice)".into());
    };
    let (mut exact, mut rounded) = (Some(1i64), 1.0);
    for_each_face(call, faces, |face| {
        exact = exact.and_then(|product| product.checked_mul(face));
        rounded *= face as f64;
    })?;
    Ok(exact.map_or(Value::Decimal(rounded), Value::Integer))
}
