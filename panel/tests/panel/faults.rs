use std::collections::HashSet;
use std::io::Write;
use std::process::{Command, Stdio};

use understudy_panel::{Assets, find_fault, list_faults};

/// Compiles each `[name, source]` on standard input as a module, without running it.
const COMPILE_SCRIPT: &str = "for (const [name, source] of JSON.parse(fs.readFileSync(0))) {
  try { new vm.SourceTextModule(source) } catch (error) { console.log(name, error.message) }
}";

#[test]
fn every_fault_applies_and_patched_scripts_compile() {
    let original_assets = Assets::default();
    let (mut scripts, mut patch_errors) = (Vec::new(), Vec::new());
    for fault in list_faults() {
        let mut settings = crate::fixture::build_settings("true", ".".into());
        patch_errors.extend(fault.apply(&mut settings).err().map(|error| error.to_string()));
        let changed = settings
            .assets
            .iter()
            .filter(|(file, text)| file.ends_with(".js") && original_assets.get(file) != Some(text));
        scripts.extend(changed.map(|(file, text)| (format!("{} in {file}:", fault.name), text.to_owned())));
    }
    assert!(patch_errors.is_empty(), "{patch_errors:#?}");
    let mut node = Command::new("node")
        .args(["--experimental-vm-modules", "--no-warnings", "--eval", COMPILE_SCRIPT])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("this test needs Node");
    node.stdin.take().unwrap().write_all(&serde_json::to_vec(&scripts).unwrap()).unwrap();
    let output = node.wait_with_output().unwrap();
    assert_eq!((output.status.success(), &*String::from_utf8_lossy(&output.stdout)), (true, ""));
}

#[test]
fn patch_fails_when_find_text_is_missing() {
    let mut settings = crate::fixture::build_settings("true", ".".into());
    settings.assets.get_mut("scroller.js").unwrap().clear();
    let error = find_fault("drags-to-bottom").unwrap().apply(&mut settings).unwrap_err();
    assert!(error.to_string().contains("no longer applies: scroller.js"), "{error}");
}

#[test]
fn fault_names_are_unique() {
    assert_eq!(list_faults().iter().map(|fault| &fault.name).collect::<HashSet<_>>().len(), list_faults().len());
}

#[test]
fn suggests_fault_for_typo_or_check_id() {
    for name in ["drag", "drag-to-botom", "scroll.reading/holds"] {
        assert!(find_fault(name).unwrap_err().to_string().ends_with("did you mean `drags-to-bottom`?"), "{name}");
    }
}
