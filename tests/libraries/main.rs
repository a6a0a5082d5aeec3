//! Tests of `parlor-formats` and `parlor-jobs`, used as a front other than the command line would.

mod jobs;
mod tables;
