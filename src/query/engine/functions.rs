//! The functions of one row's values, and the list of all that a query may call.

use std::sync::Arc;

use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::{Assign, ToSql, ValueRef};
use rusqlite::{Connection, Error};

use super::limits::{Stop, Watch};
use crate::query::sql::{AS_NUMBER, REFUSE, REMAINDER, TWO_VALUES};
use crate::query::value::{Value, format_fixed};
use crate::spreadsheet::number::Digits;
use crate::spreadsheet::{self};
use crate::text::lines::single_line;
use crate::text::parse::excerpt;

/// The functions that the manual describes, as they are written.
pub const FUNCTIONS: [&str; 38] = [
    "count(*)",
    "sum(x)",
    "min(x)",
    "max(x)",
    "mean(x)",
    "mean(x, weight)",
    "geomean(x)",
    "stdev(x)",
    "stdev(x, weight)",
    "margin(x)",
    "median(x)",
    "median(x, weight)",
    "percentile(x, 90)",
    "percentile(x, 90, weight)",
    "correl(x, y)",
    "slope(y, x)",
    "intercept(y, x)",
    "rsq(y, x)",
    "how_many(dice, 1)",
    "different(dice)",
    "sorted(dice)",
    "sum_of(dice)",
    "product_of(dice)",
    "bin(x, width)",
    "round(x)",
    "round(x, places)",
    "abs(x)",
    "mod(x, divisor)",
    "if(condition, then, otherwise)",
    "sqrt(x)",
    "pow(x, power)",
    "exp(x)",
    "ln(x)",
    "log2(x)",
    "log10(x)",
    "floor(x)",
    "ceil(x)",
    "length(text)",
];

/// Those of SQLite's own that give the same on every run, and give no bytes.
const BUILT_IN: &str = "avg char coalesce concat concat_ws format glob group_concat ifnull iif \
    instr like lower ltrim nullif printf replace rtrim sign string_agg substr substring trim \
    typeof unicode upper row_number rank dense_rank percent_rank cume_dist ntile lag lead \
    first_value last_value nth_value";

pub fn is_allowed(name: &str) -> bool {
    let ours = FUNCTIONS.iter().filter_map(|form| form.split('(').next());
    let mut all = ours.chain(BUILT_IN.split(' ')).chain([AS_NUMBER, REFUSE, REMAINDER, TWO_VALUES]);
    all.any(|known| known.eq_ignore_ascii_case(name))
}

/// A value, or what is wrong with the arguments.
type Outcome = Result<Value, String>;
/// None of its arguments is empty.
type Function = fn(&Context) -> Outcome;

pub fn define(connection: &Connection, watch: &Arc<Watch>) -> rusqlite::Result<()> {
    let functions: [(&str, i32, Function); 19] = [
        ("how_many", 2, how_many),
        ("different", 1, different),
        ("sorted", 1, sorted),
        ("sum_of", 1, sum_of),
        ("product_of", 1, product_of),
        ("bin", 2, bin),
        ("round", 1, round),
        ("round", 2, round),
        ("pow", 2, pow),
        ("mod", 2, modulo),
        (AS_NUMBER, 1, as_number),
        (REMAINDER, 2, remainder),
        ("exp", 1, |call| Ok(Value::Decimal(libm::exp(number(call, 0)?)))),
        ("sqrt", 1, |call| Ok(Value::Decimal(number(call, 0)?.sqrt()))),
        ("ln", 1, |call| logarithm(call, libm::log)),
        ("log2", 1, |call| logarithm(call, libm::log2)),
        ("log10", 1, |call| logarithm(call, libm::log10)),
        ("floor", 1, |call| to_whole(call, f64::floor)),
        ("ceil", 1, |call| to_whole(call, f64::ceil)),
    ];
    for (name, arguments, function) in functions {
        let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
        let watch = watch.clone();
        connection.create_scalar_function(name, arguments, flags, move |call| {
            if (0..call.len()).any(|place| call.get_raw(place) == ValueRef::Null) {
                return Ok(Value::Empty);
            }
            let value = function(call).map_err(|cause| misuse(name, &cause))?;
            if matches!(value, Value::Empty) && ["ln", "log2", "log10"].contains(&name) {
                watch.warn(
                    "0 or less has no logarithm, so such a row enters no mean or fit; leave \
                     those rows out with a condition such as expanded > 0",
                );
            }
            Ok(value)
        })?;
    }
    let watch = watch.clone();
    connection.create_scalar_function(REFUSE, 1, FunctionFlags::SQLITE_UTF8, move |call| {
        Err::<Value, _>(watch.stop(Stop::MixedGroup(call.get::<u32>(0)? as usize)))
    })
}

pub fn misuse(function: &str, cause: &str) -> Error {
    let subject = if function == AS_NUMBER { "a number".into() } else { format!("`{function}`") };
    Error::UserFunctionError(format!("{subject} {cause}").into())
}

fn for_a_message(value: ValueRef) -> String {
    single_line(&excerpt(&Value::from(value).to_string()))
}

impl ToSql for Value {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        self.for_sql().to_sql(assign)
    }
}

fn number(call: &Context, place: usize) -> Result<f64, String> {
    number_of(call.get_raw(place))
}

#[inline]
pub fn number_of(value: ValueRef) -> Result<f64, String> {
    match value {
        ValueRef::Integer(number) => Ok(number as f64),
        ValueRef::Real(number) => Ok(number),
        other => Err(format!(
            "needs a number, but was given the text '{}'; name a column of numbers, with no quotes",
            for_a_message(other)
        )),
    }
}

/// As in a spreadsheet, it has the sign of the divisor.
fn modulo(call: &Context) -> Outcome {
    let (x, divisor) = (number(call, 0)?, number(call, 1)?);
    Ok(match (whole(call, 0), whole(call, 1)) {
        _ if divisor == 0.0 => Value::Empty,
        (Some(x), Some(divisor)) => {
            let [x, divisor] = [x, divisor].map(i128::from);
            Value::Whole(((x % divisor + divisor) % divisor) as i64)
        }
        _ => Value::Decimal(x - divisor * (x / divisor).floor()),
    })
}

/// Reads `1.250,5` as a spreadsheet's user would, but not `1.250`, which may be either.
fn as_number(call: &Context) -> Outcome {
    let Ok(text) = call.get_raw(0).as_str() else { return Ok(call.get_raw(0).into()) };
    let is_certain = spreadsheet::number::ambiguous_mark(text).is_none() && !text.contains('%');
    match spreadsheet::number::read(text, false) {
        Some(Digits { whole, fraction, .. }) if is_certain => Ok(match whole.parse() {
            Ok(number) if fraction.is_empty() => Value::Whole(number),
            _ => format!("{whole}.{fraction}").parse().ok().into(),
        }),
        _ => Err(format!(
            "is needed, but a cell has the text '{}'; write it as a plain number such as 1250.5, or \
             leave its row out with a condition",
            for_a_message(call.get_raw(0))
        )),
    }
}

/// As in SQL, it has the sign of what is divided.
fn remainder(call: &Context) -> Outcome {
    let (x, divisor) = (number(call, 0)?, number(call, 1)?);
    Ok(match (whole(call, 0), whole(call, 1)) {
        _ if divisor == 0.0 => Value::Empty,
        (Some(x), Some(divisor)) => Value::Whole(x.wrapping_rem(divisor)),
        _ => Value::Decimal(libm::fmod(x, divisor)),
    })
}

fn whole(call: &Context, place: usize) -> Option<i64> {
    if let ValueRef::Integer(number) = call.get_raw(place) { Some(number) } else { None }
}

/// A number that has no fraction, as a whole one if it fits.
fn as_whole(number: f64) -> Value {
    if number.abs() < 9e18 { Value::Whole(number as i64) } else { Value::Decimal(number) }
}

/// 0.3 / 0.1 falls just short of 3, and must not be rounded down for that.
fn without_rounding_error(number: f64) -> f64 {
    if (number - number.round()).abs() <= number.abs() * 4e-15 { number.round() } else { number }
}

fn to_whole(call: &Context, round: fn(f64) -> f64) -> Outcome {
    let rounded = round(without_rounding_error(number(call, 0)?));
    Ok(whole(call, 0).map_or(as_whole(rounded), Value::Whole))
}

fn logarithm(call: &Context, of: fn(f64) -> f64) -> Outcome {
    number(call, 0).map(|x| if x > 0.0 { Value::Decimal(of(x)) } else { Value::Empty })
}

fn pow(call: &Context) -> Outcome {
    let exact = || whole(call, 0)?.checked_pow(whole(call, 1)?.try_into().ok()?);
    Ok(exact().map_or(Value::Decimal(libm::pow(number(call, 0)?, number(call, 1)?)), Value::Whole))
}

fn round(call: &Context) -> Outcome {
    let x = number(call, 0)?;
    let places = if call.len() > 1 { number(call, 1)?.trunc().clamp(-30.0, 30.0) } else { 0.0 };
    let rounded = |x: f64, places: f64| format_fixed(x, places as usize).parse().unwrap_or(x);
    let unit = libm::pow(10.0, -places);
    Ok(match whole(call, 0) {
        Some(x) if places >= 0.0 => Value::Whole(x),
        _ if !x.is_finite() => Value::Decimal(x),
        _ if places > 0.0 => Value::Decimal(rounded(x, places)),
        _ => as_whole(rounded(x / unit, 0.0) * unit),
    })
}

fn bin(call: &Context) -> Outcome {
    let (x, width) = (number(call, 0)?, number(call, 1)?);
    if width <= 0.0 {
        return Err("needs a width above 0; write it like bin(difficulty_pct, 10)".into());
    }
    let exact = || whole(call, 0)?.checked_sub(whole(call, 0)?.rem_euclid(whole(call, 1)?));
    let start = without_rounding_error(x / width).floor() * width;
    Ok(match exact() {
        Some(start) => Value::Whole(start),
        None if width.fract() == 0.0 => as_whole(start),
        // So that three bins of 0.1 make the 0.3 that somebody would type.
        None => Value::Decimal(format!("{start:.14e}").parse().unwrap_or(start) + 0.0),
    })
}

/// What a cell such as `[1 2 3]` or `DREREDEDR` holds. Long tables call these functions on every
/// row, so reading one allocates nothing.
enum Pieces<'a> {
    /// What stands between the brackets.
    Faces(&'a [u8]),
    Jewels(&'a str),
}

impl<'a> Pieces<'a> {
    #[inline]
    fn of(call: &'a Context) -> Result<Self, String> {
        match call.get_raw(0) {
            ValueRef::Text([b'[', faces @ .., b']']) => Ok(Self::Faces(faces)),
            other => other.as_str().map(Self::Jewels).map_err(|_| no_pieces(call)),
        }
    }
}

fn no_pieces(call: &Context) -> String {
    let given = for_a_message(call.get_raw(0));
    format!("needs dice or a pendant, but was given {given}; name the column `dice` or `start`")
}

#[inline]
fn each_face(call: &Context, faces: &[u8], mut visit: impl FnMut(i64)) -> Result<(), String> {
    for face in faces.split(u8::is_ascii_whitespace) {
        match face {
            [] => {}
            &[digit @ b'0'..=b'9'] => visit((digit - b'0').into()),
            _ => {
                let face = str::from_utf8(face).ok().and_then(|digits| digits.parse().ok());
                visit(face.ok_or_else(|| no_pieces(call))?);
            }
        }
    }
    Ok(())
}

fn sorted_faces(call: &Context, text: &[u8]) -> Result<Vec<i64>, String> {
    let mut faces = Vec::with_capacity(text.len().div_ceil(2));
    each_face(call, text, |face| faces.push(face))?;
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

fn how_many(call: &Context) -> Outcome {
    let wanted = || Value::from(call.get_raw(1)).to_string();
    let mut count = 0;
    match Pieces::of(call)? {
        Pieces::Faces(faces) => {
            let face = whole(call, 1).or_else(|| wanted().parse().ok());
            let face = face.ok_or("needs a face of a die; write it like how_many(dice, 1)")?;
            each_face(call, faces, |other| count += i64::from(other == face))?;
        }
        Pieces::Jewels(pendant) => {
            let jewel = (wanted().parse::<char>())
                .map_err(|_| "needs one jewel's letter; write it like how_many(start, 'D')")?;
            count = jewels_of(pendant).filter(|it| it.eq_ignore_ascii_case(&jewel)).count() as i64;
        }
    }
    Ok(Value::Whole(count))
}

fn different(call: &Context) -> Outcome {
    Ok(Value::Whole(match Pieces::of(call)? {
        Pieces::Faces(faces) => sorted_faces(call, faces)?.chunk_by(|a, b| a == b).count(),
        Pieces::Jewels(pendant) => sorted_jewels(pendant).chunk_by(|a, b| a == b).count(),
    } as i64))
}

fn sorted(call: &Context) -> Outcome {
    Ok(Value::Text(match Pieces::of(call)? {
        Pieces::Faces(faces) => {
            let mut text = String::with_capacity(faces.len() + 2);
            for face in sorted_faces(call, faces)? {
                text.push(if text.is_empty() { '[' } else { ' ' });
                text += itoa::Buffer::new().format(face);
            }
            if text.is_empty() { "[]".into() } else { text + "]" }
        }
        Pieces::Jewels(pendant) => sorted_jewels(pendant).into_iter().collect(),
    }))
}

fn sum_of(call: &Context) -> Outcome {
    let Pieces::Faces(faces) = Pieces::of(call)? else {
        return Err("adds up dice; write sum_of(dice), or sum(x) to add up a column".into());
    };
    let mut sum = 0;
    each_face(call, faces, |face| sum += i128::from(face))?;
    Ok(sum.try_into().map_or(Value::Decimal(sum as f64), Value::Whole))
}

fn product_of(call: &Context) -> Outcome {
    let Pieces::Faces(faces) = Pieces::of(call)? else {
        return Err("multiplies dice; write product_of(dice)".into());
    };
    let (mut exact, mut rounded) = (Some(1i64), 1.0);
    each_face(call, faces, |face| {
        exact = exact.and_then(|product| product.checked_mul(face));
        rounded *= face as f64;
    })?;
    Ok(exact.map_or(Value::Decimal(rounded), Value::Whole))
}
