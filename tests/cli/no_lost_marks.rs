//! Awkward classes and exports, made at random: no right answer loses its point in silence.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use crate::lab::*;

const NAMES: [&str; 14] = [
    "Max",
    "Total",
    "Mean",
    "Min",
    "Sum",
    "Average",
    "Zoé Marchal",
    "José",
    "Jose",
    "Bo Li",
    "Bo Li",
    "Li Bo",
    "Séan O’Brien",
    "Ada Okafor",
];

/// Which columns the two files have.
struct Layout {
    has_ids: bool,
    has_emails: bool,
    has_counter: bool,
    order: &'static str,
}

struct Person {
    name: &'static str,
    id: u32,
    email: String,
}

impl Layout {
    fn row(&self, name: &str, id: impl ToString, email: &str) -> String {
        let others =
            [self.has_ids.then(|| id.to_string()), self.has_emails.then(|| email.to_owned())];
        [name.to_owned()]
            .into_iter()
            .chain(others.into_iter().flatten())
            .collect::<Vec<_>>()
            .join(",")
    }

    fn stamp(&self, attempt: u32) -> String {
        if self.order == "Attempt" {
            attempt.to_string()
        } else {
            format!("9/{}/26 10:00", 12 + attempt)
        }
    }
}

/// Whether `words` occurs other than inside a longer word, as "min" does in "determine".
fn contains_words(text: &str, words: &str) -> bool {
    text.match_indices(words).any(|(start, _)| {
        !text[..start].ends_with(char::is_alphabetic)
            && !text[start + words.len()..].starts_with(char::is_alphabetic)
    })
}

#[test]
fn every_right_answer_earns_its_point_or_its_person_is_named() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(22);
    let (mut earned, mut reported) = (0, 0);
    for _ in 0..60 {
        let layout = Layout {
            has_ids: random.random_bool(0.6),
            has_emails: random.random_bool(0.5),
            has_counter: random.random_bool(0.5),
            order: ["Attempt", "Completion time"].choose(&mut random).unwrap(),
        };
        let mut names = NAMES.to_vec();
        names.shuffle(&mut random);
        names.truncate(random.random_range(6..=NAMES.len()));
        let first_id = *[2, 700_100].choose(&mut random).unwrap();
        let person = |(index, name): (u32, _)| Person {
            name,
            id: first_id + 2 * index,
            email: format!("s{index}@example.edu"),
        };
        let class: Vec<_> = (0..).zip(names).map(person).collect();
        let config =
            "[jewels.x]\nstrategies = ['bfs']\noptimal_length = '3..5'\nfrom = 'class.csv'";
        let lab = Lab::with(config);
        let rows: String =
            class.iter().map(|it| layout.row(it.name, it.id, &it.email) + "\n").collect();
        lab.write("class.csv", layout.row("Name", "Student ID", "Email") + "\n" + &rows);
        lab.run("run c.toml").exits(0);
        let solutions = column(&lab.table("x/starts"), "moves");

        let mut submissions = Vec::new();
        for (index, person) in class.iter().enumerate() {
            let attempts = random.random_range(1..=3);
            for attempt in 1..=attempts {
                let name = match random.random_range(0..4) {
                    0 => person.name.replace('é', "e\u{301}").replace('’', "'"),
                    1 => person.name.to_uppercase(),
                    _ => person.name.to_owned(),
                };
                // One slip matches nobody, and the other a classmate.
                let id = person.id + [1, 2].get(random.random_range(0..20)).unwrap_or(&0);
                let solution = solutions.get(index).map_or("B2 B2", String::as_str);
                let answer = if attempt == attempts { solution } else { "A1" };
                submissions.push(format!(
                    "{},{},{answer}\n",
                    layout.stamp(attempt),
                    layout.row(&name, id, &person.email)
                ));
            }
        }
        submissions.shuffle(&mut random);
        let mut counter = 0;
        let mut with_counter = |row: &str| {
            counter += random.random_range(1..=2);
            if layout.has_counter { format!("{counter},{row}") } else { row.to_owned() }
        };
        let header = format!(
            "{}{},{},Answer\n",
            if layout.has_counter { "ID," } else { "" },
            layout.order,
            layout.row("Name", "Student ID", "Email")
        );
        lab.write(
            "a.csv",
            header + &submissions.iter().map(|row| with_counter(row)).collect::<String>(),
        );
        lab.configure(&format!("{config}\nanswers = 'a.csv'"));
        let ran = lab.run("run c.toml").exits(0);

        let scores = lab.table("x/scores");
        let warnings = ran.err.lines().filter(|line| line.starts_with("warning")).map(String::from);
        let normalize = |text: &str| text.to_lowercase().replace("e\u{301}", "é").replace('’', "'");
        let named = normalize(
            &warnings.chain(column(&lab.table("x/review"), "who")).collect::<Vec<_>>().join("\n"),
        );
        for (index, person) in class.iter().enumerate() {
            let has_point = scores.get(index).is_some_and(|row| row["total_points"] == "1.0000");
            assert!(
                has_point || contains_words(&named, &normalize(person.name)),
                "{}\n{}\n{}\n{ran:?}",
                person.name,
                lab.read("class.csv"),
                lab.read("a.csv")
            );
            *(if has_point { &mut earned } else { &mut reported }) += 1;
        }
    }
    assert!(reported > 0 && earned > 6 * reported, "{earned} earned, and {reported} were named");
}
