//! The game's end of a host that is a browser's worker. `web/hints.js` starts it.

use std::io;
use std::time::Duration;

use wasm_bindgen::prelude::*;

use crate::formats::source::GameFiles;

#[wasm_bindgen(raw_module = "./hints.js")]
extern "C" {
    type HintWorker;

    #[wasm_bindgen(constructor, catch)]
    fn new() -> Result<HintWorker, JsValue>;

    #[wasm_bindgen(method)]
    fn send(this: &HintWorker, line: &str);

    #[wasm_bindgen(method, catch)]
    fn receive(this: &HintWorker) -> Result<Option<String>, JsValue>;

    #[wasm_bindgen(method)]
    fn stop(this: &HintWorker);
}

pub struct HintHost(HintWorker);

fn broken(_: JsValue) -> io::Error {
    io::ErrorKind::BrokenPipe.into()
}

impl HintHost {
    pub fn start(_: &dyn GameFiles) -> io::Result<Self> {
        HintWorker::new().map(Self).map_err(broken)
    }

    pub fn send(&mut self, line: &str) -> io::Result<()> {
        self.0.send(line);
        Ok(())
    }

    /// A page cannot wait, so a playtest asks again between its lines.
    pub fn receive(&mut self, _: Duration) -> io::Result<Option<String>> {
        self.0.receive().map_err(broken)
    }
}

impl Drop for HintHost {
    fn drop(&mut self) {
        self.0.stop();
    }
}
