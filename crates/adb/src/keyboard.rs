//! Typing: any text through ADBKeyboard, or else what keys can type.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::error::PhoneError;
use crate::keys::{self, MAX_TEXT_CHARS, chunks};
use crate::shell::{Runner, SavedKeyboard, Shell, quoted};

const ADB_KEYBOARD: &str = "com.android.adbkeyboard/.AdbIME";
const GET_DEFAULT_IME: &str = "settings get secure default_input_method";
/// `ime set` returns before the keyboard has started and has been handed the field.
const SWITCH_SECONDS: f32 = 1.0;
/// Some part of Android always listens for the second, so a list without either was not understood.
const LIST_RECEIVERS: &str =
    r#"dumpsys activity broadcasts | grep -E 'Action: "(ADB_INPUT_B64|android.intent.action.SCREEN_OFF)"'"#;
const MISSING: &str = "without ADBKeyboard (github.com/senzhk/ADBKeyBoard, v2.5-dev or later)";
const NOT_LISTENING: &str = "until its ADBKeyboard, which does not listen, is updated to v2.5-dev or later";

#[derive(Default)]
pub struct Keyboard {
    /// The user's keyboard, while ADBKeyboard is selected in its place.
    pub saved: Option<SavedKeyboard>,
}

impl Keyboard {
    /// Replaces the focused field's text, which is `old` if that is known. The inner error says
    /// why the phone cannot take this text, and then the field is as it was.
    pub async fn replace_text<S: Shell>(
        &mut self,
        runner: &Runner<S>,
        old: Option<&str>,
        text: &str,
    ) -> Result<Result<(), String>, S::Error> {
        if text.chars().count() > MAX_TEXT_CHARS {
            return Ok(Err(format!("nothing was typed, since the text has over {MAX_TEXT_CHARS} characters")));
        }
        if !is_installed(runner).await? {
            return type_by_keys(runner, old, text, MISSING).await;
        }
        let _until_restored = runner.shell.defer_exit();
        let typed = match self.select_adb_keyboard(runner).await {
            Ok(()) => type_with_adb_keyboard(runner, old, text).await,
            Err(failure) => Err(failure),
        };
        self.restore(runner).await.and(typed)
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

/// Before v2.5-dev, ADBKeyboard listens only once it has been shown, which on Android 16 it never is. A broadcast that
/// nobody hears still succeeds, so Android is asked who listens.
async fn type_with_adb_keyboard<S: Shell>(
    runner: &Runner<S>,
    old: Option<&str>,
    text: &str,
) -> Result<Result<(), String>, S::Error> {
    for pause in [String::new(), format!("sleep {SWITCH_SECONDS}; ")] {
        let receivers = runner.run(&format!("{pause}{LIST_RECEIVERS}")).await?;
        if receivers.text().contains("ADB_INPUT_B64") || !receivers.text().contains("SCREEN_OFF") {
            return run_all(runner, broadcast_commands(text)).await.map(Ok);
        }
    }
    type_by_keys(runner, old, text, NOT_LISTENING).await
}

async fn type_by_keys<S: Shell>(
    runner: &Runner<S>,
    old: Option<&str>,
    text: &str,
    why: &str,
) -> Result<Result<(), String>, S::Error> {
    match keys::typing(text) {
        Ok(typing) => run_all(runner, [keys::clearing(runner, old).await?, typing].concat()).await.map(Ok),
        Err(letter) => Ok(Err(format!("nothing was typed: {why}, this phone takes only ASCII, and not {letter:?}"))),
    }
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
