//! The syntax shared by all of Understudy's YAML files: loading, diagnostics, shorthands and durations.
//!
//! A `String` field accepts an unquoted number or `yes` as text. Avoid serde's `flatten` and `untagged`, which lose the
//! location of an error. Use [`Short`] and [`Many`] instead.

mod diagnostic;
mod duration;
mod forms;
mod shorthand;
mod source;

pub use diagnostic::{Diagnostic, did_you_mean};
pub use duration::Duration;
pub(crate) use forms::{DeserializeByShape, Scalar};
pub(crate) use shorthand::SingleEntry;
pub use shorthand::{Many, Short, Shorthand};
pub use source::{MAX_FILE_BYTES, Source, to_yaml};

/// A predicate for `#[serde(skip_serializing_if = "is_default")]`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Removes the null fields of `object`. Nested objects are not changed.
pub fn remove_null_fields(mut object: serde_json::Value) -> serde_json::Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}
