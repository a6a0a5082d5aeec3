#![doc = include_str!("../README.md")]

mod batch;
mod http;
mod job;
mod life;
mod limits;
mod order;
mod page;
mod reply;
mod routes;
mod spoof;
mod store;
mod tangram;

pub use http::Server;
