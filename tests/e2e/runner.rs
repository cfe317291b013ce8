//! The driver's library interface.

use std::sync::Arc;

use serde_json::json;
use tokio_util::sync::CancellationToken;
use understudy_artifacts::{Destination, Recorder, RecorderOptions, Redactor, RunStart, Verdict};
use understudy_driver::{BrowserOptions, RunOptions, Runner};
use understudy_scenarios::Scenario;

use crate::support::{Project, UNDERSTUDY};

#[tokio::test]
async fn run_one_keeps_the_app_running_and_returns_the_location_of_a_failure() {
    let project = Project::empty();
    let config = json!({
        "app": {
            "start": format!("echo start >> starts.log; exec '{UNDERSTUDY}' panel --agent acp --port $PORT"),
            "env": { understudy_panel::Settings::TOKEN_VARIABLE: "a-test-token" },
            "url": "http://127.0.0.1:${PORT}/?token=a-test-token",
        },
        "agent": { "as": "acp" },
    });
    let destination = Destination::from_output_option(Some(project.path("record")));
    let recorder =
        Recorder::start(RecorderOptions::new(destination, Redactor::new([])), RunStart::default(), ()).unwrap();
    let mut runner = Runner::new(RunOptions {
        config: Arc::new(serde_json::from_value(config).unwrap()),
        working_directory: project.path(""),
        executable: UNDERSTUDY.into(),
        agent: None,
        browser: BrowserOptions::default(),
        job_count: 1,
        seed: 1,
        update_baselines: false,
        events: recorder.get_events(),
        hooks: Arc::new(()),
    });
    let mut results = Vec::new();
    for marker in ["reply", "absent"] {
        let source = format!("steps:\n  - send: Go\n  - say: '{{{{reply}}}}'\n  - end\n  - see: '{{{{{marker}}}}}'\n");
        let scenario = Scenario::parse(&format!("{marker}.yaml"), &source).unwrap();
        let result = runner.run_one(&scenario, 1, &CancellationToken::new()).await.unwrap().unwrap().check_result;
        results.push((result.verdict, result.location));
    }
    runner.close().await;
    assert_eq!(results, [(Verdict::Pass, None), (Verdict::Fail, Some("absent.yaml:5".to_owned()))]);
    assert_eq!(project.read("starts.log"), "start\n");
}
