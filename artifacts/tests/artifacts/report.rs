//! `report.html`, used in a real browser.

use fantoccini::Locator;
use fantoccini::key::Key;
use understudy_artifacts::*;

use crate::browser::Browser;
use crate::run::*;

const MARKUP: &str = "</script><img src=x onerror=document.title=1><b>bold</b>";

fn record_failing_run() -> RecordedRun {
    let run = TestRun::start(create_run_start(&["fine.one", "broken.one", "absent.one"]));
    run.emit_attempt("fine.one", 1, [create_chunk_event("all is well")], Verdict::Pass);
    run.emit_attempt("absent.one", 1, [], Verdict::Skip);
    let mismatch = Mismatch { sent: "w".repeat(400), expected: "an idle page".into(), actual: MARKUP.into() };
    let timed_events = [
        (0.0, EventKind::CheckStarted),
        (10.0, EventKind::Step { line: 3, role: StepRole::Action, text: "send hello".into() }),
        (20.0, EventKind::Screenshot(create_screenshot("early", &[]))),
        (100.0, create_chunk_event("4821first9137 ")),
        (110.0, create_chunk_event(MARKUP)),
        (900.0, create_timing_event(100.0, 250.0)),
        (400.0, EventKind::Screenshot(create_screenshot("late", &[]))),
        (
            410.0,
            EventKind::CheckFinished(CheckResult { mismatch: Some(mismatch), ..create_result(Verdict::Fail, "it") }),
        ),
    ];
    let events = run.recorder.get_events().for_attempt(Attempt { check: "broken.one".into(), number: 1 });
    timed_events.into_iter().for_each(|(at_ms, kind)| events.emit_at(at_ms, kind));
    run.finish()
}

#[tokio::test]
async fn the_report_works_in_a_browser() {
    let record = record_failing_run();
    let browser = Browser::start().await;
    let report = record.evidence.ensure_report().unwrap();
    browser.open(&report, 1440).await;
    assert_failure_is_first_with_its_evidence(&browser).await;
    assert_entry_shows_its_frame_and_the_nearest_screenshot(&browser).await;
    assert_filter_and_checks_work_by_keyboard(&browser).await;

    let background = "getComputedStyle(document.body).backgroundColor";
    let before = browser.evaluate(background).await;
    browser.click("#theme").await;
    assert_ne!(browser.evaluate(background).await, before);

    browser.open(&report, 390).await;
    let width = "innerWidth";
    let overflow = "document.documentElement.scrollWidth - innerWidth";
    // A full Chrome keeps its window at least 500 px wide.
    assert!(browser.evaluate(width).await.as_i64().unwrap() <= 500);
    assert!(browser.evaluate(overflow).await.as_i64().unwrap() <= 0);
}

async fn assert_failure_is_first_with_its_evidence(browser: &Browser) {
    assert_eq!(browser.get_texts(".check > summary code").await, ["broken.one", "absent.one", "fine.one"]);
    assert_eq!(browser.get_texts(".check[open] :is(.expected, .seen) dd").await, ["an idle page", MARKUP]);
    assert_eq!(browser.get_texts(".check[open] .command code").await, ["understudy run broken.one --seed 7"]);
    let image = "(image => image.decode().then(() => image.naturalWidth))(document.querySelector('.screenshots img'))";
    assert_eq!(browser.evaluate(image).await, 40);
    assert_eq!(browser.evaluate("document.querySelectorAll('img[src=x]').length").await, 0);
}

async fn assert_entry_shows_its_frame_and_the_nearest_screenshot(browser: &Browser) {
    let image = "document.querySelector('.inspector img').getAttribute('src')";
    browser.click("[role=option][data-category=paint]").await;
    assert_eq!(browser.get_texts(".inspector h3").await, ["The page painted, at 350 ms"]);
    assert!(browser.get_texts(".inspector pre").await[0].contains("4821first9137"));
    assert_eq!(browser.evaluate(image).await, "./screenshots/broken.one-late.png");

    browser.press_keys(&Key::Up).await;
    assert!(browser.get_texts(".inspector pre").await[0].contains(MARKUP));
    assert_eq!(browser.evaluate(image).await, "./screenshots/broken.one-early.png");
    browser.press_keys(&Key::Home).await;
    assert_eq!(browser.get_texts("[aria-selected=true] span").await, ["send hello"]);
}

async fn assert_filter_and_checks_work_by_keyboard(browser: &Browser) {
    browser.press_keys("/fine").await;
    assert_eq!(browser.get_texts(".check > summary code").await, ["fine.one"]);
    browser.press_keys(&format!("{}{}{}", Key::Tab, Key::Tab, Key::Enter)).await;
    browser.client.wait().for_element(Locator::Css("[id='check-fine.one'][open] [role=option]")).await.unwrap();

    browser.press_keys(&format!("/{}{}{}", Key::Backspace.to_string().repeat(4), Key::Tab, Key::Right)).await;
    assert_eq!(browser.get_texts(".check > summary code").await, ["broken.one"]);
}
