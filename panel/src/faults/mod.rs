//! Seeded faults: bugs found in real agent UIs, defined as data in `faults/` and injected into the panel at startup.

mod proxy;

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use crate::Settings;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/faults");

/// One injectable bug.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    /// The value for `--fault`.
    pub name: String,
    /// The `check` or `check/part` that must catch it.
    pub breaks: String,
    /// The bug, in one sentence.
    pub bug: String,
    #[serde(default)]
    patches: Vec<Patch>,
    /// Style rules that override the page's.
    css: Option<String>,
    /// Whether to remove the page's content security policy, which would otherwise mask the bug.
    #[serde(default)]
    without_policy: bool,
    frames: Option<proxy::Rule>,
}

/// A change to one of the page's files, in which `find` must occur exactly once.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Patch {
    file: String,
    find: String,
    replace: String,
}

/// Why a fault cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum FaultError {
    /// No fault has that name.
    #[error("there is no fault `{name}`; did you mean `{nearest}`?")]
    Unknown {
        /// The requested name.
        name: String,
        /// The fault with the most similar name or check id.
        nearest: String,
    },
    /// A patch no longer matches the page's source.
    #[error("the fault `{name}` no longer applies: {file} must contain `{find}` exactly once")]
    Stale {
        /// The fault's name.
        name: String,
        /// The file to patch.
        file: String,
        /// The text to replace.
        find: String,
    },
}

/// Returns every seeded fault.
pub fn list_faults() -> &'static [Fault] {
    static FAULTS: LazyLock<Vec<Fault>> = LazyLock::new(|| {
        let parse = |file: &include_dir::File| {
            serde_saphyr::from_slice::<Vec<Fault>>(file.contents())
                .unwrap_or_else(|error| panic!("the embedded {} is invalid: {error}", file.path().display()))
        };
        FILES.files().flat_map(parse).collect()
    });
    &FAULTS
}

/// Returns the fault called `name`.
pub fn find_fault(name: &str) -> Result<&'static Fault, FaultError> {
    list_faults().iter().find(|fault| fault.name == name).ok_or_else(|| {
        let similarity =
            |fault: &Fault| strsim::jaro_winkler(name, &fault.name).max(strsim::jaro_winkler(name, &fault.breaks));
        let nearest = list_faults().iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b)));
        let nearest = nearest.map(|fault| fault.name.clone()).unwrap_or_default();
        FaultError::Unknown { name: name.to_owned(), nearest }
    })
}

impl Fault {
    /// The id of the check that must catch it.
    pub fn check(&self) -> &str {
        self.breaks.split_once('/').map_or(&self.breaks, |(check, _)| check)
    }

    /// The part of that check, if it has parts.
    pub fn part(&self) -> Option<&str> {
        self.breaks.split_once('/').map(|(_, part)| part)
    }

    /// Patches `settings.assets`, and wraps `settings.agent` in the proxy if the fault has a `frames` rule.
    pub fn apply(&'static self, settings: &mut Settings) -> Result<(), FaultError> {
        let mut apply_patch = |file: &str, find: &str, replace: &str| {
            let stale_error =
                || FaultError::Stale { name: self.name.clone(), file: file.to_owned(), find: find.to_owned() };
            let text =
                settings.assets.get_mut(file).filter(|text| text.matches(find).count() == 1).ok_or_else(stale_error)?;
            *text = text.replace(find, replace);
            Ok(())
        };
        for Patch { file, find, replace } in &self.patches {
            apply_patch(file, find, replace)?;
        }
        if let Some(css) = &self.css {
            apply_patch("index.html", "</head>", &format!("<style>{css}</style></head>"))?;
        }
        if self.without_policy {
            apply_patch("index.html", r#"http-equiv="Content-Security-Policy""#, r#"name="no-policy""#)?;
        }
        if let Some(rule) = &self.frames {
            settings.agent = proxy::wrap_agent(settings.agent.clone(), rule);
        }
        Ok(())
    }
}
