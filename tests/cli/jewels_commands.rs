//! Solving, tracing and drawing one pendant.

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
    run("jewels solve DREREDEDR --first-cell 0").exits(0).says("\n4 4 5 7\n");
    run("jewels solve DREREDEDR --first-cell (1,1)").says("start  (2,2)  (2,2)  (2,3)  (3,2)");
    assert_eq!(run("jewels solve DEDEEEDED --first-cell 1 --json").json()["moves"][0], "B2");
    let cast = run("jewels cast DREREDEDR 5 5 6 8 --first-cell 1 --json").json();
    assert_eq!([&cast["verdict"], &cast["moves"][3]], ["shortest", "B3"]);
    run("jewels cast DREREDEDR 4 4 5 7").exits(2).says("would be right with --first-cell 0");
    run("jewels cast B2 DREREDEDR").exits(2).says("give the pendant first");
    run("jewels solve DREREDEDR --first-cell 2").exits(2).says("--first-cell").says("(0,0)");
}
