//! The page's files, embedded in the binary.

use std::borrow::Cow;
use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};

static WEB: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");

/// The files that the panel serves, by name. The default is the bundled page.
#[derive(Clone, Debug, Hash)]
pub struct Assets(BTreeMap<&'static str, Cow<'static, str>>);

impl Default for Assets {
    fn default() -> Self {
        Self(WEB.files().filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?.into()))).collect())
    }
}

impl Assets {
    /// Returns the contents of the file `name`.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(AsRef::as_ref)
    }

    /// Returns the contents of the file `name` for modification.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut String> {
        self.0.get_mut(name).map(Cow::to_mut)
    }

    /// Iterates over each file's name and contents.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, text)| (*name, text.as_ref()))
    }
}
