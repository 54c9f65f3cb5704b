//! How a message is declared, so that every one can grow in the same way.

use crate::text::{MAX_CHAT, MAX_NAME, printable};

/// Declares structs that can gain fields. Those in parentheses are required, and are the arguments
/// of `new`. Those in braces may be left out on the wire, and each has a setter of its own name.
/// A new field goes last, in the braces.
macro_rules! messages {
    ($(
        $(#[$about:meta])*
        $name:ident($($(#[$required_about:meta])* $required:ident: $required_type:ty,)*)
        {$($(#[doc = $doc:literal])* $(#[serde($($how:tt)*)])? $optional:ident: $optional_type:ty,)*}
    )*) => {$(
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$required_about])* pub $required: $required_type,)*
            $($(#[doc = $doc])* #[serde(default $(, $($how)*)?)] pub $optional: $optional_type,)*
        }

        #[allow(clippy::new_without_default, clippy::too_many_arguments)]
        impl $name {
            /// One with its required fields alone.
            pub fn new($($required: impl Into<$required_type>),*) -> Self {
                Self { $($required: $required.into(),)* $($optional: Default::default(),)* }
            }

            $(
                $(#[doc = $doc])*
                #[must_use]
                pub fn $optional(mut self, $optional: impl Into<$optional_type>) -> Self {
                    self.$optional = $optional.into();
                    self
                }
            )*
        }

        impl $crate::v2::define::Tidy for $name {
            fn tidy(&mut self, _: &str) {
                $(self.$required.tidy(stringify!($required));)*
                $(self.$optional.tidy(stringify!($optional));)*
            }
        }
    )*};
}

/// Declares the enum of all requests or events. bincode numbers the variants in order, so a new
/// one is appended.
macro_rules! message_enum {
    (
        $(#[$about:meta])*
        $name:ident {$($(#[$variant_about:meta])* $variant:ident $(($body:ident))?,)*}
    ) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_about])* $variant $(($body))?,)*
        }

        impl $crate::v2::define::Tidy for $name {
            fn tidy(&mut self, field: &str) {
                $($(if let Self::$variant(body) = self {
                    <$body>::tidy(body, field);
                })?)*
            }
        }
    };
}

/// Lets each of these bodies be sent as it is.
macro_rules! bodies_of {
    ($name:ident: $($body:ident)*) => {$(
        impl From<$body> for $name {
            fn from(body: $body) -> Self {
                Self::$body(body)
            }
        }
    )*};
}

/// Says that these types hold no text to print.
macro_rules! without_text {
    ($($plain:ty),*) => {$(
        impl $crate::v2::define::Tidy for $plain {
            fn tidy(&mut self, _: &str) {}
        }
    )*};
}

pub(super) use {bodies_of, message_enum, messages, without_text};

/// Makes every text in a value printable and of bounded length.
pub(super) trait Tidy {
    fn tidy(&mut self, field: &str);
}

impl Tidy for String {
    fn tidy(&mut self, field: &str) {
        let longest = match field {
            "text" | "message" | "note" | "advice" | "summary" | "clue" | "link" | "modules" => {
                MAX_CHAT
            }
            "flaw" | "title" | "notes" => MAX_CHAT,
            "content" | "comment" | "place" | "moves" | "instead" => usize::MAX,
            // A name, with room for what a server adds to tell equal ones apart.
            _ => 2 * MAX_NAME,
        };
        *self = printable(self).chars().take(longest).collect();
    }
}

impl<T: Tidy> Tidy for Option<T> {
    fn tidy(&mut self, field: &str) {
        if let Some(value) = self {
            value.tidy(field);
        }
    }
}

impl<T: Tidy> Tidy for Vec<T> {
    fn tidy(&mut self, field: &str) {
        self.iter_mut().for_each(|value| value.tidy(field));
    }
}

without_text!(bool, u16, u32, u64, i32, f64, crate::BySide<u64>, crate::BySide<i32>);
without_text!(crate::Cell, crate::Clock, crate::Level, crate::Outcome, crate::Reason);
without_text!(crate::Rules, crate::Side, crate::Swap2Choice, crate::Swap2Step);
