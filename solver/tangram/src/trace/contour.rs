//! Following the edge of the ink, to a fraction of a pixel.

use super::Ink;
use crate::Point;

/// Every ring of the edge, with the ink on its left and a point for each side of a pixel.
pub(super) fn all(ink: &Ink) -> impl Iterator<Item = Vec<Point>> {
    // Every ring runs along the low-y side of some pixel, and that is where it is marked.
    let mut is_traced = vec![false; ink.width * ink.height];
    let pixels = (0..ink.height as i32).flat_map(|y| (0..ink.width as i32).map(move |x| [x, y]));
    pixels.filter_map(move |start| {
        let index = |[x, y]: [i32; 2]| y as usize * ink.width + x as usize;
        if !ink.covers(start) || ink.covers([start[0], start[1] - 1]) || is_traced[index(start)] {
            return None;
        }
        let (mut pixel, mut outward, mut ring) = (start, [0, -1], Vec::new());
        loop {
            is_traced[index(pixel)] |= outward == [0, -1];
            let [middle, way] = [pixel, outward].map(|[x, y]| Point::new(x.into(), y.into()));
            ring.push(middle + Point::new(0.5, 0.5) + way * (0.5 + ink.overhang(pixel, outward)));
            let forward = [-outward[1], outward[0]];
            let ahead = [pixel[0] + forward[0], pixel[1] + forward[1]];
            let across = [ahead[0] + outward[0], ahead[1] + outward[1]];
            (pixel, outward) = match (ink.covers(ahead), ink.covers(across)) {
                (_, true) => (across, forward.map(|part| -part)),
                (true, false) => (ahead, outward),
                (false, false) => (pixel, forward),
            };
            if (pixel, outward) == (start, [0, -1]) {
                return Some(ring);
            }
        }
    })
}
