//! The messages between the driver and the probe. `probe/src/protocol.d.ts` is generated from these types.
//!
//! In a request, a field that is `None` is absent. In a response, it is `null`.

/// Defines types that the driver sends.
macro_rules! request_types {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, serde::Serialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

/// Defines types that the probe sends.
macro_rules! response_types {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        $item
    )*};
}

mod assertion;
#[cfg(test)]
mod declarations;
mod envelope;
mod operations;
mod values;

pub(crate) use assertion::*;
pub(crate) use envelope::*;
pub(crate) use operations::*;
pub(crate) use values::*;
