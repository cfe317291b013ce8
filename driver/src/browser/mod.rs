//! The browser interface. No other module uses `fantoccini`, WebDriver or the DevTools protocol.

mod devtools;
mod error;
mod input;
mod launch;
mod page;
mod webdriver;

pub(crate) use devtools::ConsoleError;
pub use error::BrowserError;
pub use launch::BrowserOptions;
pub(crate) use page::Page;

type BrowserResult<T = ()> = Result<T, BrowserError>;
