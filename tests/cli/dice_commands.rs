//! Rating, checking and typing one problem.
