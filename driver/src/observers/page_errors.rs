//! Reports the page's console errors as findings for `page.clean`.

use understudy_artifacts::{EventKind, Events, Rule};

use crate::BrowserError;
use crate::browser::Page;

pub(crate) struct PageErrorObserver<'a> {
    events: &'a Events,
    ignored_texts: &'a [String],
    /// The check has caused a condition that the page may report, so its errors do not count.
    pub are_errors_expected: bool,
    script_errors: Vec<String>,
}

impl<'a> PageErrorObserver<'a> {
    pub fn new(events: &'a Events, ignored_texts: &'a [String]) -> Self {
        Self { events, ignored_texts, are_errors_expected: false, script_errors: Vec::new() }
    }

    /// Emits the errors since the previous call.
    pub async fn collect(&mut self, page: &Page) -> Result<(), BrowserError> {
        for error in page.take_console_errors().await? {
            let is_violation =
                error.is_from_script() && !self.ignored_texts.iter().any(|text| error.message.contains(text));
            if is_violation {
                self.script_errors.push(error.message.clone());
            }
            let is_provoked = self.are_errors_expected;
            self.events.emit(EventKind::Finding {
                rule: Rule::PageClean,
                text: error.message,
                is_violation,
                is_provoked,
            });
        }
        Ok(())
    }

    /// Marks all later errors as caused by the check.
    pub async fn expect_errors(&mut self, page: &Page) -> Result<(), BrowserError> {
        if !self.are_errors_expected {
            self.collect(page).await?;
            self.are_errors_expected = true;
        }
        Ok(())
    }

    /// The collected errors of the page's own code since the previous call.
    pub fn take_script_errors(&mut self) -> Vec<String> {
        std::mem::take(&mut self.script_errors)
    }
}
