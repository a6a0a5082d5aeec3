//! Settings whose choices have names.

/// A word that names none of a setting's choices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{found:?} is not one of {}", choices.join(", "))]
pub struct UnknownName {
    pub(crate) found: String,
    pub(crate) choices: Vec<&'static str>,
}

/// Defines a setting whose choices have names that are printed and parsed. The first is the
/// default.
macro_rules! named_choices {
    (
        $(#[$doc:meta])* $name:ident { $($(#[$choice_doc:meta])* $choice:ident = $text:literal,)+ }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name { $($(#[$choice_doc])* $choice,)+ }

        impl $name {
            /// Every choice, the default first.
            pub const ALL: &[Self] = &[$(Self::$choice),+];

            /// The choice's name on the command line and in files.
            pub fn name(self) -> &'static str {
                match self { $(Self::$choice => $text,)+ }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0]
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::UnknownName;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let is_named = |choice: &Self| choice.name().eq_ignore_ascii_case(text);
                Self::ALL.iter().copied().find(is_named).ok_or_else(|| $crate::UnknownName {
                    found: text.to_owned(),
                    choices: vec![$($text),+],
                })
            }
        }
    };
}
pub(crate) use named_choices;
