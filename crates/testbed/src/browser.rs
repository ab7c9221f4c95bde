use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{env, fs, thread};

use fantoccini::elements::Element;
use fantoccini::error::CmdError;
use fantoccini::wd::WebDriverCompatibleCommand;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::{self, Runtime};
use url::Url;

use crate::{eventually, os};

/// Runs the driver until its input closes, which happens however the test's process ends.
const JANITOR: &str = r#""$0" --port=0 & exec >&-; read -r _; kill 0"#;
const FLAGS: [&str; 10] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
];
/// The name, width and height of each screen.
const PHONE: (&str, u32, u32) = ("phone", 390, 844);
const DESKTOP: (&str, u32, u32) = ("desktop", 1280, 900);

/// A headless Chromium with an empty profile and a desktop's screen, which can reach only loopback.
///
/// Elements are named by CSS selectors, and a method that needs one waits for it to appear.
pub struct Browser {
    client: Client,
    runtime: Runtime,
    janitor: Child,
    _profile: TempDir,
}

impl Browser {
    /// Starts a browser that asks for English.
    pub fn start() -> Self {
        Self::speaking("en-US")
    }

    /// Starts a browser that asks for this language, such as `zh-CN`.
    pub fn speaking(language: &str) -> Self {
        let profile = TempDir::new().expect("a temporary folder");
        let mut flags = Vec::from(FLAGS.map(String::from));
        flags.push(format!("--accept-lang={language}"));
        flags.push(format!("--user-data-dir={}", profile.path().display()));
        // Chromium's sandbox does not start as root.
        if os::belongs_to_root(profile.path()) {
            flags.push("--no-sandbox".into());
        }
        let capabilities = [
            ("goog:chromeOptions".into(), json!({"binary": env!("CHROMIUM"), "args": flags})),
            ("goog:loggingPrefs".into(), json!({"browser": "SEVERE"})),
        ];
        let (janitor, address) = start_driver();
        let runtime = runtime::Builder::new_current_thread().enable_all().build().expect("a runtime");
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let client =
            runtime.block_on(builder.capabilities(capabilities.into_iter().collect()).connect(&address));
        let browser = Self { client: client.expect("Chromium starts"), runtime, janitor, _profile: profile };
        browser.resize(DESKTOP.1, DESKTOP.2);
        browser
    }

    /// Opens a page, and waits for it to load.
    #[track_caller]
    pub fn open(&self, address: &str) {
        self.wait(self.client.goto(address));
    }

    /// The address of the page.
    pub fn address(&self) -> Url {
        self.wait(self.client.current_url())
    }

    /// Clicks an element as a person would.
    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.wait(self.find(selector).click());
    }

    /// Clicks a link or a button, and waits for the page that it leads to.
    #[track_caller]
    pub fn follow(&self, selector: &str) {
        self.run("window.isBeingLeft = true");
        self.click(selector);
        self.wait_until("!window.isBeingLeft && document.readyState === 'complete'");
    }

    /// Replaces what a field holds by typing. For a file field, `text` is a path.
    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) {
        let field = self.find(selector);
        self.wait(field.clear());
        self.wait(field.send_keys(text));
    }

    /// An element's text as it is displayed.
    #[track_caller]
    pub fn text(&self, selector: &str) -> String {
        self.wait(self.find(selector).text())
    }

    /// The text of every element that matches now.
    #[track_caller]
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let script =
            format!("return [...document.querySelectorAll({})].map(e => e.innerText)", json!(selector));
        serde_json::from_value(self.run(&script)).expect("the elements have text")
    }

    /// Runs the body of a function in the page, and gives what it returns.
    #[track_caller]
    pub fn run(&self, script: &str) -> Value {
        self.wait(self.client.execute(script, Vec::new()))
    }

    /// Waits until a JavaScript expression is true of the page.
    #[track_caller]
    pub fn wait_until(&self, condition: &str) {
        let script = format!("return Boolean({condition})");
        let holds = || self.runtime.block_on(self.client.execute(&script, Vec::new())).ok()?.as_bool();
        eventually(condition, || holds()?.then_some(()));
    }

    /// The script errors, failed requests and breaches of a page's security policy since the last call.
    pub fn errors(&self) -> Vec<String> {
        let entries = self.wait(self.client.issue_cmd(Extension("se/log", json!({"type": "browser"}))));
        let messages = entries.as_array().into_iter().flatten().filter_map(|entry| entry["message"].as_str());
        messages.filter(|message| !message.contains("/favicon.ico")).map(String::from).collect()
    }

    /// Sets the size of the screen.
    pub fn resize(&self, width: u32, height: u32) {
        let screen = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.devtools("Emulation.setDeviceMetricsOverride", screen);
    }

    /// Checks that the page needs no sideways scrolling on a phone or a desktop.
    ///
    /// If `NEWSVANE_SCREENSHOTS` names a folder, the whole page is saved there at both widths.
    #[track_caller]
    pub fn check_layout(&self, name: &str) {
        let measure = |side| self.run(&format!("return document.documentElement.scroll{side}")).as_u64();
        for (screen, width, height) in [PHONE, DESKTOP] {
            self.resize(width, height);
            if let Some(folder) = env::var_os("NEWSVANE_SCREENSHOTS") {
                self.resize(width, measure("Height").map_or(height, |whole| whole as u32));
                let (file, picture) = (format!("{name}-{screen}.png"), self.wait(self.client.screenshot()));
                let saved = fs::create_dir_all(&folder)
                    .and_then(|()| fs::write(Path::new(&folder).join(file), picture));
                saved.expect("the screenshot can be saved");
                self.resize(width, height);
            }
            assert_eq!(measure("Width"), Some(width.into()), "{name} is too wide for a {screen}");
        }
    }

    /// Sends a command of the DevTools protocol.
    #[track_caller]
    pub fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.wait(
            self.client
                .issue_cmd(Extension("goog/cdp/execute", json!({"cmd": command, "params": parameters}))),
        )
    }

    #[track_caller]
    fn find(&self, selector: &str) -> Element {
        let find = || self.runtime.block_on(self.client.find(Locator::Css(selector))).ok();
        eventually(&format!("the page has {selector}"), find)
    }

    #[track_caller]
    fn wait<T>(&self, command: impl Future<Output = Result<T, CmdError>>) -> T {
        self.runtime.block_on(command).expect("the browser obeys")
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // The browser may have crashed. Waiting closes the janitor's input.
        let _ = self.runtime.block_on(self.client.clone().close());
        let _ = self.janitor.wait();
    }
}

/// Gives the driver's janitor, which leads a process group of their own, and the driver's address.
fn start_driver() -> (Child, String) {
    let mut command = Command::new("sh");
    os::detach(&mut command).args(["-c", JANITOR, env!("CHROMEDRIVER")]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut janitor = command.spawn().expect("the shell runs");
    let mut output = BufReader::new(janitor.stdout.take().expect("the output is piped"));
    let port = |line: String| line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok();
    let port: u16 = (&mut output).lines().map_while(Result::ok).find_map(port).expect("chromedriver starts");
    thread::spawn(move || io::copy(&mut output, &mut io::sink()));
    (janitor, format!("http://127.0.0.1:{port}"))
}

/// One of ChromeDriver's own commands: its path and its body.
#[derive(Debug)]
struct Extension(&'static str, Value);

impl WebDriverCompatibleCommand for Extension {
    fn endpoint(&self, driver: &Url, session: Option<&str>) -> Result<Url, url::ParseError> {
        driver.join(&format!("session/{}/{}", session.unwrap_or_default(), self.0))
    }

    fn method_and_body(&self, _: &Url) -> (http::Method, Option<String>) {
        (http::Method::POST, Some(self.1.to_string()))
    }
}
