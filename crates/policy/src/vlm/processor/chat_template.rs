//! The model's own chat template.

use minijinja::{Environment, ErrorKind, context};
use serde_json::{Value, json};
use tapwright_agent::{Message, Part, Role};

use crate::Error;
use crate::vlm::files::{ModelFiles, json, missing, problem, text};

const NAME: &str = "the chat template";
const FILE: &str = "chat_template.jinja";

pub struct ChatTemplate {
    environment: Environment<'static>,
    /// What the template puts between a prompt and the text of its reply, such as a space.
    pub before_reply: String,
    /// What it puts after that text, starting with the token that ends it.
    #[cfg_attr(not(feature = "native"), expect(dead_code, reason = "a browser does not train"))]
    pub after_reply: String,
}

impl ChatTemplate {
    pub fn read(files: &dyn ModelFiles) -> Result<Self, Error> {
        let tokenizer: Value = json(files, "tokenizer_config.json")?.unwrap_or_default();
        let template = match text(files, FILE)? {
            // As Python reads a text file, and as Git for Windows may have written it.
            Some(template) => template.replace("\r\n", "\n"),
            None => {
                let older: Value = json(files, "chat_template.json")?.unwrap_or_default();
                let template = [&older, &tokenizer].into_iter().find_map(|file| file["chat_template"].as_str());
                template.ok_or_else(|| missing(FILE))?.to_owned()
            }
        };
        // As `transformers` sets Jinja up.
        let mut environment = Environment::new();
        environment.set_trim_blocks(true);
        environment.set_lstrip_blocks(true);
        environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        environment.add_function("raise_exception", |why: String| {
            Err::<String, _>(minijinja::Error::new(ErrorKind::InvalidOperation, why))
        });
        for name in ["bos_token", "eos_token"] {
            environment
                .add_global(name, tokenizer[name].as_str().or(tokenizer[name]["content"].as_str()).unwrap_or_default());
        }
        environment.add_template_owned(NAME, template).map_err(failure)?;

        let chat_template = Self { environment, before_reply: String::new(), after_reply: String::new() };
        let exchange = [Message::new(Role::User, None, "Question"), Message::new(Role::Assistant, None, "REPLY")];
        let prompt = chat_template.render(&Self::as_json(&exchange[..1], str::to_owned), true)?;
        let with_reply = chat_template.render(&Self::as_json(&exchange, str::to_owned), false)?;
        let around = with_reply.strip_prefix(&prompt).and_then(|reply| reply.split_once("REPLY"));
        let (before, after) = around.ok_or_else(|| {
            problem(NAME, format_args!("writes the prompt {prompt:?}, which {with_reply:?} does not go on from"))
        })?;
        Ok(Self { before_reply: before.to_owned(), after_reply: after.to_owned(), ..chat_template })
    }

    /// The messages as `transformers` takes them, with each text through `escape`.
    pub fn as_json(messages: &[Message], escape: impl Fn(&str) -> String) -> Value {
        let part = |part: &Part| match part {
            Part::Text(text) => json!({ "type": "text", "text": escape(text) }),
            Part::Image(_) => json!({ "type": "image" }),
        };
        let message = |message: &Message| {
            let role = message.role.name();
            json!({ "role": role, "content": Value::from_iter(message.parts.iter().map(part)) })
        };
        messages.iter().map(message).collect()
    }

    pub fn render(&self, messages: &Value, add_generation_prompt: bool) -> Result<String, Error> {
        let template = self.environment.get_template(NAME).map_err(failure)?;
        template.render(context! { messages, add_generation_prompt }).map_err(failure)
    }
}

fn failure(cause: minijinja::Error) -> Error {
    problem(NAME, format_args!("fails: {cause}"))
}
