//! Silhouettes as parts, and as well-known text.

use std::fmt;
use std::str::FromStr;

use super::{Silhouette, SilhouetteError};
use crate::Point;
use crate::geometry::{sides, signed_area};

impl Silhouette {
    /// Each outline, followed by its holes.
    pub(crate) fn parts(&self) -> Vec<Vec<&[Point]>> {
        let (outlines, holes): (Vec<_>, Vec<_>) =
            (self.rings.iter()).partition(|ring| signed_area(ring) > 0.0);
        let mut parts: Vec<Vec<&[Point]>> = outlines.iter().map(|ring| vec![&ring[..]]).collect();
        for hole in holes {
            // A hole's vertex may touch its outline, but the middle of a side cannot.
            let probe = (hole[0] + hole[1]) * 0.5;
            let around = (parts.iter_mut())
                .filter(|part| sides(part[0]).map(|side| side.winding(probe)).sum::<i32>() != 0);
            if let Some(part) =
                around.min_by(|a, b| signed_area(a[0]).total_cmp(&signed_area(b[0])))
            {
                part.push(hole);
            }
        }
        parts
    }

    /// A `POLYGON` or `MULTIPOLYGON`, at full precision.
    pub fn to_wkt(&self) -> String {
        fn list(items: impl Iterator<Item = String>) -> String {
            format!("({})", items.collect::<Vec<_>>().join(", "))
        }
        let ring = |ring: &&[Point]| {
            let closed = ring.iter().chain(ring.first());
            list(closed.map(|point| format!("{} {}", point.x + 0.0, point.y + 0.0)))
        };
        let polygon = |rings: &Vec<&[Point]>| list(rings.iter().map(ring));
        match self.parts().as_slice() {
            [only] => format!("POLYGON {}", polygon(only)),
            parts => format!("MULTIPOLYGON {}", list(parts.iter().map(polygon))),
        }
    }
}

/// As [`to_wkt`](Silhouette::to_wkt).
impl fmt::Display for Silhouette {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_wkt())
    }
}

/// As [`from_wkt`](Silhouette::from_wkt).
impl FromStr for Silhouette {
    type Err = SilhouetteError;

    fn from_str(text: &str) -> Result<Self, SilhouetteError> {
        Self::from_wkt(text)
    }
}

/// As well-known text, which keeps the outline but not exact multiples of √2 or a pixel size.
#[cfg(feature = "serde")]
impl serde::Serialize for Silhouette {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Silhouette {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_wkt(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
