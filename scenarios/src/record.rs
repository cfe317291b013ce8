//! Macros that declare the language's map and enum types.

/// Declares structs that reject unknown keys, have a JSON Schema, and omit default values when serialized.
///
/// `?field` is optional. `Name(field)` lets [`crate::Short`] parse a bare value as that field.
macro_rules! record {
    ($($(#[$meta:meta])* $name:ident $(($key:ident))? { $($fields:tt)* })+) => {$(
        record!(@fields [$(#[$meta])* pub struct $name] [] $($fields)*);
        $(impl $crate::Shorthand for $name {
            const KEY: &str = stringify!($key);
        })?
    )+};
    (@fields $head:tt [$($parsed:tt)*] $(#[$meta:meta])* ?$field:ident: $type:ty, $($rest:tt)*) => {
        record!(@fields $head [
            $($parsed)* $(#[$meta])* #[serde(default, skip_serializing_if = "crate::is_default")] pub $field: $type,
        ] $($rest)*);
    };
    (@fields $head:tt [$($parsed:tt)*] $(#[$meta:meta])* $field:ident: $type:ty, $($rest:tt)*) => {
        record!(@fields $head [$($parsed)* $(#[$meta])* pub $field: $type,] $($rest)*);
    };
    (@fields [$(#[$meta:meta])* pub struct $name:ident] [$($parsed:tt)*]) => {
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields)]
        $(#[$meta])*
        pub struct $name { $($parsed)* }
    };
}

/// Declares unit-only enums that serialize in snake case, as in ACP. The first variant is the default.
macro_rules! keyword_enum {
    ($($(#[$meta:meta])* $name:ident { $first:ident $(, $variant:ident)* $(,)? })+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "snake_case")]
        #[allow(missing_docs, reason = "the variants are ACP's own names")]
        pub enum $name { #[default] $first, $($variant),* }
    )+};
}
