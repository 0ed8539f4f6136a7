//! What the bindings expose: any operation, run as a conversation in JSON.

#[cfg(test)]
mod constants;
mod operations;
#[cfg(test)]
mod typescript;

use serde::Serialize;
use vibecompass_engine::host::{self, Task};
use vibecompass_engine::{Error, ErrorKind};
use vibecompass_text_api::to_json;

pub struct Call(Task<Result<String, Error>>);

pub struct Step {
    pub done: bool,
    /// The next request or, when done, `{"Ok": output}` or `{"Err": Failure}`.
    pub json: String,
    /// What a request wants written.
    pub bytes: Option<Vec<u8>>,
}

#[derive(Serialize, ts_rs::TS)]
struct Failure {
    kind: ErrorKind,
    message: String,
}

impl Call {
    pub fn start(operation: String, input: String) -> Self {
        Self(Task::new(|host| operations::dispatch(host, &operation, input)))
    }

    /// Runs to the next request. The first answer is ignored, since nothing has been asked.
    pub fn resume(&mut self, answer: String, bytes: Vec<u8>) -> Step {
        match self.0.resume(answer, bytes) {
            host::Step::Ask(request, bytes) => Step {
                done: false,
                json: to_json(&request),
                bytes: (!bytes.is_empty()).then_some(bytes),
            },
            host::Step::Done(outcome) => {
                let failure = |error: Error| {
                    to_json(&Err::<(), _>(Failure { kind: error.kind, message: error.to_string() }))
                };
                Step { done: true, json: outcome.unwrap_or_else(failure), bytes: None }
            }
        }
    }
}
