//! Contour tracing by marching squares, the plane form of Lorensen and Cline (1987), *Marching
//! cubes: a high resolution 3D surface construction algorithm*.
//!
//! Each contour is followed from start to end. Foreground pixels that meet at a corner are
//! connected. A vertex is placed between two pixels by how much of each is covered.

use super::threshold::Foreground;
use crate::Point;

/// Every contour, with the foreground on its left and a vertex for each pixel side that it follows.
/// One with more than `max_points` is cut off just past that many.
pub(super) fn all(foreground: &Foreground, max_points: usize) -> impl Iterator<Item = Vec<Point>> {
    // Every contour follows the low-y side of some pixel, so marking only those sides is enough to
    // trace each one once.
    let mut is_traced = vec![false; foreground.contrast.width * foreground.contrast.height];
    let pixels = (0..foreground.contrast.height as i32)
        .flat_map(|y| (0..foreground.contrast.width as i32).map(move |x| [x, y]));
    pixels.filter_map(move |start| {
        let index = |[x, y]: [i32; 2]| y as usize * foreground.contrast.width + x as usize;
        if !foreground.covers(start)
            || foreground.covers([start[0], start[1] - 1])
            || is_traced[index(start)]
        {
            return None;
        }
        let (mut pixel, mut outward, mut ring) = (start, [0, -1], Vec::new());
        loop {
            is_traced[index(pixel)] |= outward == [0, -1];
            let [middle, way] = [pixel, outward].map(|[x, y]| Point::new(x.into(), y.into()));
            ring.push(
                middle
                    + Point::new(0.5, 0.5)
                    + way * (0.5 + foreground.edge_offset(pixel, outward)),
            );
            let forward = [-outward[1], outward[0]];
            let ahead = [pixel[0] + forward[0], pixel[1] + forward[1]];
            let across = [ahead[0] + outward[0], ahead[1] + outward[1]];
            (pixel, outward) = match (foreground.covers(ahead), foreground.covers(across)) {
                (_, true) => (across, forward.map(|part| -part)),
                (true, false) => (ahead, outward),
                (false, false) => (pixel, forward),
            };
            if (pixel, outward) == (start, [0, -1]) || ring.len() > max_points {
                return Some(ring);
            }
        }
    })
}
