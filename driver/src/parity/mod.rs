//! The `parity` step: a turn with one feature in it, compared with a control turn that lacks the feature.

mod control;
mod row;
mod turn;

pub(crate) use control::ControlTurns;
pub(crate) use row::run_parity_row;
