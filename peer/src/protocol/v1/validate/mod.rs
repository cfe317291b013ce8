//! Finds protocol violations in the client's frames.

pub(super) mod rules;
pub(super) mod schema;
