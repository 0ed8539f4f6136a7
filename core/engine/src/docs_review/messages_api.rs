//! One question to Anthropic's Messages API. Limits and retries follow its official SDK.

use serde_json::{Value, json};
use vibecompass_format::{js, text};

use super::ReviewOptions;
use crate::http::{BaseUrl, Call, Reply, Secret};
use crate::{Error, ErrorKind, Host, Result};

const RETRIES: u32 = 2;
const FIRST_PAUSE_MS: u32 = 500;
/// A server that asks for more patience than this is reported, not waited for.
const LONGEST_PAUSE_MS: u32 = 60_000;
/// The SDK expects 128,000 tokens an hour, and wants a stream for what takes over ten minutes.
const TOKENS_AN_HOUR: u32 = 128_000;
const UNSTREAMED_SECONDS: u32 = 600;
/// Node's `fetch` gives up on a server that is silent for five minutes, which a stream never is.
const SILENT_TOO_LONG: &str = "UND_ERR_HEADERS_TIMEOUT";

pub struct MessagesApi {
    base: BaseUrl,
    key: Secret,
    max_tokens: u32,
    time_limit_ms: u32,
    wants_stream: bool,
}

pub struct Answer {
    pub text: String,
    /// Why the model stopped early, if it did.
    pub cut_off: Option<String>,
}

impl MessagesApi {
    pub const DEFAULT_MODEL: &str = "claude-sonnet-4-6";

    pub async fn new(host: &Host, options: &ReviewOptions, key_variable: &str) -> Result<Self> {
        if !options.has_provider() {
            return Err(Error::input("--run-local needs --provider anthropic"));
        }
        let max_tokens = options.max_tokens.unwrap_or(16_000);
        if !(1_024..=32_000).contains(&max_tokens) || options.timeout_seconds == Some(0) {
            let message = "--max-tokens must be from 1024 to 32000, and --timeout at least 1";
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }
        let key = host.variable(key_variable).await?;
        let key = key.ok_or_else(|| {
            Error::input(format!("--run-local needs an API key in {key_variable}"))
        })?;
        let base = host.variable("ANTHROPIC_BASE_URL").await?;
        let expected_seconds = 3_600 * max_tokens / TOKENS_AN_HOUR;
        let seconds = options.timeout_seconds.unwrap_or(expected_seconds.max(UNSTREAMED_SECONDS));
        Ok(Self {
            base: BaseUrl::parse(base.as_deref().unwrap_or("https://api.anthropic.com"))?,
            key: Secret::new(&key, key_variable)?,
            max_tokens,
            time_limit_ms: seconds.min(86_400) * 1_000,
            wants_stream: expected_seconds > UNSTREAMED_SECONDS,
        })
    }

    pub async fn ask(
        &self,
        host: &Host,
        model: &str,
        prompt: &str,
        shows_progress: bool,
    ) -> Result<Answer> {
        if shows_progress {
            host.show_progress(&format!(
                "Waiting for {}, which can take minutes",
                text::collapsed(model)
            ))
            .await;
        }
        let answer = self.ask_with_retries(host, model, prompt).await;
        if shows_progress {
            host.show_progress("").await;
        }
        answer
    }

    async fn ask_with_retries(&self, host: &Host, model: &str, prompt: &str) -> Result<Answer> {
        let call = self.call();
        let messages = json!([{ "role": "user", "content": prompt }]);
        let mut body =
            json!({ "model": model, "max_tokens": self.max_tokens, "messages": messages });
        let (mut retries, mut wants_stream) = (0, self.wants_stream);
        loop {
            if wants_stream {
                body["stream"] = true.into();
            }
            let usual_pause = FIRST_PAUSE_MS << retries;
            let (cause, pause) = match call.send(host, body.to_string().into()).await {
                Err(cause) => {
                    wants_stream |= cause.code == SILENT_TOO_LONG;
                    (
                        cause.message,
                        (!["ETIMEDOUT", "EFBIG"].contains(&&*cause.code)).then_some(usual_pause),
                    )
                }
                Ok(reply) => {
                    let message = message_in(&reply);
                    if let Some(answer) = Answer::of(&message).filter(|_| reply.is_success()) {
                        return Ok(answer);
                    }
                    let asked = asked_pause(&reply, host.now().await?.epoch_ms);
                    let pause =
                        is_passing(&reply, &message).then_some(asked.unwrap_or(usual_pause));
                    (complaint(&reply, &message, asked), pause)
                }
            };
            match pause.filter(|pause| retries < RETRIES && *pause <= LONGEST_PAUSE_MS) {
                Some(pause) => host.sleep(pause).await?,
                None => return Err(call.failure(cause).hint("Nothing was written.")),
            }
            retries += 1;
        }
    }

    fn call(&self) -> Call<'_> {
        Call {
            method: "POST",
            url: format!("{}/v1/messages", self.base),
            headers: vec![
                ("content-type", "application/json".into()),
                ("x-api-key", self.key.reveal().into()),
                ("anthropic-version", "2023-06-01".into()),
            ],
            secret: &self.key,
            time_limit_ms: self.time_limit_ms,
        }
    }
}

impl Answer {
    fn of(message: &Value) -> Option<Self> {
        let blocks = message["content"].as_array()?.iter().filter(|block| block["type"] == "text");
        let text = Vec::from_iter(blocks.filter_map(|block| block["text"].as_str())).join("\n\n");
        let cut_off = match message["stop_reason"].as_str() {
            None | Some("end_turn" | "stop_sequence") => None,
            Some("max_tokens") => Some("it reached max_tokens; raise --max-tokens".to_owned()),
            Some(reason) => Some(format!("it stopped for {reason}")),
        };
        Some(Self { text: js::non_blank(&text)?.to_owned(), cut_off })
    }
}

/// The reply's message or error. A stream is put together as if it had come whole.
fn message_in(reply: &Reply) -> Value {
    if !reply.header("content-type").is_some_and(|kind| kind.starts_with("text/event-stream")) {
        return reply.json();
    }
    let data = text::lines(&reply.text).filter_map(|line| line.strip_prefix("data:"));
    let (mut texts, mut stop_reason) = (Vec::<String>::new(), json!("a stream that broke off"));
    for event in data.filter_map(|data| serde_json::from_str::<Value>(data).ok()) {
        match event["type"].as_str().unwrap_or_default() {
            "error" => return event,
            "content_block_start" => {
                texts.extend(event["content_block"]["text"].as_str().map(str::to_owned))
            }
            "content_block_delta" => {
                texts
                    .last_mut()
                    .into_iter()
                    .for_each(|text| text.extend(event["delta"]["text"].as_str()));
            }
            "message_delta" if event["delta"]["stop_reason"].is_string() => {
                stop_reason = event["delta"]["stop_reason"].clone();
            }
            _ => {}
        }
    }
    let content = texts.into_iter().map(|text| json!({ "type": "text", "text": text }));
    json!({ "content": Value::from_iter(content), "stop_reason": stop_reason })
}

fn is_passing(reply: &Reply, message: &Value) -> bool {
    match reply.header("x-should-retry") {
        Some(advice @ ("true" | "false")) if !reply.is_success() => advice == "true",
        _ => {
            matches!(reply.status, 408 | 409 | 429 | 500..)
                || message["error"]["type"] == "overloaded_error"
        }
    }
}

fn asked_pause(reply: &Reply, now_ms: i64) -> Option<u32> {
    let exact = reply.header("retry-after-ms").and_then(|ms| ms.parse::<f64>().ok());
    exact.map(|ms| ms as u32).or_else(|| reply.retry_after_ms(now_ms)).filter(|ms| *ms > 0)
}

fn complaint(reply: &Reply, message: &Value, asked_pause: Option<u32>) -> String {
    let mut complaint =
        match (message["error"]["message"].as_str(), message["error"]["type"].as_str()) {
            (Some(said), kind) => {
                format!(
                    "status {}, {}: {}",
                    reply.status,
                    kind.unwrap_or("error"),
                    text::shorten(said, 500)
                )
            }
            _ if message["content"].is_array() => {
                format!("the model gave no text, and stopped for {}", message["stop_reason"])
            }
            _ => reply.describe(),
        };
    complaint.extend(reply.header("request-id").map(|id| format!(" (request {id})")));
    complaint.extend(asked_pause.map(|ms| format!("; try again in {} s", ms.div_ceil(1_000))));
    complaint
}
