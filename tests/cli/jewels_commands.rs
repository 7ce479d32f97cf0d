//! Solving, tracing and drawing one pendant.

use serde_json::Value;

use crate::lab::*;

fn run(line: &str) -> Ran {
    Lab::new().run(line)
}

#[test]
fn a_pendant_of_another_shape_names_the_board_that_fits() {
    let five_rows = "DRED/REDD/EDRD/DDDD/EEEE";
    run(&format!("jewels solve {five_rows}")).exits(2).says("set --board 5x4");
    run(&format!("jewels cast {five_rows} A1")).exits(2).says("set --board 5x4");
    run(&format!("jewels solve DREREDEDR --goal {five_rows}")).exits(2).says("set --board 5x4");
    run("jewels solve XXXXO/XOOOX/OOOOX/OOXOO/OXXXO").exits(2).says("--board 5x5").says("--jewels");
    run("jewels solve DRERED").exits(2).says("set --board");
    let lab = Lab::with(&format!("[jewels.x]\nstarts = ['{five_rows}']"));
    lab.run("run c.toml").exits(2).says("set board = \"5x4\"");
}

#[test]
fn cells_are_read_and_shown_as_first_cell_says() {
    run("jewels solve DREREDEDR --first-cell 0").exits(0).prints("\n4 4 5 7\n");
    run("jewels solve DREREDEDR --first-cell (1,1)")
        .exits(0)
        .prints("start  (2,2)  (2,2)  (2,3)  (3,2)");
    assert_eq!(run("jewels solve DEDEEEDED --first-cell 1 --json").json()["moves"][0], "B2");
    let cast = run("jewels cast DREREDEDR 5 5 6 8 --first-cell 1 --json").json();
    assert_eq!([&cast["verdict"], &cast["moves"][3]], ["shortest", "B3"]);
    run("jewels cast DREREDEDR 4 4 5 7").exits(2).says("would be right with --first-cell 0");
    run("jewels cast B2 DREREDEDR").exits(2).says("give the pendant first");
    run("jewels solve DREREDEDR --first-cell 2").exits(2).says("--first-cell").says("(0,0)");
}

fn objects(line: &str) -> Vec<Value> {
    run(line).exits(0).out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_trace_has_a_line_per_expansion_before_the_result() {
    let choices = run("jewels solve DREREDEDR --strategy none").exits(2).err;
    let choices = choices.trim_end().split_once("choices are ").unwrap().1.replace("algebra, ", "");
    assert_eq!(choices, SEARCHES.join(", "));
    for strategy in SEARCHES {
        let mut lines =
            objects(&format!("jewels solve DREREDEDR --strategy {strategy} --trace 10000 --json"));
        let result = lines.pop().unwrap();
        assert_eq!(result["expanded"], lines.len(), "{strategy}");
        assert_eq!(lines[lines.len() - 1]["step"], lines.len());
        assert_eq!(lines[0]["pendant"], "DREREDEDR");
        assert_eq!(lines[0]["estimate"].is_null(), !["astar", "greedy"].contains(&strategy));
        assert_eq!(lines[0]["depth_limit"] == 1, strategy.starts_with("ids"));
        assert_eq!(lines[1]["side"] == "goal", strategy == "bidirectional");
    }
}

#[test]
fn trace_never_swallows_the_pendant() {
    for (arguments, steps) in [
        ("--trace DREREDEDR", 30),
        ("--trace DRE RED EDR", 30),
        ("DREREDEDR --trace", 30),
        ("--trace 5 DRE RED EDR", 5),
        ("--trace=5 DREREDEDR", 5),
        ("EEEEEEEEE --trace", 0),
    ] {
        assert_eq!(
            objects(&format!("jewels solve {arguments} --json")).len(),
            steps + 1,
            "{arguments}"
        );
    }
    for steps in ["0", "-1", "all", "1.5", "1000001"] {
        run(&format!("jewels solve DREREDEDR --trace {steps}")).exits(2).says("error: --trace: ");
    }
    run("jewels solve --trace").exits(2).says("no pendant");
}

#[test]
fn a_trace_says_what_it_leaves_out() {
    run("jewels solve RRDREDEER --strategy ids --trace 3")
        .exits(0)
        .prints("the first 3 of")
        .prints("derived");
    run("jewels solve DREREDEDR --strategy algebra --trace").exits(0).says("does not search");
    run("jewels solve DR --board 1x2 --strategy ids --trace").exits(1).says("no steps");
}

#[test]
fn a_heuristic_is_checked_before_any_search() {
    let expanded = |heuristic| {
        objects(&format!("jewels solve DREREDEDR --strategy astar --heuristic {heuristic} --json"))
            [0]["expanded"]
            .clone()
    };
    assert_eq!(["none", "need", "exact"].map(expanded), [582, 10, 4]);
    run("jewels solve DREREDEDR --heuristic none").exits(0).says("affects only astar and greedy");
    let large = format!(
        "jewels solve {} --board 5x5 --strategy bfs,greedy --heuristic exact",
        "D".repeat(25)
    );
    assert_eq!(run(&large).exits(2).says("--heuristic: exact distances").out, "");
}

#[test]
fn several_strategies_are_set_side_by_side() {
    let out = run("jewels solve DREREDEDR --strategy dls,bfs --depth-limit 3").exits(3).out;
    let rows: Vec<_> = out
        .lines()
        .skip_while(|line| !line.contains("peak_stored"))
        .skip(1)
        .take(2)
        .map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(rows, ["dls cutoff 91 819 0 0 28", "bfs solved 4 182 1,637 400 583 583 6.08"]);
    assert_eq!(objects("jewels solve DREREDEDR --strategy dls,bfs --json").len(), 2);
}

/// The frames of the pendants in a picture, as left, top, right and bottom on the slide.
fn frames(svg: &str) -> Vec<[f64; 4]> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let frame = |node: roxmltree::Node| {
        let numbers = node.attribute("d")?.strip_suffix('Z')?.split(['M', ' ']);
        let numbers: Vec<_> =
            numbers.filter_map(|word| Some(word.parse::<f64>().ok()? / 4.0)).collect();
        let [left, top, right, level, _, bottom, _, _] = numbers[..] else { return None };
        // Jewels and the boxes round siblings have fills of their own, and the key lies below.
        let is_frame = ["#FFFFFF", "#E6F1FA", "#FFDD80"].contains(&node.attribute("fill")?);
        (is_frame && level == top && top < 805.0).then_some([left, top, right, bottom])
    };
    document.descendants().filter_map(frame).collect()
}

#[test]
fn every_tree_keeps_its_pendants_apart_and_on_the_slide() {
    let lab = Lab::new();
    for (pendant, status) in [
        ("DR/RE --board 2x2", 0),
        ("DREREDEDR", 0),
        ("EEEEEEEEE", 0),
        ("BBAAAA --board 1x6 --jewels ABCDEFGHI --max-nodes 999 --method search", 3),
    ] {
        lab.run(&format!("jewels solve {pendant} --tree t.svg --strategy {}", SEARCHES.join(",")))
            .exits(status);
        for strategy in SEARCHES {
            let name = format!("t-{strategy}.svg");
            let frames = frames(&lab.read(&name));
            std::fs::remove_file(lab.path(&name)).unwrap();
            assert!(!frames.is_empty(), "{strategy} from {pendant}");
            assert_eq!(frames.len() == 1, pendant == "EEEEEEEEE");
            for (index, [left, top, right, bottom]) in frames.iter().enumerate() {
                assert!(*left > 20.0 && *right < 1580.0 && *top > 120.0 && *bottom < 800.0);
                let is_apart = |other: &[f64; 4]| {
                    other[0] > *right || other[2] < *left || other[1] > *bottom || other[3] < *top
                };
                assert!(frames[..index].iter().all(is_apart), "{strategy} from {pendant}");
            }
        }
    }
}

#[test]
fn a_tree_is_whole_or_says_that_it_is_not() {
    let lab = Lab::new();
    let result = lab.run("jewels solve DR/RE --board 2x2 --tree t.svg --json").json();
    let svg = lab.read("t.svg");
    assert!(svg.contains("The whole search: 9 expansions"));
    assert_eq!(result["generated"], frames(&svg).len() - 1);
    // The legend has a dashed frame too.
    assert_eq!(result["frontier"], svg.matches("dasharray").count() - 1);
    lab.run("jewels solve DREREDEDR --tree t.svg").exits(0);
    assert!(lab.read("t.svg").contains("Only the first 10 of 182 expansions"));
}

#[test]
fn a_tree_replaces_only_an_unchanged_tree() {
    let lab = Lab::new();
    for name in ["t.svg", "t.PNG", "t.pdf"] {
        let line = format!("jewels solve DR/RE --board 2x2 --tree {name}");
        lab.run(&line).exits(0);
        lab.run(&line).exits(0);
        let mut edited = std::fs::read(lab.path(name)).unwrap();
        assert_eq!(
            edited.starts_with(b"\x89PNG") && edited.ends_with(b"IEND\xAE\x42\x60\x82"),
            name == "t.PNG"
        );
        edited[100] ^= 1;
        lab.write(name, &edited);
        assert_eq!(lab.run(&line).exits(2).says("this file exists").out, "");
        assert_eq!(std::fs::read(lab.path(name)).unwrap(), edited);
    }
    lab.run("jewels solve DREREDEDR --tree t.gif").exits(2).says(".svg, .png or .pdf");
    lab.run("jewels solve DREREDEDR --tree nowhere/t.svg").exits(2).says("no such folder");
    lab.run("jewels solve DREREDEDR --tree a.svg --strategy algebra").exits(2).says("no tree");
}

#[test]
fn the_tree_in_the_manual_equals_a_fresh_one() {
    let lab = Lab::new();
    lab.run("jewels solve DR/RE --board 2x2 --tree search-tree.svg").exits(0);
    assert!(
        lab.read("search-tree.svg")
            == std::fs::read_to_string(project("docs/search-tree.svg")).unwrap()
    );
}

#[test]
fn the_textbook_searches_give_the_same_table() {
    let lab = Lab::after(
        "[jewels.x]\nboard = '2x3'\nstrategies = ['bfs', 'bidirectional']\nmethod = 'search'",
    );
    let mut textbook = lab.command("run c.toml --out textbook");
    Ran::of(textbook.env("PUZZLELAB_TEXTBOOK", "1")).exits(0);
    assert_same(&lab.tables("results/c"), &lab.tables("textbook"));
}
