//! The names by which enums are printed and parsed.

/// Gives an enum `ALL`, `name`, `Display` and a `FromStr` that ignores letter case.
macro_rules! variant_names {
    ($name:ident { $($variant:ident = $text:literal,)+ }) => {
        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name on the command line and in files.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::TournamentError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let is_named = |variant: &Self| variant.name().eq_ignore_ascii_case(text);
                Self::ALL.iter().copied().find(is_named).ok_or_else(|| {
                    let names = [$($text),+].join(", ");
                    $crate::TournamentError::Setting(format!("{text:?} is not one of {names}"))
                })
            }
        }
    };
}
pub(crate) use variant_names;
