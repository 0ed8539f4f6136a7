//! The WebAssembly build for Node: start, resume and cancel, and nothing else.

use js_sys::Uint8Array;
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Step {
    done: bool,
    json: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    bytes: JsValue,
}

#[wasm_bindgen]
pub struct Call(vibecompass_api::Call);

#[wasm_bindgen]
impl Call {
    #[wasm_bindgen(constructor)]
    pub fn start(operation: String, input: String) -> Self {
        Self(vibecompass_api::Call::start(operation, input))
    }

    pub fn resume(&mut self, answer: String, bytes: Option<Vec<u8>>) -> Result<JsValue, JsValue> {
        let step = self.0.resume(answer, bytes.unwrap_or_default());
        let bytes = step.bytes.map(|bytes| Uint8Array::from(&bytes[..])).into();
        Ok(serde_wasm_bindgen::to_value(&Step { done: step.done, json: step.json, bytes })?)
    }

    pub fn cancel(self) {}
}
