//! Tests of the public interface, as one executable.

mod plain;
mod random_figures;
mod searching;
mod silhouettes;
mod verifying;
