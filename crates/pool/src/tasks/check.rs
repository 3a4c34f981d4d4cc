//! The check of a task from a file: by a command, by the screen, or by the answer.

use std::time::Duration;

use serde::Deserialize;

use crate::adb::{Output, quoted};
use crate::error::{Error, excerpt};
use crate::phone::AdbPhone;

/// In bytes. A longer answer would not fit into a command.
const MAX_ANSWER_BYTES: usize = 4000;
/// Between the tries of a check. An app may save its data, or a radio turn off, after the screen has settled.
const PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(2)];

/// All parts that are given must hold.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Check {
    shell: Option<String>,
    /// What `shell` must print. Without it, it must exit with 0.
    prints: Option<Text>,
    screen: Lines,
    screen_lacks: Lines,
    /// Any one of them.
    answer: Lines,
    pub judge: bool,
}

/// Text, also where it was written as a bare number or `true`.
#[derive(Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
struct Text(String);

impl TryFrom<toml::Value> for Text {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match value {
            toml::Value::String(text) => Ok(Self(text.replace("\r\n", "\n"))),
            toml::Value::Integer(_) | toml::Value::Boolean(_) => Ok(Self(value.to_string())),
            _ => Err("expected text in quotes"),
        }
    }
}

/// One text or a list of them.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Lines(pub Vec<String>);

impl TryFrom<toml::Value> for Lines {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let values = if let toml::Value::Array(values) = value { values } else { vec![value] };
        values.into_iter().map(|value| Ok(Text::try_from(value)?.0)).collect::<Result<_, _>>().map(Self)
    }
}

impl Check {
    pub fn problem(&self) -> Option<&'static str> {
        let mut texts =
            [&self.screen, &self.screen_lacks, &self.answer].into_iter().flat_map(|it| &it.0).chain(&self.shell);
        if self.prints.is_some() && self.shell.is_none() {
            Some("has `prints` without `shell`")
        } else if texts.clone().next().is_none() && !self.judge {
            Some("has an empty check; give `shell`, `screen`, `screen_lacks`, `answer` or `judge = true`")
        } else {
            texts.any(|text| text.trim().is_empty()).then_some("has an empty text in its check")
        }
    }

    /// Which parts do not hold, each by its key, once the phone has had some seconds to make them hold. The judge's is
    /// not among them.
    pub fn failure(&self, phone: &mut AdbPhone, seed: u64, answer: &str) -> Result<Option<String>, Error> {
        let is_hopeless = self.answer_failure(answer).is_some();
        self.retry(phone, seed, answer, |failure| failure.is_none() || is_hopeless)
    }

    /// Whether it holds with no answer, even after the set-up has had some seconds to take effect.
    pub fn holds_from_the_start(&self, phone: &mut AdbPhone, seed: u64) -> Result<bool, Error> {
        Ok(self.retry(phone, seed, "", Option::is_some)?.is_none())
    }

    fn retry(
        &self,
        phone: &mut AdbPhone,
        seed: u64,
        answer: &str,
        is_final: impl Fn(&Option<String>) -> bool,
    ) -> Result<Option<String>, Error> {
        for pause in PAUSES {
            let failure = self.failure_now(phone, seed, answer)?;
            if is_final(&failure) {
                return Ok(failure);
            }
            phone.pause(pause)?;
        }
        self.failure_now(phone, seed, answer)
    }

    fn failure_now(&self, phone: &mut AdbPhone, seed: u64, answer: &str) -> Result<Option<String>, Error> {
        let parts =
            Vec::from_iter(self.shell_failure(phone, seed, answer)?.into_iter().chain(self.answer_failure(answer)));
        // A look at the screen takes seconds and may fail, so it is only taken where it decides.
        let parts = if parts.is_empty() { self.screen_failures(phone)? } else { parts };
        Ok((!parts.is_empty()).then(|| parts.join("; ")))
    }

    fn answer_failure(&self, answer: &str) -> Option<String> {
        let is_given =
            |wanted: &String| collapse_whitespace(wanted).to_lowercase() == collapse_whitespace(answer).to_lowercase();
        (!self.answer.0.is_empty() && !self.answer.0.iter().any(is_given)).then(|| {
            let wanted = Vec::from_iter(self.answer.0.iter().map(|it| excerpt(it))).join("\" or \"");
            format!("check.answer: the answer is \"{}\", and should be \"{wanted}\"", excerpt(answer))
        })
    }

    fn shell_failure(&self, phone: &AdbPhone, seed: u64, answer: &str) -> Result<Option<String>, Error> {
        let Some(command) = &self.shell else { return Ok(None) };
        let output = run(phone, "sh", command, seed, answer)?;
        // As with `test` and `grep`, 1 says no, and anything higher that the command itself went wrong.
        match (output.code, &self.prints) {
            (code @ 2.., _) => Err(Error::Check(format!(
                "the check `{}` failed ({code}): {}",
                excerpt(command),
                excerpt(&output.text())
            ))),
            (_, Some(Text(wanted))) => Ok((output.text().trim() != wanted.trim()).then(|| {
                let [command, printed, wanted] = [command, &*output.text(), wanted].map(excerpt);
                format!("check.prints: `{command}` printed \"{printed}\", and should print \"{wanted}\"")
            })),
            (code, None) => Ok((code != 0).then(|| format!("check.shell: `{}` exited with {code}", excerpt(command)))),
        }
    }

    fn screen_failures(&self, phone: &mut AdbPhone) -> Result<Vec<String>, Error> {
        if self.screen.0.is_empty() && self.screen_lacks.0.is_empty() {
            return Ok(Vec::new());
        }
        let seen = phone.capture(None)?;
        if !seen.has_dump() {
            return Err(Error::Check(format!("the screen cannot be checked: {}", seen.warnings.join("; "))));
        }
        // Or the status bar's "Battery" and "Wi-Fi" would count, in a dump of all windows.
        let elements = seen.dump.elements().into_iter().filter(|it| !seen.dump.is_system_ui(it));
        // A label may hold its field's value in an escaped form.
        let texts = elements.flat_map(|it| it.value.into_iter().chain([it.text]));
        let labels: Vec<String> = texts.map(|text| collapse_whitespace(&text)).collect();
        let shows = |text: &String| labels.iter().any(|label| label.contains(&collapse_whitespace(text)));
        let missing = self.screen.0.iter().filter(|text| !shows(text));
        let missing = missing.map(|text| format!("check.screen: the screen does not show \"{}\"", excerpt(text)));
        let unwanted = self.screen_lacks.0.iter().filter(|text| shows(text));
        Ok(missing
            .chain(unwanted.map(|text| format!("check.screen_lacks: the screen shows \"{}\"", excerpt(text))))
            .collect())
    }
}

/// Runs a user's command in a `shell` of its own, where it can read `$SEED` and `$ANSWER`, and may `exit`.
pub fn run(phone: &AdbPhone, shell: &str, command: &str, seed: u64, answer: &str) -> Result<Output, Error> {
    // Android's shell counts in 32 bits.
    let (seed, command) = (seed % (1 << 31), command.replace("\r\n", "\n"));
    let line = format!("export SEED={seed} ANSWER={}; {shell} -c {}", quoted(truncated(answer)), quoted(&command));
    if command.contains("uiautomator") {
        // Android takes one automation client at a time.
        phone.shell.dumps.stop_server(&phone.shell);
    }
    let mut output = phone.shell.run(&line)?;
    // A pipeline has the exit code of its last command, whatever became of the others.
    if output
        .text()
        .lines()
        .any(|line| line.contains("sh: ") && line.ends_with("not found") && !answer.contains("not found"))
    {
        output.code = 127;
    }
    Ok(output)
}

pub fn truncated(answer: &str) -> &str {
    &answer[..answer.floor_char_boundary(MAX_ANSWER_BYTES)]
}

fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
