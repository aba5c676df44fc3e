//! The HTML report, in a browser.

use std::path::Path;

use serde_json::json;

use crate::report::{MARKUP, save_eventful_run, save_wide_run};
use crate::support::Folder;
use crate::support::chromium::Chromium;

fn open(save_run: fn(&Path)) -> (Folder, Chromium) {
    let folder = Folder::new();
    save_run(folder.path());
    let page = folder.run("report . --format html");
    let folder = folder.with("report.html", page.ok());
    let browser = Chromium::open(&folder.path().join("report.html"));
    (folder, browser)
}

/// The page has thrown nothing, and asked for nothing but itself.
fn assert_quiet(browser: &Chromium) {
    let count =
        |method: &str| browser.events.iter().filter(|event| event["method"] == method).count();
    let counts =
        ["Runtime.exceptionThrown", "Log.entryAdded", "Network.requestWillBeSent"].map(count);
    assert_eq!(counts, [0, 0, 1], "{:#?}", browser.events);
}

#[test]
#[ignore = "needs chromium"]
fn values_stay_text_and_the_grid_agrees_with_the_json() {
    let (folder, mut browser) = open(save_eventful_run);
    assert_eq!(browser.text("h2"), "Causes");
    assert_eq!(browser.text(".finding code"), format!("cause: os = {MARKUP}, tls = true"));
    assert_eq!(browser.eval("document.images.length"), 0);

    let cells = browser.eval(
        "[...document.querySelectorAll('tbody td')].map(cell => cell.ariaLabel + cell.innerText)",
    );
    let report = folder.run("report . --format json").json();
    for pair in report["suites"][0]["pairs"].as_array().unwrap() {
        let look = match pair["status"].as_str().unwrap() {
            _ if pair["values"] == json!([[0, 1], [3, 1]]) => "holds a cause!",
            "only_in_failures" => "seen only in failures×",
            "not_run" => "not run○",
            "forbidden" => "forbidden/",
            _ => "passed·",
        };
        let label = format!("{}: {look}", pair["text"].as_str().unwrap());
        assert_eq!(
            cells.as_array().unwrap().iter().filter(|cell| **cell == label).count(),
            2,
            "{label}"
        );
    }
    assert_quiet(&browser);
}

#[test]
#[ignore = "needs chromium"]
fn it_works_by_keyboard_and_by_mouse_in_light_and_dark() {
    let (_folder, mut browser) = open(save_eventful_run);
    for _ in 0..5 {
        if browser.eval("document.activeElement.localName") != "td" {
            browser.press("Tab");
        }
    }
    assert_eq!(browser.text(".chosen li"), "failed case_2");
    browser.press("ArrowLeft");
    assert_eq!(browser.text(".chosen h3"), format!("os = {MARKUP}, tls = false"));
    browser.press("ArrowDown");
    assert_eq!(browser.text(".chosen h3"), r#"os = "\u{1b}[2J```", tls = false"#);
    assert_eq!(browser.text(".chosen ul"), "skipped (no <b>disk</b>) case_4");
    browser.press("Tab");
    browser.press("Enter");
    assert_eq!(browser.text(".chosen li"), "crashed or cancelled case_5");

    browser.click(".cause[data-row]");
    browser.click(".chosen a");
    assert_eq!(browser.text(".case[open] p"), "pairs touched (3):");

    let backgrounds = ["light", "dark"].map(|scheme| {
        let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
        browser.call("Emulation.setEmulatedMedia", features);
        browser.eval("getComputedStyle(document.body).backgroundColor")
    });
    assert_eq!(backgrounds, ["rgb(255, 255, 255)", "rgb(20, 23, 27)"]);
    assert_quiet(&browser);
}

#[test]
#[ignore = "needs chromium"]
fn a_hundred_parameters_get_a_window_that_follows_the_cursor() {
    let (_folder, mut browser) = open(save_wide_run);
    assert_eq!(browser.text(".chosen h3"), "p17 = 1, p80 = 2");
    assert_eq!(browser.eval("document.querySelectorAll('tbody td').length"), 32 * 32);
    browser.click("td.cause");
    browser.press("End");
    browser.press("PageUp");
    assert_eq!(browser.text(".chosen h3"), "p6 = 2, p99 = 2");
    assert_eq!(browser.eval("document.activeElement.ariaSelected"), "true");
    browser.click("canvas");
    let row = browser.get("select", "selectedIndex").as_u64().unwrap();
    assert!((48..=51).contains(&row), "{row}");
    browser.click(".case summary");
    assert_eq!(browser.get(".case ul", "children.length"), 4950);
    assert_quiet(&browser);
}
