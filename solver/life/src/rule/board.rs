//! Finite boards, in Golly's notation: what follows the colon in `B3/S23:T30,20`.

use std::fmt;

use crate::{Bounds, Cell};

const MAX_CELLS: u64 = 1 << 28;
const UNKNOWN: &str = "has a board that is none of :T30,20 (a torus), :P30,20 (walls), :K30*,20 \
    (a Klein bottle), :C30,20 (a cross-surface) and :S30 (a sphere)";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Topology {
    Walls,
    Torus,
    KleinBottle,
    CrossSurface,
    Sphere,
}

const LETTERS: [(char, Topology); 5] = [
    ('P', Topology::Walls),
    ('T', Topology::Torus),
    ('K', Topology::KleinBottle),
    ('C', Topology::CrossSurface),
    ('S', Topology::Sphere),
];

/// The top and bottom edges, or the left and right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Edges {
    length: u32,
    is_twisted: bool,
    shift: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    topology: Topology,
    across: Edges,
    down: Edges,
}

impl Edges {
    fn parse(text: &str) -> Option<Self> {
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        Some(Self {
            length: length.strip_suffix('*').unwrap_or(length).parse().ok()?,
            is_twisted: length.ends_with('*'),
            shift: if shift.is_empty() {
                0
            } else {
                shift.parse().ok()?
            },
        })
    }

    /// Where the place `along` these edges comes out, after crossing the first (-1) or the last (1).
    fn crossed(self, along: i64, side: i64) -> i64 {
        match self.is_twisted {
            true => i64::from(self.length) - 1 - along - i64::from(self.shift),
            false => along + side * i64::from(self.shift),
        }
    }
}

impl Board {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let has_letter = |it: &&(char, Topology)| text.starts_with(it.0.to_ascii_lowercase());
        let (topology, sizes) = (
            LETTERS.iter().find(has_letter).ok_or(UNKNOWN)?.1,
            &text[1..],
        );
        let (across, down) = sizes.split_once(',').unwrap_or((sizes, sizes));
        let (mut across, mut down) = Edges::parse(across)
            .zip(Edges::parse(down))
            .ok_or(UNKNOWN)?;
        if across.length == 0 || down.length == 0 {
            return Err("is on an endless tube or strip, which is not supported");
        } else if u64::from(across.length) * u64::from(down.length) > MAX_CELLS {
            return Err("is on a board of more than 2^28 cells");
        }
        let is_plain = |it: Edges| !it.is_twisted && it.shift == 0;
        let is_twisted =
            |it: Edges| it.is_twisted && (it.shift == 0 || it.length.is_multiple_of(2));
        let is_valid = match topology {
            Topology::Torus => {
                !across.is_twisted && !down.is_twisted && (across.shift == 0 || down.shift == 0)
            }
            Topology::KleinBottle => {
                (is_twisted(across) && is_plain(down)) || (is_plain(across) && is_twisted(down))
            }
            Topology::Sphere => is_plain(across) && across == down,
            _ => is_plain(across) && is_plain(down),
        };
        // As in Golly, any shift of a twisted edge is one of 1.
        for edges in [&mut across, &mut down]
            .into_iter()
            .filter(|it| it.is_twisted)
        {
            edges.shift = (edges.shift != 0).into();
        }
        is_valid
            .then_some(Self {
                topology,
                across,
                down,
            })
            .ok_or(UNKNOWN)
    }

    pub fn bounds(self) -> Bounds {
        let [width, height] = [self.across, self.down].map(|it| i64::from(it.length));
        let first = Cell::new(-(width / 2), -(height / 2));
        Bounds {
            first,
            last: first.plus(Cell::new(width - 1, height - 1)),
        }
    }

    /// The cell that is seen at `place`, which is just off the board. Both count from its corner.
    pub fn seen_at(self, place: Cell) -> Option<Cell> {
        let [width, height] = [self.across, self.down].map(|it| i64::from(it.length));
        let (Cell { x, y }, sides) = (
            place,
            (place.x.div_euclid(width), place.y.div_euclid(height)),
        );
        let (x, y) = match (self.topology, sides) {
            (Topology::Walls, _) => return None,
            (Topology::CrossSurface | Topology::Sphere, (-1 | 1, -1 | 1)) => {
                (x - sides.0, y - sides.1)
            }
            (Topology::CrossSurface, (0, _)) => (width - 1 - x, y),
            (Topology::CrossSurface, _) => (x, height - 1 - y),
            (Topology::Sphere, _) => (y - sides.1, x - sides.0),
            _ => (
                if sides.1 == 0 {
                    x
                } else {
                    self.across.crossed(x, sides.1)
                },
                if sides.0 == 0 {
                    y
                } else {
                    self.down.crossed(y, sides.0)
                },
            ),
        };
        Some(Cell::new(x.rem_euclid(width), y.rem_euclid(height)))
    }
}

impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            self.length,
            if self.is_twisted { "*" } else { "" }
        )?;
        match self.shift {
            0 => Ok(()),
            shift => write!(f, "{shift:+}"),
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = LETTERS
            .iter()
            .find(|it| it.1 == self.topology)
            .map_or('P', |it| it.0);
        match self.topology {
            Topology::Sphere => write!(f, "{letter}{}", self.across),
            _ => write!(f, "{letter}{},{}", self.across, self.down),
        }
    }
}
