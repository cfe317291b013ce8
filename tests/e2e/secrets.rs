//! Secrets in the configuration or in a reply are redacted in the record and in the terminal output.

use std::fs;
use std::path::Path;

use crate::support::{CommandOutput, Project};
use crate::test_app;

const SECRET: &str = "plum-orchard-4417";

/// The test app draws its secret, and nothing else, in red.
fn has_red_pixel(screenshot: &Path) -> bool {
    let pixels = image::open(screenshot).unwrap().into_rgb8();
    pixels.pixels().any(|pixel| pixel[0] > 220 && pixel[1] < 40 && pixel[2] < 40)
}

fn list_files(directory: &Path) -> impl Iterator<Item = std::path::PathBuf> {
    fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file())
}

#[track_caller]
fn assert_no_leak(result: &CommandOutput) {
    assert!(!result.output.contains(SECRET), "{}", result.output);
    for file in list_files(&result.get_record_directory()) {
        assert!(!fs::read_to_string(&file).unwrap().contains(SECRET), "{}", file.display());
    }
    assert!(
        fs::read_to_string(result.get_record_directory().join("app.log"))
            .unwrap()
            .contains("checked against [redacted]")
    );
    let screenshots: Vec<_> = list_files(&result.get_record_directory().join("screenshots")).collect();
    assert!(!screenshots.is_empty() && !screenshots.iter().any(|screenshot| has_red_pixel(screenshot)));
}

#[test]
fn each_login_method_works_and_leaks_no_secret() {
    // The app reads its secret from a file, so only the login settings identify it.
    let login_config = test_app::create_config().replace("start: ", "start: CHAT_SECRET=$(cat key) ");
    for config in [
        format!("{login_config}  cookies:\n    login: {SECRET}\n"),
        format!("{login_config}  storage:\n    session: ${{env:LOGIN}}\n"),
        format!(
            "{login_config}open:\n  - type: {{ into: {{ field: Password }}, text: {SECRET} }}\n  - click: Sign in\n"
        ),
        format!("{login_config}open:\n  - click: {{ css: input }}\n  - keys: ${{env:LOGIN}}\n  - press: Enter\n"),
        login_config.replace("${PORT}/", "${PORT}/?token=${env:LOGIN}"),
    ] {
        let project = test_app::create_project(&config);
        project.write("key", SECRET);
        let result = project.start(project.command("run hello.yaml").env("LOGIN", SECRET)).finish();
        assert_no_leak(&result.expect(0, &[]));
    }
}

#[test]
fn a_failure_does_not_quote_a_secret() {
    let config = format!("{}    CHAT_SECRET: {SECRET}\n  cookies:\n    login: {SECRET}\n", test_app::create_config());
    let project = test_app::create_project(&config);
    project.write(
        "quotes.yaml",
        test_app::FAILING_SCENARIO
            .replace("not_see: '{{reply}}'", "not_see: { pattern: 'pl.m-\\S+' }")
            .replace("Hello {{", &format!("{SECRET} {{{{")),
    );
    assert_no_leak(&project.run("run quotes.yaml").expect(1, &["[redacted]"]));
}

#[test]
fn text_that_is_not_secret_is_not_masked() {
    let result = test_app::create_project(&test_app::create_config()).run("run hello.yaml").expect(0, &[]);
    assert!(
        list_files(&result.get_record_directory().join("screenshots")).any(|screenshot| has_red_pixel(&screenshot))
    );
}

#[test]
fn secrets_in_a_reply_are_redacted_in_files_and_output() {
    let project = Project::empty();
    let (secret, key_half) = ("fixturesesame", "fixture".repeat(2));
    let scenario = format!(
        r#"
id: secrets.shown
title: A reply that contains secrets
steps:
  - send: Use {secret} please
  - say: {{ chunks: ["It is fixture", "sesame and ghp_{key_half}", "{key_half} {{{{one}}}}"] }}
  - say: "{repeated}{{{{two}}}}"
  - see: "{{{{two}}}}"
  - not_see: {secret}
"#,
        repeated = format!("{secret} ").repeat(12),
    );
    project.write("secrets.yaml", scenario);
    let result =
        project.start(project.command("demo secrets.yaml").env("DEPLOY_TOKEN", secret)).finish().expect(1, &[]);
    for text in list_files(&result.get_record_directory())
        .map(|file| fs::read_to_string(file).unwrap())
        .chain([result.output.clone()])
    {
        assert!(!text.contains("fixture") && !text.contains("sesame"), "{text}");
    }
    assert!(result.read_record()["checks"][0]["reason"].as_str().unwrap().contains("[redacted]"));
}

#[test]
fn a_variable_with_an_ordinary_name_is_redacted_unless_its_value_is_a_common_setting() {
    let project = Project::with_config(
        r#"
app:
  start: echo "using $UPSTREAM in $MODE at $DATA"; exit 1
  url: http://127.0.0.1:${PORT}/
  env:
    UPSTREAM: ${env:UPSTREAM_ID}
    MODE: ${env:APP_MODE}
    DATA: ${env:APP_DATA}
"#,
    );
    project.write("hello.yaml", test_app::PASSING_SCENARIO);
    let mut command = project.command("run hello.yaml");
    command.envs([("UPSTREAM_ID", SECRET), ("APP_MODE", "production"), ("APP_DATA", "/var/lib/chat")]);
    let result = project.start(&mut command).finish();
    let app_log = fs::read_to_string(result.get_record_directory().join("app.log")).unwrap();
    assert!(app_log.contains("using [redacted] in production at /var/lib/chat"), "{app_log}");
    assert!(!result.output.contains(SECRET), "{}", result.output);
}

#[test]
fn the_debug_log_redacts_configured_secrets() {
    // The debug log names the app's host, which is also the value of the cookie.
    let project = test_app::create_project(
        "app:\n  start: exit 1\n  url: http://127.0.0.1:${PORT}/\n  cookies: { login: 127.0.0.1 }",
    );
    let output = project.start(project.command("run hello.yaml").env("UNDERSTUDY_LOG", "debug")).finish().output;
    assert!(output.contains("starting the app authority=\"[redacted]:"), "{output}");
}
