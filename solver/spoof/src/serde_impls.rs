//! Serde for the types that are written as text or checked when read.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    AfterDraw, AfterHit, CallSet, Calls, CfrVariant, Ending, FirstFist, Method, OnHit, Policy,
    Preset, State,
};

macro_rules! as_text {
    ($($name:ty),+) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(Error::custom)
            }
        }
    )+};
}
as_text!(
    State, Ending, AfterDraw, Calls, OnHit, AfterHit, FirstFist, Preset, Method, CfrVariant
);

/// As a list of totals.
impl Serialize for CallSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.iter().collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for CallSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let calls = Vec::<u8>::deserialize(deserializer)?;
        let set: Self = calls.iter().copied().collect();
        match calls.into_iter().find(|&call| !set.contains(call)) {
            Some(call) => Err(Error::custom(format!("{call} is too large for a total"))),
            None => Ok(set),
        }
    }
}

/// As the bytes of [`Policy::to_bytes`].
impl Serialize for Policy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_bytes().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Policy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_bytes(&Vec::<u8>::deserialize(deserializer)?).map_err(Error::custom)
    }
}
