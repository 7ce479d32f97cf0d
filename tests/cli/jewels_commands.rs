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
