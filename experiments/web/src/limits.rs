//! How much the server takes on. The manual's page on limits states these.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use axum::http::StatusCode;

use crate::reply::Refusal;

pub const MEGABYTE: usize = 1_000_000;
/// For the files of one job together.
pub const MAX_UPLOAD: usize = 100 * MEGABYTE;
/// They come in base64, with their names.
pub const MAX_BODY: usize = MAX_UPLOAD / 3 * 4 + 5 * MEGABYTE;
pub const MAX_FILES: usize = 5_000;
pub const MAX_RECORDS: usize = 20_000;
pub const MAX_RUNNING: usize = 4;
pub const MAX_GAMES: usize = 8;
pub const MAX_KEPT: usize = 200;
pub const MAX_MEMORY: usize = 2_000 * MEGABYTE;

/// Something that there is only so much of.
#[derive(Clone)]
pub struct Quota {
    left: Arc<AtomicUsize>,
    when_full: Arc<str>,
}

/// A part of a quota, which is given back when this is dropped.
pub struct Share(Arc<AtomicUsize>, usize);

impl Quota {
    pub fn new(size: usize, when_full: String) -> Self {
        Self {
            left: Arc::new(size.into()),
            when_full: format!("the server is full: {when_full}").into(),
        }
    }

    pub fn take(&self, amount: usize) -> Result<Share, Refusal> {
        match self
            .left
            .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(amount))
        {
            Ok(_) => Ok(Share(self.left.clone(), amount)),
            Err(_) => Err(Refusal::new(
                StatusCode::SERVICE_UNAVAILABLE,
                &*self.when_full,
            )),
        }
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.0.fetch_add(self.1, Relaxed);
    }
}
