//! Typing: any text through ADBKeyboard, and plain ASCII through `input` without it.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::error::PhoneError;
use crate::shell::{Runner, SavedKeyboard, Shell, quoted};

const ADB_KEYBOARD: &str = "com.android.adbkeyboard/.AdbIME";
const GET_DEFAULT_IME: &str = "settings get secure default_input_method";
/// `ime set` returns before the keyboard has started and has been handed the field.
const SWITCH_SECONDS: f32 = 1.0;
const MAX_TEXT_CHARS: usize = 10_000;
/// Characters or keys in one command, which keeps it within the 4 KB that old phones take.
const CHUNK_SIZE: usize = 400;
/// MobileRL's number, for a field whose text is not known.
const DEFAULT_DELETIONS: usize = 100;

#[derive(Default)]
pub struct Keyboard {
    /// The user's keyboard, while ADBKeyboard is selected in its place.
    pub saved: Option<SavedKeyboard>,
}

impl Keyboard {
    /// Replaces the focused field's text, which has `old_length` UTF-16 units if that is known. The inner error
    /// says why the phone cannot take this text, and then the field is as it was.
    pub async fn replace_text<S: Shell>(
        &mut self,
        runner: &Runner<S>,
        old_length: Option<usize>,
        text: &str,
    ) -> Result<Result<(), String>, S::Error> {
        if text.chars().count() > MAX_TEXT_CHARS {
            return Ok(Err(format!("nothing was typed, since the text has over {MAX_TEXT_CHARS} characters")));
        }
        if !is_installed(runner).await? {
            return match key_commands(old_length, text) {
                Ok(commands) => run_all(runner, commands).await.map(Ok),
                Err(why) => Ok(Err(why)),
            };
        }
        let _until_restored = runner.shell.defer_exit();
        let typed = match self.select_adb_keyboard(runner).await {
            Ok(()) => run_all(runner, broadcast_commands(text)).await,
            failure => failure,
        };
        self.restore(runner).await.and(typed).map(Ok)
    }

    /// Restores the keyboard of a phone that was lost while typing. One that its owner has chosen since then stays.
    pub async fn recover<S: Shell>(&mut self, runner: &Runner<S>) -> Result<(), S::Error> {
        let Some(mut saved) = self.saved.take() else { return Ok(()) };
        if runner.read(GET_DEFAULT_IME).await? != ADB_KEYBOARD {
            saved.default_ime.clear();
        }
        if let Some(command) = restore_command(&saved) {
            // The keyboard may have been uninstalled meanwhile, which is no reason to refuse the phone.
            runner.run(&command).await?;
        }
        runner.shell.save_keyboard(None).await;
        Ok(())
    }

    async fn select_adb_keyboard<S: Shell>(&mut self, runner: &Runner<S>) -> Result<(), S::Error> {
        let default_ime = runner.read(GET_DEFAULT_IME).await?;
        if default_ime == ADB_KEYBOARD {
            return Ok(());
        }
        self.saved = Some(SavedKeyboard { default_ime, adb_keyboard_enabled: is_listed(runner, "ime list -s").await? });
        runner.shell.save_keyboard(self.saved.as_ref()).await;
        let select = format!("ime enable {ADB_KEYBOARD} && ime set {ADB_KEYBOARD} && sleep {SWITCH_SECONDS}");
        runner.read(&select).await.map(drop)
    }

    async fn restore<S: Shell>(&mut self, runner: &Runner<S>) -> Result<(), S::Error> {
        let Some(saved) = &self.saved else { return Ok(()) };
        // It gets two tries, since a failure leaves the user without a keyboard.
        if let Some(command) = restore_command(saved)
            && runner.read(&command).await.is_err()
            && let Err(cause) = runner.read(&command).await
        {
            return Err(runner.shell.error(PhoneError::KeyboardNotRestored { command, cause: cause.to_string() }));
        }
        self.saved = None;
        runner.shell.save_keyboard(None).await;
        Ok(())
    }
}

pub async fn is_installed<S: Shell>(runner: &Runner<S>) -> Result<bool, S::Error> {
    is_listed(runner, "ime list -a -s").await
}

async fn is_listed<S: Shell>(runner: &Runner<S>, command: &str) -> Result<bool, S::Error> {
    // Some makers deny `ime` to adb, which then has no keyboard to use.
    Ok(runner.run(command).await?.text().lines().any(|line| line.trim() == ADB_KEYBOARD))
}

async fn run_all<S: Shell>(runner: &Runner<S>, commands: Vec<String>) -> Result<(), S::Error> {
    for command in commands {
        runner.read(&command).await?;
    }
    Ok(())
}

fn restore_command(saved: &SavedKeyboard) -> Option<String> {
    let select = saved.default_ime.contains('/').then(|| format!("ime set {}", quoted(&saved.default_ime)));
    let disable = (!saved.adb_keyboard_enabled).then(|| format!("ime disable {ADB_KEYBOARD}"));
    select.into_iter().chain(disable).reduce(|first, second| format!("{first} && {second}"))
}

fn broadcast_commands(text: &str) -> Vec<String> {
    let input = |chunk| format!("am broadcast -a ADB_INPUT_B64 --es msg {}", BASE64_STANDARD.encode(chunk));
    ["am broadcast -a ADB_CLEAR_TEXT".to_owned()].into_iter().chain(chunks(text).into_iter().map(input)).collect()
}

/// Whether a field's label holds the typed text. Dumps fold white space, and older ones write dots for emoji.
pub fn shows(label: &str, typed: &str) -> bool {
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric() && c.len_utf16() == 1).collect::<String>();
    letters(label).contains(&letters(typed))
}

fn key_commands(old_length: Option<usize>, text: &str) -> Result<Vec<String>, String> {
    if let Some(letter) = text.chars().find(|letter| !(' '..='~').contains(letter)) {
        return Err(format!(
            "nothing was typed: without ADBKeyboard (github.com/senzhk/ADBKeyBoard), \
             this phone takes only ASCII on one line, and not {letter:?}"
        ));
    }
    // To the end of the line, then deletions both ways, as the field may have more lines. Its label may lack spaces.
    let deletions = old_length.map_or(DEFAULT_DELETIONS, |length| (length + length / 4 + 2).min(MAX_TEXT_CHARS));
    let keys = [vec!["123"], vec!["67"; deletions], vec!["112"; deletions]].concat();
    let mut commands: Vec<String> =
        keys.chunks(CHUNK_SIZE).map(|keys| format!("input keyevent {}", keys.join(" "))).collect();
    // `input` reads `%s` as a space and has no escape for it, so no chunk goes on after a `%`.
    for chunk in text.split_inclusive('%').flat_map(chunks) {
        commands.push(format!("input text {}", quoted(&chunk.replace(' ', "%s"))));
    }
    Ok(commands)
}

fn chunks(text: &str) -> Vec<String> {
    text.chars().collect::<Vec<_>>().chunks(CHUNK_SIZE).map(String::from_iter).collect()
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    /// What a real shell hands to `input text`, read as Android reads it.
    fn typed_by(commands: &[String]) -> String {
        let input = r#"input() { if [ "$1" = text ]; then [ $# = 2 ] && printf '%s\n' "$2"; fi; }"#;
        let output = Command::new("sh").arg("-c").arg(format!("{input}\n{}", commands.join("\n"))).output().unwrap();
        String::from_utf8(output.stdout).unwrap().lines().map(|chunk| chunk.replace("%s", " ")).collect()
    }

    #[test]
    fn ascii_passes_a_real_shell_intact() {
        let all: String = (' '..='~').collect();
        for text in [
            "100%s of %%s 5% sure",
            "$(echo no) `id` $HOME",
            "it's \"so\" \\ ; & | #",
            "-n",
            "a  b <img src=x>",
            &all.repeat(12),
        ] {
            assert_eq!(typed_by(&key_commands(Some(0), text).unwrap()), text);
        }
    }
}
