//! Tests that run the program as its users do.

mod charts;
mod commands;
mod dice_commands;
mod docs;
mod expected;
mod jewels_commands;
mod lab;
mod limits;
mod machines;
mod narrowing;
mod other_programs;
mod problems;
mod released;
mod reports;
mod resuming;
mod safety;
mod shards;
mod tables;
mod warnings;
