//! Enums whose variants have names in flags, files and records.

/// Defines an enum with `ALL`, `name`, `Display`, a `FromStr` that ignores case, and serde's traits.
#[macro_export]
macro_rules! choices {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $choice:ident = $text:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($(#[$doc])* #[serde(rename = $text)] $choice,)+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$choice),+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$choice => $text,)+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let found = Self::ALL.iter().find(|it| it.name().eq_ignore_ascii_case(text));
                found.copied().ok_or_else(|| format!("expected {}", [$($text),+].join(", ")))
            }
        }
    };
}
