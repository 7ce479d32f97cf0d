//! Random figures of awkward data. Each is legible, or is refused for a reason that holds.

use std::collections::BTreeSet;

use super::{assert_legible, range, svg};
use crate::figure::{Figure, Fonts, Guide, Log, Mark, Notes, convert};
use crate::query::Value;
use crate::results::{ChartFormat, ChartSize};
use crate::testing::Random;
use crate::text::named::Named;

fn words(random: &mut Random, max_pieces: usize) -> String {
    let pieces = ["long ", "Wörter ", "<&>", "\u{7}", "\n", "MMMMMM", "骰", "של"];
    "w".to_owned() + &random.text(&pieces, max_pieces)
}

/// Returns a function from a row's number to its value, which is text if there is a `stem`.
fn column(random: &mut Random, stem: Option<String>) -> Box<dyn Fn(usize) -> Value> {
    let (start, step) = random.pick(&[
        (0.0, 1.0),
        (1.0, 1.0),
        (-40.0, 7.0),
        (0.5, 0.25),
        (5.0, 0.000_1),
        (3.0, 0.0),
        (0.0, 0.0),
        (1e18, 1e3),
        (-1e-9, 3e-10),
        (1.0, 1e290),
    ]);
    let (is_square, blanks) = (random.one_in(3), random.pick(&[1, 5, 9_999, 9_999, 9_999, 9_999]));
    Box::new(move |row| match &stem {
        _ if row % blanks == blanks - 1 => Value::Empty,
        Some(stem) => format!("{stem}{row}").into(),
        None if is_square => Value::from_f64(start + step * (row * row) as f64),
        None => Value::from_f64(start + step * row as f64),
    })
}

/// A random figure whose keys are valid together.
fn figure(random: &mut Random, mark: Mark, has_text: bool, max_pieces: usize) -> Figure {
    let properties = mark.properties();
    let text = |random: &mut Random| random.one_in(3).then(|| words(random, max_pieces));
    let sometimes = |random: &mut Random, key| properties.accepts(key) && random.one_in(5);
    let mut figure = Figure::default().mark(mark).x("a").panel("p").grey(random.one_in(3));
    figure = match mark {
        Mark::Heat => figure.y("s").colour("b"),
        Mark::Histogram | Mark::Cumulative => figure.series("s"),
        _ => figure.y("b").series("s"),
    };
    let is_scale = [!properties.is_categorical[0] && !has_text, !properties.is_categorical[1]];
    let is_log = [is_scale[0] && random.one_in(5), is_scale[1] && random.one_in(5)];
    let ranges: &[_] = if is_log[1] {
        &[[0.001, 0.002], [1.0, 1e9]]
    } else {
        &[[0.0, 10.0], [0.0, 0.002], [-5.0, 1e9]]
    };
    figure.log = Some(Log::of(is_log[0], is_log[1]));
    figure.y_range = (is_scale[1] && random.one_in(6)).then(|| range(random.pick(ranges)));
    figure.band = sometimes(random, "band").then(|| vec!["b - 2", "b * 2"].into());
    figure.stack = Some(!is_log[1] && figure.band.is_none() && sometimes(random, "stack"));
    figure.text = sometimes(random, "text").then(|| random.pick(&["s", "b"]).into());
    figure.hollow = sometimes(random, "hollow").then(|| "b > 5".into());
    figure.guides = sometimes(random, "guides").then(|| {
        let y = if has_text || random.one_in(2) { "5" } else { "x * x" };
        vec![Guide { x: None, y: Some(y.into()), label: text(random) }]
    });
    [figure.diagonal, figure.trend] =
        ["diagonal", "trend"].map(|key| Some(!has_text && sometimes(random, key)));
    [figure.title, figure.x_label, figure.y_label] = [(); 3].map(|()| text(random));
    figure.notes = text(random).map(|note| Notes::Custom(vec![note]));
    figure.font_size = random.one_in(5).then(|| "9".to_owned().try_into().unwrap());
    figure
}

#[test]
fn awkward_data_is_drawn_legibly_or_refused_for_a_true_reason() {
    let mut random = Random::new(20);
    let (mut drawn, mut wrongly_refused) = (0, Vec::new());
    for round in 0..500 {
        let sizes =
            ["slide", "slide", "column", "column", "page", "30x30mm", "300x60mm", "13x7.5in"];
        let size: ChartSize = random.pick(&sizes).parse().unwrap();
        let (mark, max_pieces) = (random.pick(Mark::ALL), random.pick(&[1, 1, 3, 3, 8, 60]));
        let has_text = mark.properties().accepts("sort") && random.one_in(4);
        let figure = figure(&mut random, mark, has_text, max_pieces).size(size);
        let stem = words(&mut random, max_pieces);
        let (a, b) =
            (column(&mut random, has_text.then(|| stem.clone())), column(&mut random, None));
        let length = random.pick(&[0, 1, 1, 2, 2, 3, 5, 5, 12, 12, 40, 300, 10_000]);
        let (series, panels) = if length > 300 {
            (1, 1)
        } else {
            (random.pick(&[1, 1, 1, 2, 3, 6, 40]), random.pick(&[1, 1, 1, 2, 5]))
        };
        let row = |n: usize| {
            let name = format!("{stem}{}", n / length % series).into();
            [a(n % length), b(n), name, Value::Integer((n / length / series) as i64)]
        };
        let rows = length * series * panels;
        match svg(&figure, (0..rows).map(row)) {
            Ok(svg) => {
                println!("round {round}");
                let default_points = if size == ChartSize::Slide { 4.0 } else { 7.0 };
                assert_legible(
                    &svg,
                    size,
                    figure.font_size.map_or(default_points, |it| it.points()),
                );
                drawn += 1;
                if round % 25 == 0 {
                    let pdf = convert(&svg, ChartFormat::Pdf, &Fonts::default()).unwrap();
                    assert!(pdf.starts_with(b"%PDF"));
                }
            }
            Err(error) => {
                let xs: Vec<Value> = (0..length).map(&a).filter(|x| *x != Value::Empty).collect();
                let [width, height] = size.millimetres();
                let max_count = if width.min(height) < 90.0 { 1 } else { 3 };
                let may_not_fit = width < 85.0
                    || max_pieces > 3
                    || series.max(panels) > max_count
                    || (has_text || mark.properties().is_categorical[0]) && length > 4 * max_count
                    || xs.iter().any(|x| x.number() > Some(1e15));
                let reasons = [
                    ("or choose a larger `size`", may_not_fit),
                    ("series, and a reader could tell only", series > 3),
                    (
                        "has several values where",
                        xs.iter().collect::<BTreeSet<_>>().len() < xs.len(),
                    ),
                    ("too small to be hollow", rows > 3_000),
                    ("bars, boxes or cells", rows > 15_000),
                ];
                if !reasons.iter().any(|&(words, holds)| holds && error.to_string().contains(words))
                {
                    wrongly_refused.push(format!("{round}, {mark} on {size:?}: {error}"));
                }
            }
        }
    }
    assert!(wrongly_refused.is_empty() && drawn > 350, "{drawn} drawn; {wrongly_refused:#?}");
}
