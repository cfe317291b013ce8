//! Whole scenarios, played without a browser.

use std::sync::{Arc, Mutex};

use understudy_peer::{Hub, Settings, Solo};
use understudy_scenarios::{Scenario, Variables};

use crate::Client;

/// Runs `interact` against a scenario, and returns whether it passed, with the reported errors.
async fn run_solo(text: &str, interact: impl AsyncFnOnce(&Hub)) -> (bool, Vec<String>) {
    let hub = Hub::new(Settings { speed: f64::INFINITY, ..Settings::default() });
    let solo = Solo::new(&hub, Scenario::parse("test.yaml", text).unwrap(), Variables::default()).unwrap();
    let reports = Arc::new(Mutex::new(Vec::new()));
    let shared = reports.clone();
    let playback =
        tokio::spawn(solo.run(move |location, error| shared.lock().unwrap().push(format!("{location}: {error}"))));
    interact(&hub).await;
    hub.wind_down();
    (playback.await.unwrap(), reports.lock().unwrap().clone())
}

async fn run_deploy_example(option: &'static str) -> (bool, Vec<String>) {
    let interact = async |hub: &Hub| {
        let mut client = Client::open_session(hub).await;
        client.send_prompt("Anything").await;
        let request = loop {
            let frame = client.next_frame().await;
            if frame["method"] == "session/request_permission" {
                break frame;
            }
        };
        assert!(client.drain_summaries().await.is_empty(), "the peer did not wait for the answer");
        client.select_option(&request, option).await;
        assert_eq!(client.read_turn().await, ["ship", "end_turn"]);
    };
    run_solo(include_str!("../../../examples/scenarios/deploy-denied.yaml"), interact).await
}

#[tokio::test]
async fn real_prompts_and_answers_replace_page_steps() {
    assert_eq!(run_deploy_example("reject_once").await, (true, Vec::new()));
    let (has_passed, reports) = run_deploy_example("allow_once").await;
    assert!(
        !has_passed && reports.len() == 1 && reports[0].starts_with("test.yaml:10: expected the answer \"Deny\""),
        "{reports:?}"
    );
}

#[tokio::test]
async fn each_session_has_its_own_playback_and_restarts_it_at_the_end() {
    let text =
        "steps: [say: one, end, prompt, either: [[say: two], [say: no]], if: { holds: [see: x], then: [say: three] }]";
    let interact = async |hub: &Hub| {
        let mut clients = [Client::open_session(hub).await, Client::open_session(hub).await];
        for expected in [&["one", "end_turn"][..], &["two", "three", "end_turn"], &["one", "end_turn"]] {
            for client in &mut clients {
                client.send_prompt("Go").await;
                assert_eq!(client.read_turn().await, expected);
            }
        }
    };
    assert_eq!(run_solo(text, interact).await, (true, Vec::new()));
}

#[tokio::test]
async fn a_prompt_sent_too_early_is_not_lost() {
    let interact = async |hub: &Hub| {
        let mut client = Client::open_session(hub).await;
        client.send_prompt("first").await;
        client.send_prompt("second").await;
        assert_eq!([client.read_turn().await, client.read_turn().await], [["one", "end_turn"]; 2]);
    };
    assert!(run_solo("steps: [prompt, say: one, end]", interact).await.0);
}

#[tokio::test]
async fn a_second_session_is_bound_to_an_unbound_session_name() {
    let interact = async |hub: &Hub| {
        let mut client = Client::open_session(hub).await;
        client.send_prompt("first").await;
        client.next_frame().await;
        client.synchronize().await;
        client.create_session().await;
        client.send_prompt("second").await;
        assert_eq!([client.read_turn().await, client.read_turn().await], [["there", "end_turn"], ["back", "end_turn"]]);
    };
    assert!(run_solo("steps: [say: here, session: b, say: there, end, session: main, say: back]", interact).await.0);
}

#[tokio::test]
async fn an_abandoned_playback_does_not_receive_the_next_client() {
    let interact = async |hub: &Hub| {
        for _ in 0..2 {
            let mut client = Client::open_session(hub).await;
            client.send_prompt("first").await;
            assert_eq!(client.read_turn().await, ["here", "end_turn"]);
            drop(client);
            assert!(hub.wait_until(crate::TIMEOUT, |stats| stats.open == 0).await);
        }
    };
    assert!(run_solo("steps: [say: here, end, session: b, say: there]", interact).await.0);
}

#[tokio::test]
async fn a_scenario_whose_expectations_were_never_evaluated_does_not_pass() {
    assert!(!run_solo("steps: [prompt: Deploy]", async |hub| drop(Client::open_session(hub).await)).await.0);
}
