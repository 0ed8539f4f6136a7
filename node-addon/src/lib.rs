//! The addon: start, resume and cancel, and nothing else.

use napi::bindgen_prelude::{BufferSlice, Uint8ArraySlice};
use napi::{Env, Error, Result};
use napi_derive::napi;

#[napi(object, object_from_js = false)]
pub struct Step<'env> {
    pub done: bool,
    pub json: String,
    pub bytes: Option<BufferSlice<'env>>,
}

#[napi]
pub struct Call(Option<vibecompass_api::Call>);

#[napi]
impl Call {
    #[napi(constructor)]
    pub fn start(operation: String, input: String) -> Self {
        Self(Some(vibecompass_api::Call::start(operation, input)))
    }

    #[napi(catch_unwind)]
    pub fn resume<'env>(
        &mut self,
        env: &'env Env,
        answer: String,
        bytes: Option<Uint8ArraySlice>,
    ) -> Result<Step<'env>> {
        let call = self.0.as_mut().ok_or_else(|| Error::from_reason("the call was cancelled"))?;
        let step = call.resume(answer, bytes.map(|bytes| bytes.to_vec()).unwrap_or_default());
        let bytes = step.bytes.map(|bytes| BufferSlice::copy_from(env, bytes)).transpose()?;
        Ok(Step { done: step.done, json: step.json, bytes })
    }

    #[napi]
    pub fn cancel(&mut self) {
        self.0 = None;
    }
}
