//! `init` and `doctor`, and common setup errors.

use std::net::TcpListener;

use crate::support::Project;
use crate::test_app;

#[test]
fn init_then_doctor_in_an_empty_directory() {
    let project = Project::empty();
    project.run("run").expect(2, &["understudy.yaml was not found", "understudy init"]);
    project.run("init").expect(0, &["Wrote understudy.yaml"]);
    project.run("doctor").expect(3, &["broken app", "the app ended", "your-server"]);
    let edited = project.read("understudy.yaml").replace("./your-server", &test_app::format_start_command());
    project.write("understudy.yaml", &edited);
    project.run("init").expect(2, &["exists already"]);
    assert_eq!(project.read("understudy.yaml"), edited);
    project.run("doctor").expect(0, &["browser", "driver", "composer", "first chunk shown", "All is in order"]);
    assert!(!project.path("evidence").exists());
}

#[test]
fn init_adds_its_script_and_keeps_the_layout_of_package_json() {
    let project = Project::empty();
    project.write("package.json", "{\r\n\t\"z\": 1,\r\n\t\"scripts\": {\r\n\t\t\"dev\": \"vite\"\r\n\t}\r\n}\r\n");
    project.run("init").expect(0, &["Added the script `acceptance:agent-ui`"]);
    assert_eq!(
        project.read("package.json"),
        "{\r\n\t\"z\": 1,\r\n\t\"scripts\": {\r\n\t\t\"acceptance:agent-ui\": \"understudy run\",\r\n\t\t\"dev\": \"vite\"\r\n\t}\r\n}\r\n"
    );
    assert!(project.read("understudy.yaml").contains("start: npm run dev -- --host 127.0.0.1 --port \"$PORT\""));
}

#[test]
fn init_adds_exactly_one_line_to_package_json() {
    let lines = [
        r#"{"#,
        r#"    "//": "first note","#,
        r#"    "//": "second note","#,
        r#""#,
        r#"    "files": ["dist", "caf\u00e9"],"#,
        r#"    "config": { "ratio": 1.10, "big": 12345678901234567890123 },"#,
        r#"    "scripts": {"#,
        r#"        "//": "a note","#,
        r#""#,
        r#"        "//": "another note","#,
        r#"        "dev": "vite""#,
        r#"    }"#,
        r#"}"#,
    ];
    let mut expected_lines = lines.to_vec();
    expected_lines.insert(7, r#"        "acceptance:agent-ui": "understudy run","#);
    for (prefix, line_ending, suffix) in [("", "\n", "\n"), ("\u{feff}", "\r\n", "")] {
        let project = Project::empty();
        project.write("package.json", format!("{prefix}{}{suffix}", lines.join(line_ending)));
        project.run("init").expect(0, &["Added the script"]);
        assert_eq!(project.read("package.json"), format!("{prefix}{}{suffix}", expected_lines.join(line_ending)));
    }
}

#[test]
fn a_page_that_connects_to_the_agent_itself_needs_only_its_url() {
    let project = Project::for_page("framed/index.html", "");
    project.write("hello.yaml", test_app::PASSING_SCENARIO);
    assert_eq!(project.run("run hello.yaml").expect(0, &["1 of 1 check passed"]).read_verdicts()["hello"], "pass");
}

/// Runs `doctor` with a short `timeout`, and expects exit code 3 and `phrases`.
#[track_caller]
fn assert_doctor_fails(config: &str, phrases: &[&str]) {
    Project::with_config(&format!("{config}\ntimeout: 2s\n")).run("doctor").expect(3, phrases);
}

/// The configuration of an app that is already running at `url`, so that a short `timeout` does not affect its start.
fn create_external_config(url: &str) -> String {
    format!("app:\n  url: {url}\n  storage: {{ unused: '${{AGENT_URL}}' }}")
}

#[test]
fn doctor_reports_an_app_that_fails_to_start() {
    let format_config = |start: &str| format!("app:\n  start: {start}\n  url: http://127.0.0.1:${{PORT}}/");
    assert_doctor_fails(&format_config("echo no database; exit 7"), &["broken app", "exit status: 7", "no database"]);
    assert_doctor_fails(
        &format_config("echo Local http://localhost:5173/; sleep 600"),
        &["broken app", "names port 5173"],
    );
    assert_doctor_fails(
        &(format_config("sleep 600") + "\n  startup: 500ms"),
        &["broken app", "did not answer", "`app.startup`"],
    );
    assert_doctor_fails(
        &create_external_config(&format!("http://127.0.0.1:{}/", test_app::find_free_port())),
        &["broken app", "nothing answers", "port"],
    );
}

#[test]
fn doctor_reports_a_port_in_use() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    assert_doctor_fails(
        &test_app::create_config().replace("${PORT}", &port.to_string()),
        &["broken app", "something already listens"],
    );
    assert_doctor_fails(
        &format!("{}agent: {{ listen: {port} }}", test_app::create_config()),
        &["broken peer", "`agent.listen`"],
    );
}

#[test]
fn doctor_reports_a_page_without_a_usable_composer() {
    let project = Project::empty();
    let (_open, url) = test_app::start_external(&project, &[]);
    assert_doctor_fails(
        &create_external_config(&format!("{url}/chta")),
        &["broken page", "status 404", "path in `app.url`"],
    );
    assert_doctor_fails(
        &create_external_config(&format!("{url}/?duplicate-composer")),
        &["broken composer", "composer: { css", "Screenshot: "],
    );
    // This timeout also bounds the typing, which must succeed.
    let unconnected = Project::with_config(&format!("{}\ntimeout: 6s\n", create_external_config(&url)));
    unconnected.run("doctor").expect(3, &["broken agent reached", "never connected to the agent", "${AGENT}"]);
    let (_locked, url) = test_app::start_external(&project, &[("CHAT_SECRET", "open-sesame")]);
    assert_doctor_fails(&create_external_config(&url), &["broken composer", "login page", "`app.cookies`"]);
}

#[test]
fn doctor_reports_a_missing_or_mismatched_driver() {
    let project = test_app::create_project(&test_app::create_config());
    let run_doctor_with =
        |variable, value: &str| project.start(project.command("doctor").env(variable, value)).finish();
    run_doctor_with("CHROME_BIN", "./absent").expect(3, &["broken browser", "CHROME_BIN is ./absent"]);
    run_doctor_with("CHROMEDRIVER", "./absent").expect(3, &["broken driver", "CHROMEDRIVER is ./absent"]);
    run_doctor_with("CHROMEDRIVER", "false").expect(3, &["broken driver", "did not start"]);
    let old = format!("{}/tests/apps/old-chromedriver.js", crate::support::ROOT);
    run_doctor_with("CHROMEDRIVER", &old)
        .expect(3, &["broken driver", "only supports Chrome version 99", "same major version"]);
}

#[test]
fn an_invalid_configuration_is_reported_with_its_location_before_anything_starts() {
    let valid = "app:\n  start: touch started\n  url: http://127.0.0.1:${PORT}/\n";
    for (config, location, message) in [
        (valid.replace("start:", "strat:"), ":2:", "did you mean `start`?"),
        (valid.replace("${PORT}", "$PORT"), ":3:", "write `${PORT}` here"),
        (valid.replace("http://", ""), ":3:", "not an http or https URL"),
        (valid.replace("  url", "\turl"), ":2:", "tab"),
        (format!("{valid}  env: {{ A: '${{AGNT}}' }}"), ":4:", "did you mean `AGENT`?"),
        (valid.replace("start: ", "start:\u{a0}"), ":2:", "no-break space"),
        (format!("```yaml\n{valid}```"), ":1:", "Markdown fence"),
        (format!("{valid}jobs: '2'"), ":4:", "without quotes"),
        (format!("{valid}timeout: 10"), ":4:", "a duration such as"),
        (format!("{valid}agent: {{ as: [bin/agent] }}"), ":4:", "not a plain command name"),
        (format!("{valid}ui: {{ composr: Ask }}"), ":4:", "did you mean `composer`?"),
        (format!("{valid}open: [say: Hello]"), ":4:", "only page steps"),
        (format!("{valid}open: [keys: '${{env:NOT_SET_ANYWHERE}}']"), ":4:", "NOT_SET_ANYWHERE is not set"),
        (format!("{valid}known: {{ stream.grwos: slow }}"), ":4:", "did you mean `stream.grows`?"),
    ] {
        let project = Project::with_config(&config);
        project.run("run stream.grows").expect(2, &[&format!("understudy.yaml{location}"), "^", message]);
        assert!(!project.path("started").exists() && !project.path("evidence").exists());
    }
}

#[test]
fn a_configuration_with_a_byte_order_mark_crlf_and_empty_keys_is_accepted() {
    let project = Project::empty();
    let config = format!(
        "\u{feff}# Notes\n---\n{}    RETRIES: 3\n    DEBUG: yes\n    VERSION: 1.10\n  storage:\n  stop: echo \"$RETRIES $DEBUG $VERSION\" >variables\n\
         agent:\nopen:\nui:\nrequire:\nknown:\nskip:\n",
        test_app::create_config()
    );
    project.write("understudy.yml", config.replace('\n', "\r\n"));
    project.write("hello.yml", format!("\u{feff}{}\r\n", test_app::PASSING_SCENARIO));
    project.run("run hello.yml").expect(0, &[]);
    assert_eq!(project.read("variables"), "3 yes 1.10\n");
}

#[test]
fn a_yaml_bomb_is_rejected_under_a_memory_limit() {
    let layer = |n: usize| format!("    k{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(", "));
    let aliases = format!("app:\n  env:\n    k0: &a0 x\n{}", String::from_iter((1..12).map(layer)));
    let nested = format!("open: {}", "[either: ".repeat(100_000));
    for config in [aliases, nested, "# ".repeat(9 << 20)] {
        let project = Project::with_config(&config);
        let mut capped = std::process::Command::new("sh");
        capped.args(["-c", "ulimit -d 400000; exec \"$0\" run", crate::support::UNDERSTUDY]);
        let result = project.start(capped.current_dir(project.path("")).env("TOKIO_WORKER_THREADS", "2")).finish();
        assert!(result.expect(2, &["understudy.yaml"]).output.len() < 4000);
    }
}

#[test]
fn understudy_log_enables_redacted_debug_logging_on_standard_error() {
    const SECRET: &str = "k7Qw92hXzp41LmVb";
    let project = Project::empty();
    let read_errors = |filter: &str| {
        let mut command = project.command(&format!("run --config {SECRET}.yaml"));
        let output = command.env("UNDERSTUDY_LOG", filter).env("SERVICE_API_KEY", SECRET).output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
        String::from_utf8(output.stderr).unwrap()
    };
    let errors = read_errors("debug");
    let log_line = errors.lines().find(|line| line.contains("DEBUG")).expect(&errors);
    assert!(log_line.contains("reading the configuration") && !log_line.contains(SECRET), "{log_line}");
    for filter in ["", "info", "understudy_driver=debug"] {
        assert!(!read_errors(filter).contains("DEBUG"), "{filter}");
    }
    assert!(read_errors("understudy_driver=loud").contains("UNDERSTUDY_LOG=understudy_driver=loud is ignored"));
}
