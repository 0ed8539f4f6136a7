//! The WebAssembly build for browsers: one call, and nothing else.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn call(operation: &str, input: &str) -> Result<String, String> {
    vibecompass_text_api::call(operation, input)
}
