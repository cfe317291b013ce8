//! The built-in checks, and the selection of scenarios to run.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use indexmap::IndexMap;

use crate::{Diagnostic, Fragment, Scenario, Short, Source, did_you_mean};

static LIBRARY: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/library");

/// The group that produces the parity table. It has no verdicts, so it runs only when selected explicitly.
const PARITY_GROUP: &str = "parity";

/// Returns every built-in check except the `parity` group, sorted by path.
pub fn library() -> Result<Vec<Scenario>, Diagnostic> {
    Ok(load_builtin_checks("")?.into_iter().filter(|scenario| !scenario.is_in_group(PARITY_GROUP)).collect())
}

/// Resolves `selectors` (check ids, groups, files and directories) to distinct scenarios. If `selectors` is empty,
/// returns the whole library.
pub fn select(selectors: &[impl AsRef<str>]) -> Result<Vec<Scenario>, Diagnostic> {
    if selectors.is_empty() {
        return library();
    }
    let mut selected = IndexMap::<String, Scenario>::new();
    for selector in selectors {
        for scenario in resolve_selector(selector.as_ref())? {
            let get_text = |scenario: &Scenario| scenario.file.as_ref().map(|file| file.text().to_owned());
            match selected.get(&scenario.id) {
                Some(existing) if get_text(existing) != get_text(&scenario) => {
                    let other = existing.file.as_ref().map_or("", Source::name);
                    let error = Diagnostic::new(format!("duplicate id `{}`: it is also used by {other}", scenario.id));
                    return Err(scenario.attach_span(error, &scenario.id));
                }
                Some(_) => {}
                None => _ = selected.insert(scenario.id.clone(), scenario),
            }
        }
    }
    Ok(selected.into_values().collect())
}

/// Implements [`Scenario::files_under`].
pub(crate) fn find_scenario_files(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let to_diagnostic = |error| Diagnostic::new(format!("cannot read {}: {error}", path.display()));
    let mut files = Vec::new();
    for entry in path.read_dir().map_err(to_diagnostic)? {
        let entry = entry.map_err(to_diagnostic)?;
        let (path, name) = (entry.path(), entry.file_name());
        if name.to_string_lossy().starts_with('.') || name == "node_modules" {
            continue;
        }
        if entry.file_type().map_err(to_diagnostic)?.is_dir() {
            files.extend(find_scenario_files(&path)?);
        } else if is_yaml(&path) && path.file_stem().is_some_and(|stem| stem != "understudy") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// Built-in names take precedence, so a project's `tools` directory does not shadow the group. `./tools` selects the
/// directory.
fn resolve_selector(selector: &str) -> Result<Vec<Scenario>, Diagnostic> {
    let mut scenarios = load_builtin_checks(selector)?;
    scenarios.retain(|scenario| scenario.id == selector || scenario.is_in_group(selector));
    if !scenarios.is_empty() {
        return Ok(scenarios);
    }
    if !Path::new(selector).exists() {
        let all = load_builtin_checks("")?;
        let names = all.iter().flat_map(|scenario| scenario.all_groups().chain([scenario.id.as_str()]));
        let help = did_you_mean(selector, names).unwrap_or_else(|| "`understudy list` shows the checks".to_owned());
        return Err(Diagnostic::new(format!("`{selector}` is not a check, a group, a file or a directory")).help(help));
    }
    for file in find_scenario_files(Path::new(selector))? {
        scenarios.push(Scenario::load(&file)?);
    }
    scenarios.retain(|scenario| !scenario.steps.is_empty());
    if scenarios.is_empty() { Err(Diagnostic::new(format!("{selector} contains no scenario"))) } else { Ok(scenarios) }
}

/// Parses only the checks whose text or path contains `selector`.
fn load_builtin_checks(selector: &str) -> Result<Vec<Scenario>, Diagnostic> {
    let mut sources = list_embedded_sources(&LIBRARY);
    sources.retain(|source| !source.name().starts_with("library/fragments/"));
    sources.retain(|source| source.text().contains(selector) || source.name().contains(selector));
    sources.sort_by(|a, b| a.name().cmp(b.name()));
    FRAGMENTS.as_ref().map_err(Clone::clone)?;
    sources.into_iter().map(|source| Scenario::from_source(source)?.resolve_includes()).collect()
}

type Fragments = IndexMap<String, Short<Fragment>>;

static FRAGMENTS: LazyLock<Result<Fragments, Diagnostic>> = LazyLock::new(|| {
    let mut all = Fragments::new();
    for source in LIBRARY.get_dir("fragments").map(list_embedded_sources).unwrap_or_default() {
        all.extend(Scenario::from_source(source)?.fragments);
    }
    Ok(all)
});

/// Returns the fragments that every scenario can use. A parse error in them is reported by [`library`].
pub(crate) fn get_builtin_fragments() -> &'static Fragments {
    static EMPTY: LazyLock<Fragments> = LazyLock::new(Fragments::new);
    FRAGMENTS.as_ref().unwrap_or(&EMPTY)
}

fn list_embedded_sources(directory: &Dir<'_>) -> Vec<Source> {
    let files = directory.files().filter(|file| is_yaml(file.path()));
    let sources =
        files.filter_map(|file| Some(Source::new(format!("library/{}", file.path().display()), file.contents_utf8()?)));
    sources.chain(directory.dirs().flat_map(list_embedded_sources)).collect()
}

fn is_yaml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml")
}
