//! Tests that run the program as its users do.

mod cases;
mod charts;
mod commands;
mod deals;
mod dice_commands;
mod docs;
mod expected;
mod families;
mod figures;
mod jewels_commands;
mod lab;
mod limits;
mod machines;
mod marking;
mod narrowing;
mod other_programs;
mod problems;
mod questions;
mod released;
mod reports;
mod resuming;
mod safety;
mod shards;
mod sql;
mod tables;
mod warnings;
