//! Headless Chromium, driven through the DevTools protocol on a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::world::{World, eventually, is_root};

/// Chromium reads descriptor 3 and writes descriptor 4.
const START: &str = "exec chromium --headless --remote-debugging-pipe --disable-gpu --disable-quic \
    --no-first-run --disable-background-networking --disable-component-update --disable-sync \
    \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1";

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    calls: u64,
}

impl Browser {
    pub fn open(world: &World, page: &str) -> Self {
        let mut shell = Command::new("sh");
        shell.args(["-c", START, "sh", &format!("--user-data-dir={}", world.absolute("profile"))]);
        shell.args(is_root().then_some("--no-sandbox"));
        let mut process = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, replies, session: Value::Null, calls: 0 };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let wanted = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = browser.call("Target.attachToTarget", wanted)["sessionId"].take();
        browser.call("Runtime.enable", json!({}));
        browser.resize(1200);
        browser.call("Page.navigate", json!({ "url": format!("file://{}", world.absolute(page)) }));
        browser.wait_for("document.readyState == 'complete' && document.querySelector('section')");
        browser
    }

    /// Null if Chromium refuses, as it may while a page loads. A script's exception fails the test.
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": parameters });
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        write!(self.process.stdin.as_mut().unwrap(), "{message}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
            let mut reply: Value = serde_json::from_slice(&bytes).unwrap();
            assert_ne!(reply["method"], "Runtime.exceptionThrown", "{reply:#}");
            if reply["id"] == self.calls {
                return reply["result"].take();
            }
        }
    }

    #[track_caller]
    pub fn value(&mut self, expression: &str) -> Value {
        let wanted =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut reply = self.call("Runtime.evaluate", wanted);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply:#}");
        reply["result"]["value"].take()
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        eventually(condition, || self.value(&format!("Boolean({condition})")) == true);
    }

    /// What a reader sees in each element that matches, with single blanks.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        let texts = self.value(&format!("{all}.map(node => node.innerText)"));
        let tidy =
            |text: &Value| text.as_str().unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
        texts.as_array().unwrap().iter().map(tidy).collect()
    }

    #[track_caller]
    pub fn shows(&mut self, selector: &str, words: &str) -> &mut Self {
        let text = self.texts(selector).join(" | ");
        assert!(text.contains(words), "expected {words:?} in {selector}: {text}");
        self
    }

    /// Does something that leads to another view, and waits until that is drawn.
    #[track_caller]
    fn leave(&mut self, action: impl FnOnce(&mut Self)) -> &mut Self {
        self.value("document.querySelector('#view > div').id = 'left'");
        action(self);
        self.wait_for(
            "!document.getElementById('left') && document.querySelector('#view section')",
        );
        self
    }

    #[track_caller]
    pub fn leave_by(&mut self, script: &str) -> &mut Self {
        self.leave(|browser| drop(browser.value(script)))
    }

    /// With the mouse, on the first element that matches and holds `words`.
    #[track_caller]
    pub fn click(&mut self, selector: &str, words: &str) {
        let point = self.value(&format!(
            "{{ const node = [...document.querySelectorAll({})]
                 .find(node => node.textContent.includes({}));
               node.scrollIntoView({{ block: 'nearest' }});
               const box = node.getClientRects()[0];
               [box.x + box.width / 2, box.y + box.height / 2] }}",
            json!(selector),
            json!(words)
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let mut event = json!({ "type": kind, "button": "left", "clickCount": 1 });
            (event["x"], event["y"]) = (point[0].clone(), point[1].clone());
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    #[track_caller]
    pub fn follow(&mut self, selector: &str, words: &str) -> &mut Self {
        self.leave(|browser| browser.click(selector, words))
    }

    #[track_caller]
    pub fn choose(&mut self, menu: &str, value: &str) -> &mut Self {
        let menu = format!("document.getElementById('choose-{menu}')");
        self.leave_by(&format!(
            "{menu}.value = '{value}'; {menu}.dispatchEvent(new Event('change'))"
        ))
    }

    pub fn search(&mut self, text: &str) -> &mut Self {
        self.click("#search", "");
        self.value("document.getElementById('search').select()");
        self.call("Input.insertText", json!({ "text": text }));
        self
    }

    pub fn resize(&mut self, width: u32) -> &mut Self {
        let screen =
            json!({ "width": width, "height": 700, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self
    }

    /// The text that is laid out while a PDF is made.
    pub fn printed(&mut self) -> String {
        self.value("addEventListener('beforeprint', () => window.paper = document.body.innerText)");
        assert!(self.call("Page.printToPDF", json!({}))["data"].is_string());
        self.value("window.paper").as_str().unwrap().to_owned()
    }
}

impl Drop for Browser {
    /// Chromium ends when its pipe is closed, which `wait` does first.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}
