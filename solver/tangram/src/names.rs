//! The names of enum variants, as the command line and the output spell them.

/// Text that is not the name of any variant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected one of {}, found {found:?}", expected.join(", "))]
pub struct ParseNameError {
    pub(crate) expected: &'static [&'static str],
    pub(crate) found: String,
}

/// Gives an enum `ALL`, `name`, `Display` and a `FromStr` that ignores letter case.
macro_rules! named_variants {
    ($type:ty { $($variant:ident => $name:literal),+ $(,)? }) => {
        impl $type {
            /// Every variant, in the order of declaration.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The name on the command line and in output, one of:
            ///
            $(#[doc = concat!("- `", $name, "`")])+
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::ParseNameError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let found = Self::ALL.iter().find(|it| it.name().eq_ignore_ascii_case(text));
                found.copied().ok_or_else(|| $crate::ParseNameError {
                    expected: &[$($name),+],
                    found: text.to_owned(),
                })
            }
        }
    };
}

pub(crate) use named_variants;
