//! Awkward data, and text that must stay on the slide.

use super::canvas::{HEIGHT, WIDTH, text_width};
use super::*;

/// Every piece of text in the chart, after checking that the level ones are all on the slide.
pub fn texts(chart: &Chart) -> Vec<String> {
    let svg = chart.to_svg().unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let text = |node: roxmltree::Node| {
        let text = node.text().unwrap_or_default().trim();
        let number = |name| node.attribute(name).unwrap().parse::<f64>().unwrap();
        let width = text_width(text, number("font-size"));
        let left = match node.attribute("text-anchor") {
            Some("end") => number("x") - width,
            Some("middle") => number("x") - width / 2.0,
            _ => number("x"),
        };
        let is_within = left >= 0.0 && left + width <= WIDTH.into();
        assert!(is_within || node.has_attribute("transform"), "{text} runs off the side");
        assert!((0.0..HEIGHT.into()).contains(&number("y")), "{text} runs off the top or bottom");
        text.to_owned()
    };
    document.descendants().filter(|node| node.has_tag_name("text")).map(text).collect()
}

fn chart(x: Scale, y: Scale) -> Chart {
    let title = "A <title>\u{7} & more";
    Chart::new("c", title, "x".repeat(500), Axis::new("across", x), Axis::new("up", y))
}

#[test]
fn awkward_data_still_gives_a_labelled_chart() {
    let data: [&[(f64, f64)]; 6] = [
        &[],
        &[(3.0, 7.0)],
        &[(0.0, 0.0), (1.0, 0.0)],
        &[(1.0, 2.0), (2.0, 3.0)],
        &[(-5.0, 3e38), (1e18, 0.5)],
        &[(1e18, 1.0)],
    ];
    for points in data {
        for scale in [Scale::Whole, Scale::FromZero, Scale::Log, Scale::Percent] {
            let mut chart = chart(scale.clone(), scale.clone());
            chart.add_line("line", Pen::numbered(0), points.to_vec());
            let texts = texts(&chart);
            let has = |start: &str| texts.iter().any(|text| text.starts_with(start));
            assert!(has("A <title> & more"));
            assert_eq!(has("No data to show"), points.is_empty());
            let ticks = texts.iter().filter(|text| text.starts_with(|c: char| c.is_ascii_digit()));
            let is_labelled = ticks.count() >= 2 && has("up") && has("line");
            assert!(is_labelled || points.is_empty(), "{points:?} {scale:?}");
        }
    }
}

#[test]
fn footnotes_are_drawn_whole_however_long() {
    for words in [1, 40, 400] {
        let mut chart = chart(Scale::Whole, Scale::Whole);
        let note = Vec::from_iter((0..words).map(|word| format!("word{word}"))).join(" ");
        chart.footnotes = vec![note.clone(), "y".repeat(300)];
        let texts = texts(&chart);
        assert!(texts.join(" ").contains(&note));
        assert!(texts.concat().contains(&"y".repeat(300)));
    }
}

#[test]
fn uneven_numbers_are_all_named_and_even_ones_thinned() {
    let named = |names: Vec<i32>| {
        let mut chart = chart(Axis::names("", &names).scale, Scale::Log);
        chart.add_line("", Pen::numbered(0), vec![(0.0, 1e6)]);
        let texts = texts(&chart);
        names.iter().filter(|name| texts.contains(&name.to_string())).count()
    };
    assert_eq!(named((1..=60).map(|number| number * number).collect()), 60);
    assert_eq!(named((1..=60).collect()), 60 / 5);
}
