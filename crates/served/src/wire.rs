//! The JSON of OpenAI's chat completions, with the variants that other servers write.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tapwright_agent::{Completion, Message, Part};

/// The members of a request that steer decoding. A server may refuse any of them.
pub type Parameters = Vec<(&'static str, Value)>;

/// One question, with its images encoded once for all tries.
pub struct Request {
    messages: Value,
    pub parameters: Parameters,
}

impl Request {
    pub fn new(messages: &[Message], parameters: Parameters) -> Self {
        Self { messages: chat_messages(messages), parameters }
    }

    /// The body for `model`, with `parameters` in place of the request's own.
    pub fn body(&self, model: &str, parameters: &Parameters) -> Value {
        let mut body = json!({ "model": model, "messages": self.messages });
        for (name, value) in parameters {
            body[name] = value.clone();
        }
        body
    }
}

/// The `messages` of a request for a chat completion, with the images as data URLs.
pub fn chat_messages(messages: &[Message]) -> Value {
    messages.iter().map(message).collect()
}

fn message(message: &Message) -> Value {
    let role = message.role.name();
    let content = match message.parts.as_slice() {
        // Servers of text-only models may take nothing but a string.
        [Part::Text(text)] => json!(text),
        parts => parts.iter().map(part).collect(),
    };
    json!({ "role": role, "content": content })
}

fn part(part: &Part) -> Value {
    match part {
        Part::Text(text) => json!({ "type": "text", "text": text }),
        Part::Image(image) => {
            let url = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(image.to_png()));
            json!({ "type": "image_url", "image_url": { "url": url } })
        }
    }
}

/// The first choice of a response; `None` if this is no chat completion.
pub fn completion(response: &Value) -> Option<Completion> {
    let choice = response["choices"].get(0)?;
    let message = choice.get("message")?;
    let mut text: String = match &message["content"] {
        Value::Array(parts) => {
            parts.iter().filter(|it| it["type"] == "text").filter_map(|it| it["text"].as_str()).collect()
        }
        content => content.as_str().unwrap_or_default().to_owned(),
    };
    // A server's tool parser has taken these out of the text. They go back as Qwen's models write them.
    let calls = message["tool_calls"].as_array().into_iter().flatten().map(|call| &call["function"]);
    for call in calls.chain([&message["function_call"]]).filter(|call| call.is_object()) {
        let json = call["arguments"].as_str().filter(|json| serde_json::from_str::<Value>(json).is_ok());
        let (name, arguments) = (&call["name"], json.map_or_else(|| call["arguments"].to_string(), str::to_owned));
        text += if text.is_empty() { "" } else { "\n" };
        text += &format!("<tool_call>\n{{\"name\": {name}, \"arguments\": {arguments}}}\n</tool_call>");
    }
    let words = |name: &str| message[name].as_str().filter(|words| !words.is_empty());
    let refusal = words("refusal").filter(|_| text.is_empty());
    let mut completion = Completion::new(text);
    // A refusal may quote the call that it refuses. Inside a think block that is no action.
    completion.reasoning = refusal.or(words("reasoning_content")).or(words("reasoning")).unwrap_or_default().to_owned();
    completion.is_cut_off =
        matches!(choice["finish_reason"].as_str(), Some("length" | "content_filter" | "abort" | "error"));
    Some(completion)
}

/// The names in a list of models; `None` if this is no such list.
pub fn model_names(response: &Value) -> Option<Vec<&str>> {
    let models = response["data"].as_array().or(response.as_array())?;
    Some(models.iter().filter_map(|model| model["id"].as_str()).collect())
}

/// What a server says in the body of an error.
pub fn error_message(body: &[u8]) -> String {
    let Ok(json) = serde_json::from_slice::<Value>(body) else {
        return String::from_utf8_lossy(body).into_owned();
    };
    let json = json.get(0).unwrap_or(&json);
    let places = [&json["error"]["message"], &json["message"], &json["error"], &json["detail"]];
    places.into_iter().find_map(Value::as_str).map_or_else(|| json.to_string(), str::to_owned)
}
