use super::raw::ConfigFile;
use super::*;
use crate::results::format::ExperimentKind;
use crate::testing::Random;

fn parse(text: &str) -> Result<Plan> {
    let file = ConfigFile::new("c.toml".into(), text.into(), &[]);
    plan(Path::new("c.toml"), &syntax::parse(&file.into())?)
}

#[test]
fn errors_give_the_location_the_cause_and_the_fix() {
    let cases = [
        ("[dice.a]\ncuont = 3", "c.toml:2:1", "did you mean `count`?"),
        (
            "[jewels.a]\nstrategies = [\"bfs\", \"bfs-tre\"]",
            "c.toml:2:22",
            "did you mean `bfs-tree`?",
        ),
        ("[jewels.a]\nstrategies = [\"bsf\"]", "c.toml:2:15", "did you mean `bfs`?"),
        ("[jewels.a]\nstrategies = []", "c.toml:2:14", "empty"),
        ("[dice.a]\ncount = \"6..2\"", "c.toml:2:9", "write \"2..6\""),
        ("[dice.a]\ntargets = \"1-20\"", "c.toml:2:11", "write \"1..20\""),
        ("[dice.a]\ntargets = \"-5–5\"", "c.toml:2:11", "write \"-5..5\""),
        ("[dice.a]\ncount = \"\"", "c.toml:2:9", "empty"),
        ("[dice.a]\ncount = 0", "c.toml:2:9", "1 or more"),
        ("[dice.a]\ncount = 2..6", "c.toml:2:", "type count = \"2..6\""),
        ("[dice.a]\ncount = “2..6”", "c.toml:2:", "type count = \"2..6\""),
        ("title =\u{A0}\"it’s\"", "c.toml:1:", "no-break"),
        ("title = \"it”", "c.toml:1:", "curly"),
        ("[jewels.a]\nstrategies = [bfs, ids]", "c.toml:2:", "[\"bfs\", \"ids\"]"),
        ("[dice.a]\nfrom = \"C:\\Users\\me.csv\"", "c.toml:2:", "forward slashes"),
        ("[dice.a]\nfrom = \"data\\new.csv\"", "c.toml:2:8", "forward slashes"),
        ("[jewels.a]\nstarts = [\"DRE\"]", "c.toml:2:11", "has 3 jewels"),
        ("[jewels.a]\nstarts = [\"DREREDEDX\"]", "c.toml:2:11", "'X', letter 9"),
        ("title = \"x\"", "c.toml:1:1", "no experiment"),
        ("[dice]\ncount = 3", "c.toml:2:1", "[dice.NAME]"),
        ("[dice.a]\ncharts = []", "c.toml:2:1", "under [output]"),
        ("[dice.a]\n[jewels.A]", "c.toml:2:9", "already called"),
        ("[dice.\"../a\"]", "c.toml:1:7", "letters, digits"),
        ("[dice.a]\nfaces = 1\npool = 1", "c.toml:3:8", "`faces` and `pool`"),
        ("[dice.a]\npool = [1, 2]", "c.toml:2:8", "`count` asks for 3 dice, but `pool`"),
        ("[dice.a]\nfaces = \"1..4\"\nsets = [\"1 5\"]", "c.toml:3:9", "cannot give this 5"),
        ("[dice.a]\ncount = 3\nsets = [\"1 5\"]", "c.toml:2:9", "remove `count`"),
        ("[dice.a]\ntier = 1", "c.toml:2:1", "under a [problems.NAME] heading"),
        ("[problems.a]\ntier = \"0..2\"", "c.toml:2:8", "from 1"),
        ("[problems.a]\nproblems = [\"1 2 3\"]", "c.toml:2:13", "has no target"),
        ("[problems.a]\nrules = \"countdown\"\nsolutions = 1", "c.toml:3:13", "at most 5"),
        ("[problems.a]\nsample = 3\nsolutions = 0", "c.toml:3:13", "`solvable = false`"),
        ("[problems.a]\nsolvable = false\ntier = 1", "c.toml:3:8", "no rating"),
        ("[dice.骰子]", "c.toml:1:", "type [dice.\"骰子\"]"),
        ("[dice.a]\ndifficulty = \"90,5..95\"", "c.toml:2:14", "\"90.5..95\""),
        ("[dice.a]\ntargets = \"1..1 000\"", "c.toml:2:11", "space inside a number"),
        ("[dice.a]\nsets = [\"1,000 2\"]", "c.toml:2:9", "inside a number"),
        ("[dice.a]\ntargets = \"2d6\"", "c.toml:2:11", "d6+d12"),
        ("[dice.a]\ndifficulty = \"50..101\"", "c.toml:2:14", "0 to 100"),
    ];
    for (text, location, fix) in cases {
        let message = parse(text).err().unwrap().to_string();
        // With its colon, so that column 1 does not match column 11.
        let prefix = format!("{}:", location.trim_end_matches(':'));
        assert!(message.starts_with(&prefix) && message.contains(fix), "{text:?} gave {message}");
    }
}

#[test]
fn experiments_keep_their_file_order_across_kinds() {
    let plan = parse("[jewels.z]\n[dice.y]\n[jewels.a]\n[dice.b]").unwrap();
    assert_eq!(
        plan.experiments.iter().map(|experiment| &experiment.name).collect::<Vec<_>>(),
        ["z", "y", "a", "b"]
    );
}

#[test]
fn equal_settings_resolve_alike_however_they_are_written() {
    let resolved =
        |keys: &str| parse(&format!("[dice.a]\n{keys}")).unwrap().experiments.remove(0).settings;
    for count in ["\"2..4\"", "[4, 2, 3]", "[2, \"3 .. 4\"]", "\"2, 3, 4\""] {
        assert_eq!(resolved(&format!("count = {count}"))["count"], vec![2, 3, 4].into());
    }
    assert_eq!(
        resolved("rules = 24"),
        resolved("rules = \"24\"\ntargets = [24]\noperators = [\"+\", \"−\", \"x\", \"÷\"]")
    );
    assert_eq!(
        resolved("rules = \"countdown\"")["pool"].as_str(),
        Some("1..10, 25, 50, 75, 100, 1..10")
    );
    assert_eq!(
        resolved("rules = \"boxed\""),
        resolved("rules = \"Boxed\"\ntargets = \"D12 x D12\"")
    );
    assert_eq!(resolved("targets = \"1..1,000\""), resolved("targets = \"1..1000\""));
    assert_eq!(resolved("targets = \"d6+d12\"")["target_count"].as_integer(), Some(72));
    assert!(!resolved("rules = 24\nfaces = \"1..10\"").contains_key("pool"));
}

#[test]
fn fuzzed_settings_are_accepted_or_rejected_with_a_location() {
    let keys: Vec<&str> = ExperimentKind::ALL
        .iter()
        .flat_map(|&kind| Heading::of(kind).keys())
        .filter(|&key| key != "from" && key != "answers")
        .collect();
    let pieces = [
        "1",
        "2",
        "0",
        "-",
        "..",
        "…",
        ",",
        " ",
        "d",
        "*",
        "+",
        "x",
        "9223372036854775807",
        "%",
        ".",
        "é",
        "D",
        "\"",
        "[",
        "]",
        "\\",
        "\n",
        "=",
    ];
    let mut random = Random::new(1);
    let mut accepted = 0;
    for _ in 0..60_000 {
        let quote = random.pick(&["\"", "\"", ""]);
        let text = format!(
            "[{}.a]\n{} = {quote}{}{quote}",
            random.pick(ExperimentKind::ALL),
            random.pick(&keys),
            random.text(&pieces, 5)
        );
        match parse(&text) {
            Ok(_) => accepted += 1,
            Err(error) => {
                assert!(error.to_string().starts_with("c.toml:"), "{text:?} gave {error}")
            }
        }
    }
    assert!(accepted > 300);
}

#[test]
fn every_key_is_in_the_manual() {
    let pages = [
        include_str!("../../docs/config.md"),
        include_str!("../../docs/questions.md"),
        include_str!("../../docs/charts.md"),
    ]
    .concat();
    for key in keys::ALL.iter().map(|key| key.name) {
        assert!(
            pages.contains(&format!("`{key}`")) || pages.contains(&format!("`{key} =")),
            "{key}"
        );
    }
}

#[test]
fn a_comparison_can_show_every_key_that_changes_results() {
    // A preset: a comparison shows the keys that it sets.
    const LEFT_OUT: &[&str] = &["rules"];
    const FILE: &str = "src/report/comparison/settings.rs";
    let listed = [&crate::report::COMPARED_KEYS.concat(), LEFT_OUT].concat();
    let changing = keys::ALL.iter().filter(|key| key.effect >= keys::Effect::ChangesResults);
    let changing: Vec<_> = changing.map(|key| key.name).collect();
    for name in &changing {
        assert!(
            listed.contains(name),
            "add `{name}` to a list in {FILE}, or to LEFT_OUT in this test"
        );
    }
    for name in &listed {
        assert!(
            changing.contains(name),
            "`{name}` changes no results; remove it from {FILE} or LEFT_OUT"
        );
    }
}
