//! Drives headless Chromium by the DevTools protocol, over pipes.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub(crate) struct Chromium {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    /// All that the page has reported since it was opened.
    pub(crate) events: Vec<Value>,
    _profile: tempfile::TempDir,
}

impl Chromium {
    /// Opens `page` in the browser that `CHROMIUM` names, or else in `chromium`.
    pub(crate) fn open(page: &Path) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        // The protocol's pipes are descriptors 3 and 4, which only a shell sets up without `unsafe`.
        let mut child = Command::new("sh")
            .args(["-c", r#"exec "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 >/dev/null 2>&1"#, "sh"])
            .args([
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-sync",
            ])
            .args(["--disable-background-networking", "--disable-component-update"])
            .args(["--remote-debugging-pipe", "--window-size=1300,1200"])
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .args(is_root.then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut browser =
            Self { child, replies, session: Value::Null, events: Vec::new(), _profile: profile };
        let target =
            browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        let attach = json!({ "targetId": target, "flatten": true });
        browser.session = browser.call("Target.attachToTarget", attach)["sessionId"].take();
        for domain in ["Page", "Runtime", "Network", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.load(page, "");
        browser
    }

    /// Loads `page` afresh, with `hash` at the end of its address.
    pub(crate) fn load(&mut self, page: &Path, hash: &str) {
        self.call("Page.navigate", json!({ "url": "about:blank" }));
        self.wait_for("location.protocol == 'about:'");
        self.call("Page.navigate", json!({ "url": format!("file://{}{hash}", page.display()) }));
        while self.eval("location.protocol + document.readyState") != "file:complete" {}
    }

    pub(crate) fn resize(&mut self, (width, height): (u32, u32)) {
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    /// `scheme` is `light` or `dark`.
    pub(crate) fn prefer(&mut self, scheme: &str) {
        let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
        self.call("Emulation.setEmulatedMedia", features);
    }

    /// Fails unless `condition` comes true within ten seconds.
    #[track_caller]
    pub(crate) fn wait_for(&mut self, condition: &str) {
        let pause = "await new Promise(done => setTimeout(done, 10))";
        let wait = format!("for (let tries = 0; !({condition}) && tries < 1000; tries++) {pause}");
        let ended = format!("(async () => {{ {wait}; return Boolean({condition}) }})()");
        assert_eq!(self.eval(&ended), true, "{condition}");
    }

    /// Fails unless all that `selector` finds comes to be on the screen, with nothing over it.
    #[track_caller]
    pub(crate) fn assert_in_view(&mut self, selector: &str) {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        let is_seen = "element => {
            const { left, right, top, bottom } = element.getClientRects()[0] ?? {};
            return top !== undefined && [[left + 4, top + 4], [right - 4, bottom - 4]]
                .every(point => element.contains(document.elementFromPoint(...point)));
        }";
        self.wait_for(&format!("{all}.length > 0 && {all}.every({is_seen})"));
    }

    /// The text of all that `selector` finds.
    pub(crate) fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        self.wait_for(&format!("{all}.length"));
        serde_json::from_value(self.eval(&format!("{all}.map(it => it.textContent)"))).unwrap()
    }

    pub(crate) fn call(&mut self, method: &str, parameters: Value) -> Value {
        let mut request = json!({ "id": 1, "method": method, "params": parameters });
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        write!(self.child.stdin.as_mut().unwrap(), "{request}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "chromium did not start, or has ended");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            assert_ne!(message["method"], "Page.javascriptDialogOpening");
            if message["id"] == 1 {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    pub(crate) fn eval(&mut self, expression: &str) -> Value {
        let request =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut reply = self.call("Runtime.evaluate", request);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].take()
    }

    /// A property of the first element that `selector` finds, waiting a while for one to appear.
    pub(crate) fn get(&mut self, selector: &str, property: &str) -> Value {
        let element = format!("document.querySelector({})", json!(selector));
        self.wait_for(&element);
        self.eval(&format!("{element}.{property}"))
    }

    pub(crate) fn text(&mut self, selector: &str) -> String {
        self.get(selector, "innerText").as_str().unwrap().to_owned()
    }

    pub(crate) fn click(&mut self, selector: &str) {
        self.get(selector, "scrollIntoView({ block: 'center', inline: 'nearest' })");
        let area = self.get(selector, "getClientRects()[0].toJSON()");
        let middle = |start: &str, size: &str| {
            area[start].as_f64().unwrap() + area[size].as_f64().unwrap() / 2.0
        };
        let (x, y) = (middle("x", "width"), middle("y", "height"));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// What the clipboard has, by pasting it into a field.
    pub(crate) fn paste(&mut self) -> Value {
        self.eval("document.body.appendChild(document.createElement('textarea')).focus()");
        self.call("Input.dispatchKeyEvent", json!({ "type": "keyDown", "commands": ["paste"] }));
        self.wait_for("document.activeElement.value");
        self.eval("document.activeElement.value")
    }

    pub(crate) fn press(&mut self, key: &str) {
        let code = match key {
            "Tab" => 9,
            "Enter" => 13,
            _ => 0,
        };
        let text = if key == "Enter" { "\r" } else { "" };
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text });
            self.call("Input.dispatchKeyEvent", event);
        }
    }
}

impl Drop for Chromium {
    /// The browser ends when its pipe is closed.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let _ = self.child.wait();
    }
}
