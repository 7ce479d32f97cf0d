//! Solving, tracing and drawing one pendant.
