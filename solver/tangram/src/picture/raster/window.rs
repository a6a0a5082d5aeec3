//! A convex part of an image: all of it, or the inside of a card.

use std::ops::Range;

use super::ground::{Pixel, premultiplied};
use crate::Point;
use crate::geometry::{bounds, sides};

/// Its coordinates count from the top-left corner of its bounding box.
pub(super) struct Window<'a> {
    pixels: &'a [Pixel],
    stride: usize,
    pub corner: [usize; 2],
    pub width: usize,
    pub height: usize,
    /// The part of each row that is inside.
    spans: Vec<Range<usize>>,
}

impl<'a> Window<'a> {
    pub fn whole(width: usize, pixels: &'a [Pixel]) -> Self {
        let height = pixels.len() / width;
        Self {
            pixels,
            stride: width,
            corner: [0, 0],
            width,
            height,
            spans: vec![0..width; height],
        }
    }

    /// The pixels inside `hull`, which is in the image's coordinates. `None` if there are few.
    pub fn inside(&self, hull: &[Point]) -> Option<Self> {
        let [low, high] = bounds(hull.iter().copied());
        let corner = [low.x.ceil() as usize, low.y.ceil() as usize];
        let width = (high.x as usize).min(self.stride).checked_sub(corner[0])?;
        let rows = corner[1]..(high.y as usize).min(self.pixels.len() / self.stride);
        let span = |row: usize| {
            let y = row as f64 + 0.5;
            let crossing = sides(hull).filter(|it| (it.from.y > y) != (it.to.y > y));
            let [from, to] = bounds(crossing.map(|it| it.at((y - it.from.y) / it.step().y)));
            let local = |x: f64| (x as usize).saturating_sub(corner[0]).min(width);
            local(from.x.ceil())..local(to.x).max(local(from.x.ceil()))
        };
        (width.min(rows.len()) >= 16).then(|| Self {
            corner,
            width,
            height: rows.len(),
            spans: rows.map(span).collect(),
            ..*self
        })
    }

    /// Its top-left corner in the image.
    pub fn origin(&self) -> Point {
        Point::new(self.corner[0] as f64, self.corner[1] as f64)
    }

    pub fn bounds(&self) -> [Point; 2] {
        let size = Point::new(self.width as f64, self.height as f64);
        [self.origin(), self.origin() + size]
    }

    pub fn span(&self, y: usize) -> Range<usize> {
        self.spans[y].clone()
    }

    pub fn holds(&self, x: usize, y: usize) -> bool {
        self.spans.get(y).is_some_and(|span| span.contains(&x))
    }

    #[inline]
    pub fn pixel(&self, x: usize, y: usize) -> Pixel {
        match self.pixels[(self.corner[1] + y) * self.stride + self.corner[0] + x] {
            opaque @ [.., u8::MAX] => opaque,
            pixel => premultiplied(pixel),
        }
    }

    /// The outermost pixels, one side after another.
    pub fn border(&self) -> Vec<[usize; 2]> {
        let rows = || (0..self.height).filter(|&y| !self.spans[y].is_empty());
        let exposed = |step: usize| {
            rows().flat_map(move |y| {
                let (own, next) = (self.span(y), self.spans.get(y.wrapping_add(step)));
                let next = next.cloned().unwrap_or(own.end..own.end);
                let beyond =
                    (own.start..next.start.min(own.end)).chain(next.end.max(own.start)..own.end);
                beyond.map(move |x| [x, y])
            })
        };
        (exposed(usize::MAX).chain(exposed(1)))
            .chain(rows().map(|y| [self.spans[y].start, y]))
            .chain(rows().map(|y| [self.spans[y].end - 1, y]))
            .collect()
    }
}
