//! The HTML report, in a browser.

use std::path::{Path, PathBuf};

use pairwise_core::{Condition, Model, Options, Row, generate};
use pairwise_report::description::{Description, Rule};
use serde_json::json;

use crate::report::{HOUR, MARKUP, save_eventful_run, save_wide_run};
use crate::support::Folder;
use crate::support::chromium::Chromium;
use crate::support::records::{Record, describe};

/// A phone, upright and on its side, a tablet and a laptop.
const SCREENS: [(u32, u32); 4] = [(390, 844), (844, 390), (768, 1024), (1440, 900)];
const ASSERTION: &str =
    "assertion `left == right` failed\n  left: (99,  \"é\")\n right: (100,  \"é\")";

fn page_in(folder: &Folder) -> PathBuf {
    folder.path().join("report.html")
}

fn open(save_run: fn(&Path)) -> (Folder, Chromium) {
    let folder = Folder::new();
    save_run(folder.path());
    let page = folder.run("report . --format html");
    let folder = folder.with("report.html", page.ok());
    let browser = Chromium::open(&page_in(&folder));
    (folder, browser)
}

/// The page has thrown nothing, and asked for nothing but itself.
fn assert_quiet(browser: &Chromium) {
    for event in &browser.events {
        let (method, url) = (&event["method"], event["params"]["request"]["url"].as_str());
        assert!(method != "Runtime.exceptionThrown" && method != "Log.entryAdded", "{event:#}");
        assert!(url.is_none_or(|url| url.ends_with("/report.html")), "{event:#}");
    }
}

/// Parameters `p0`, `p1` and so on, with values from 0, and a plan for them.
fn planned(model: Model) -> Description {
    let sizes = model.sizes().into_iter().enumerate();
    let parameters: Vec<_> =
        sizes.map(|(p, size)| (format!("p{p}"), (0..size).collect())).collect();
    let mut suite = describe(&parameters, generate(&model, &Options::default()).unwrap().rows);
    suite.plan.model = model;
    suite
}

/// Five suites that fail, each in its own way, one with untested pairs and two that pass.
fn save_mixed_run(folder: &Path) {
    let failure = ["src/lib.rs:9", ASSERTION];
    let save = |name, model, cause: &[(usize, usize)], outcome: &str, details: &[&str]| {
        let mut suite = planned(model);
        let text = |rule| Rule { text: format!("#[rule({rule})]"), expected: None };
        suite.rules = (0..suite.plan.model.rules.len()).map(text).collect();
        let mut record = Record::new(name, &suite, "run", HOUR, "");
        let has_it = |row: &Row| !cause.is_empty() && pairwise_core::has_values(row, cause);
        for (index, case) in suite.plan.cases.iter().enumerate() {
            match has_it(&case.row) {
                true if outcome == "failed" => {
                    record.case(index, outcome, details).cause(cause, &[index], failure)
                }
                true => record.case(index, outcome, details),
                false => record.case(index, "passed", &[]),
            };
        }
        record.save(folder);
    };
    let mut ruled = Model::new([2, 2, 2]);
    ruled.rules = [0, 1].map(|p| Condition::is(p, 1).implies(Condition::is(p + 1, 1))).to_vec();
    let triples = Model { strength: 3, ..Model::new([3; 3]) };
    save("crashes", Model::new([2, 2]), &[(0, 1), (1, 0)], "began", &[]);
    save("one", Model::new([3, 2, 2]), &[(0, 2)], "failed", &failure);
    save("pair", Model::new([3, 3, 2]), &[(0, 1), (1, 2)], "failed", &failure);
    save("triple", triples, &[(0, 1), (1, 1), (2, 2)], "failed", &failure);
    save("wide", Model::new([2; 24]), &[(19, 1), (22, 1)], "failed", &failure);
    save("skips", Model::new([2, 2]), &[(0, 1)], "skipped", &["no disk"]);
    save("many", Model::new([15, 15]), &[], "", &[]);
    save("ruled", ruled, &[], "", &[]);
}

#[test]
#[ignore = "needs chromium"]
fn values_stay_text_and_the_grid_agrees_with_the_json() {
    let (folder, mut browser) = open(save_eventful_run);
    assert_eq!(browser.text(".finding h3"), format!("cause: os = {MARKUP}, tls = true"));
    browser.click(".case summary");
    assert_eq!(browser.texts(".values dd"), [MARKUP, "0", "7", "true"]);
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
        let count = cells.as_array().unwrap().iter().filter(|cell| **cell == label).count();
        assert_eq!(count, 2, "{label}");
    }
    assert_quiet(&browser);
}

#[test]
#[ignore = "needs chromium"]
fn the_first_screen_links_to_all_that_needs_attention() {
    let (_folder, mut browser) = open(save_mixed_run);
    assert_eq!(browser.texts("h1"), ["× 5 of 8 suites failed"]);
    let links = [
        ["crashes", "unexplained: case 3 crashed or cancelled", "1 pair untested"].as_slice(),
        &["one", "cause: p0 = 2"],
        &["pair", "cause: p0 = 1, p1 = 2"],
        &["triple", "cause: p0 = 1, p1 = 1, p2 = 2"],
        &["wide", "cause: p19 = 1, p22 = 1"],
        &["skips", "2 pairs untested"],
    ];
    assert_eq!(browser.texts("nav a"), links.concat());
    for screen in SCREENS.into_iter().filter(|(_, height)| *height > 800) {
        browser.resize(screen);
        browser.assert_in_view("nav a");
        browser.wait_for("document.documentElement.scrollWidth <= innerWidth");
    }
    browser.wait_for("[...document.querySelectorAll('nav a')].every(a => document.getElementById(a.hash.slice(1)))");
    browser.click("a[href='#skips/untested']");
    let untested = [0, 1].map(|value| format!("p0 = 1, p1 = {value}"));
    assert_eq!(browser.texts("#skips .link"), untested);
    assert!(browser.text("#skips .link + small").ends_with("skipped: no disk"));
    browser.click("#skips li:nth-child(2) > .link");
    assert_eq!(browser.text("#skips .chosen h3"), untested[1]);
    assert_quiet(&browser);
}

#[test]
#[ignore = "needs chromium"]
fn a_link_opens_its_suite_or_case_on_load_and_going_back() {
    let (folder, mut browser) = open(save_mixed_run);
    browser.resize(SCREENS[0]);
    assert_eq!(browser.get("#many", "open"), false);
    // This passed case is past the first page of its list.
    browser.load(&page_in(&folder), "#many/case-200");
    browser.assert_in_view("[id='many/case-200'] dd");
    let report = folder.run("report . --format json").json();
    let suite =
        report["suites"].as_array().unwrap().iter().find(|it| it["name"] == "many").unwrap();
    let row = suite["cases"][199]["values"].as_array().unwrap().iter().map(ToString::to_string);
    assert_eq!(browser.texts("#many .case[open] dd"), row.collect::<Vec<_>>());
    for shown in [200, 225] {
        browser.click("#many .list > .more:not([hidden])");
        assert_eq!(browser.texts("#many .case").len(), shown);
    }

    browser.load(&page_in(&folder), "");
    browser.click("a[href='#wide/finding-1']");
    browser.assert_in_view("#wide .finding h3");
    browser.click("#wide .finding a");
    browser.assert_in_view("#wide .case[open] > summary");
    browser.eval("document.querySelector('#wide').open = false; history.back()");
    browser.assert_in_view("#wide .finding h3");
    browser.eval("history.back()");
    browser.assert_in_view("a[href='#wide/finding-1']");
    browser.eval("history.forward()");
    browser.assert_in_view("#wide .finding h3");
    browser.eval("location.hash = 'ruled'");
    browser.assert_in_view("#ruled [aria-selected]");
    for hash in ["#gone", "#one/case-99", "#%"] {
        browser.load(&page_in(&folder), hash);
    }
    assert_quiet(&browser);
}

#[test]
#[ignore = "needs chromium"]
fn a_finding_has_both_values_and_its_buttons_copy_no_label() {
    let (folder, mut browser) = open(save_mixed_run);
    assert_eq!(browser.texts("#pair .finding .side"), ASSERTION.lines().collect::<Vec<_>>()[1..]);
    assert_eq!(browser.texts("#pair .finding mark"), ["99", "100"]);
    let report = folder.run("report . --format json").json();
    let cause = &report["suites"][2]["causes"][0];
    // The second time, the page has only the older way to copy.
    for change in ["", "navigator.clipboard.writeText = () => Promise.reject()"] {
        browser.eval(change);
        for (line, label) in [(2, "rerun"), (1, "accept")] {
            let button = format!("#pair .finding .command:nth-last-child({line}) button");
            browser.get(&button, "textContent = ''");
            browser.click(&button);
            browser.wait_for(&format!("document.querySelector('{button}').innerText == 'Copied'"));
            assert_eq!(browser.paste(), cause[label]);
        }
    }
    assert_quiet(&browser);
}

#[test]
#[ignore = "needs chromium"]
fn the_chosen_cell_its_headings_and_its_panel_are_in_view_on_every_screen() {
    let (folder, mut browser) = open(save_mixed_run);
    let all = "#wide :is([aria-selected], th.current, .chosen h3)";
    for screen in SCREENS {
        browser.resize(screen);
        browser.load(&page_in(&folder), "");
        browser.get("#wide .scroller", "scrollIntoView()");
        browser.assert_in_view(all);
        assert_eq!(browser.text("#wide [aria-selected]"), "!", "{screen:?}");
        browser.click("#wide [aria-selected]");
        for key in ["Home", "PageUp", "ArrowRight", "End", "PageDown", "PageDown", "PageDown"] {
            browser.press(key);
            browser.assert_in_view(all);
            assert_eq!(browser.texts("#wide th.current").len(), 2);
        }
        assert_eq!(browser.text("#wide .chosen h3"), "p23 = 1");

        // Scrolling changes the cells, and leaves the headings where they were.
        browser.get("#wide .scroller", "scrollTo(0, 0)");
        browser.assert_in_view("#wide th[title=p0], #wide [data-row='0'][data-column='2']");
    }
    for suite in ["crashes", "one", "pair", "triple"] {
        assert_ne!(browser.text(&format!("#{suite} [aria-selected]")), "·", "{suite}");
    }
    assert_eq!(browser.texts("#triple td.in-failure").len(), 2 * 3);
    assert_eq!(browser.texts("#one td.cause").len(), 2 * 4);
    assert_quiet(&browser);
}

#[test]
#[ignore = "needs chromium"]
fn a_forbidden_cell_names_its_rules() {
    let (folder, mut browser) = open(save_mixed_run);
    browser.load(&page_in(&folder), "#ruled");
    for (row, column, rules) in [(1, 2, &[0][..]), (4, 3, &[1]), (1, 4, &[0, 1])] {
        browser.click(&format!("#ruled .forbidden[data-row='{row}'][data-column='{column}']"));
        let rules: Vec<String> = rules.iter().map(|rule| format!("#[rule({rule})]")).collect();
        assert_eq!(browser.texts("#ruled .chosen code"), rules);
    }
    assert_quiet(&browser);
}

#[test]
#[ignore = "needs chromium"]
fn it_works_by_keyboard_and_the_focus_shows() {
    let (_folder, mut browser) = open(save_eventful_run);
    let outline =
        "getComputedStyle(document.activeElement.querySelector(':scope > tbody [aria-selected]')
        ?? document.activeElement).outline";
    let mut stops = 0;
    while browser.eval("document.activeElement.localName") != "table" {
        browser.press("Tab");
        let outline = browser.eval(outline);
        assert!(outline.as_str().unwrap().starts_with("rgb(11, 92, 213) solid"), "{outline}");
        stops += 1;
        assert!(stops < 20);
    }
    assert_eq!(browser.texts(".chosen li > *")[..2], ["failed", "case_2"]);
    browser.press("ArrowLeft");
    assert_eq!(browser.text(".chosen h3"), format!("os = {MARKUP}, tls = false"));
    browser.press("ArrowDown");
    assert_eq!(browser.text(".chosen h3"), r#"os = "\u{1b}[2J```", tls = false"#);
    assert_eq!(browser.texts(".chosen li > *"), ["skipped", "case_4 (no <b>disk</b>)"]);
    browser.press("Tab");
    browser.press("Enter");
    assert_eq!(browser.text(".case[open] .list summary"), "Pairs touched (3)");

    browser.click(".next");
    assert_eq!(browser.text(".chosen li b"), "crashed or cancelled");
    assert_quiet(&browser);
}

#[test]
#[ignore = "needs chromium"]
fn the_miniature_of_a_hundred_parameters_has_the_legends_colours() {
    let (_folder, mut browser) = open(save_wide_run);
    assert_eq!(browser.text(".chosen h3"), "p17 = 1, p80 = 2");
    assert!(browser.texts("tbody td").len() < 50 * 50);
    let legend =
        "[...document.querySelectorAll('.legend i')].map(i => getComputedStyle(i).backgroundColor)";
    let dots = "(pen => {
        pen.drawImage(document.querySelector('canvas'), 0, 0);
        const dots = new Set(new Uint32Array(pen.getImageData(0, 0, 96, 96).data.buffer));
        return [...dots].filter(Boolean).map(n => `rgb(${n & 255}, ${n >> 8 & 255}, ${n >> 16 & 255})`);
    })(new OffscreenCanvas(96, 96).getContext('2d'))";
    let [light, dark] = ["light", "dark"].map(|scheme| {
        browser.prefer(scheme);
        browser.wait_for(&format!("{dots}.sort().join() == {legend}.sort().join()"));
        browser.eval(legend)
    });
    assert!(light != dark && light.as_array().unwrap().len() == 3);

    browser.click("canvas");
    let row = browser.get("select", "selectedIndex").as_u64().unwrap();
    assert!((48..=51).contains(&row), "{row}");
    browser.click(".case summary");
    assert_eq!(browser.text(".case .list summary"), "Pairs touched (4950)");
    assert_quiet(&browser);
}
