//! Serde for the types that are stored as text.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Connectivity, Engine, Format, Kind, Pattern, Period, Rule, Symmetry};

macro_rules! serialize_by_display {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )*};
}

macro_rules! deserialize_by_parsing {
    ($($type:ty),*) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
            }
        }
    )*};
}

serialize_by_display!(Connectivity, Engine, Format, Kind, Period, Rule, Symmetry);
deserialize_by_parsing!(Connectivity, Engine, Format, Kind, Pattern, Rule, Symmetry);

/// As the text of a macrocell file, the one format that keeps the position and holds any size.
impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut text = crate::formats::write_macrocell(self);
        if let Some(name) = self.name() {
            text += &format!("#N {name}\n");
        }
        serializer.serialize_str(&text)
    }
}
