//! Operates the page as a user does.

pub(crate) mod choice;
mod composer;
mod conversation;
pub(crate) mod disclosure;
pub(crate) mod frames;
pub(crate) mod keyboard;
pub(crate) mod pointer;
pub(crate) mod scroll;
mod session;
mod ui_profile;

pub(crate) use composer::Composer;
pub(crate) use session::PageSession;
pub(crate) use ui_profile::UiProfile;
