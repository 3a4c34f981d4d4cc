//! Typing: any text through ADBKeyboard, and plain ASCII through `input` without it.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::Error;
use crate::adb::{Shell, quoted};

const ADB_KEYBOARD: &str = "com.android.adbkeyboard/.AdbIME";
/// `ime set` returns before the keyboard has started and has been handed the field.
const SWITCH_SECONDS: f32 = 1.0;
const LONGEST_TEXT: usize = 10_000;
/// Characters or keys in one command, which keeps it within the 4 KB that old phones take.
const PIECE: usize = 400;
/// MobileRL's number, for a field whose text is not known.
const USUAL_DELETIONS: usize = 100;

pub struct Keyboard {
    shell: Shell,
    /// The command that gives the user's keyboard back, while ADBKeyboard stands in for it.
    restore: Option<String>,
}

impl Keyboard {
    pub fn new(shell: Shell) -> Self {
        Self { shell, restore: None }
    }

    pub fn is_installed(&self) -> Result<bool, Error> {
        self.lists("ime list -a -s")
    }

    /// Replaces the focused field's text, which has `old_length` UTF-16 units if that is known. The inner error
    /// says why the phone cannot take this text, and then the field is as it was.
    pub fn replace(&mut self, old_length: Option<usize>, text: &str) -> Result<Result<(), String>, Error> {
        if text.chars().count() > LONGEST_TEXT {
            return Ok(Err(format!("nothing was typed, since the text has over {LONGEST_TEXT} characters")));
        }
        if !self.is_installed()? {
            return match key_commands(old_length, text) {
                Ok(commands) => commands.iter().try_for_each(|command| self.shell.read(command).map(drop)).map(Ok),
                Err(why) => Ok(Err(why)),
            };
        }
        let adb = self.shell.adb.clone();
        let _until_it_is_given_back = adb.unbroken();
        let typed = self.borrow().and_then(|()| self.broadcast(text));
        self.give_back().and(typed).map(Ok)
    }

    fn lists(&self, command: &str) -> Result<bool, Error> {
        // Some makers deny `ime` to adb, which then has no keyboard to use.
        Ok(self.shell.run(command)?.text().lines().any(|line| line.trim() == ADB_KEYBOARD))
    }

    fn borrow(&mut self) -> Result<(), Error> {
        let usual = self.shell.read("settings get secure default_input_method")?;
        if usual == ADB_KEYBOARD {
            return Ok(());
        }
        let choose = usual.contains('/').then(|| format!("ime set {}", quoted(&usual)));
        let disable = (!self.lists("ime list -s")?).then(|| format!("ime disable {ADB_KEYBOARD}"));
        self.restore =
            Some(choose.into_iter().chain(disable).collect::<Vec<_>>().join(" && ")).filter(|it| !it.is_empty());
        self.shell
            .read(&format!("ime enable {ADB_KEYBOARD} && ime set {ADB_KEYBOARD} && sleep {SWITCH_SECONDS}"))
            .map(drop)
    }

    fn broadcast(&self, text: &str) -> Result<(), Error> {
        self.shell.read("am broadcast -a ADB_CLEAR_TEXT")?;
        for piece in pieces(text) {
            self.shell.read(&format!("am broadcast -a ADB_INPUT_B64 --es msg {}", BASE64_STANDARD.encode(piece)))?;
        }
        Ok(())
    }

    fn give_back(&mut self) -> Result<(), Error> {
        let Some(command) = &self.restore else { return Ok(()) };
        self.shell.read(command).or_else(|_| self.shell.read(command)).map_err(|cause| {
            let serial = quoted(&self.shell.serial);
            let mend = format!("adb -s {serial} shell {}", quoted(command));
            self.shell
                .problem(format_args!("may be left with ADBKeyboard; get your keyboard back with `{mend}` ({cause})"))
        })?;
        self.restore = None;
        Ok(())
    }
}

impl Drop for Keyboard {
    /// A last try, for a phone that was out of reach. The first failure has told the user what to do.
    fn drop(&mut self) {
        let _ = self.restore.take().map(|command| self.shell.run(&command));
    }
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
    let deletions = old_length.map_or(USUAL_DELETIONS, |length| (length + length / 4 + 2).min(LONGEST_TEXT));
    let keys = [vec!["123"], vec!["67"; deletions], vec!["112"; deletions]].concat();
    let mut commands: Vec<String> =
        keys.chunks(PIECE).map(|keys| format!("input keyevent {}", keys.join(" "))).collect();
    // `input` reads `%s` as a space and has no escape for it, so no piece goes on after a `%`.
    for piece in text.split_inclusive('%').flat_map(pieces) {
        commands.push(format!("input text {}", quoted(&piece.replace(' ', "%s"))));
    }
    Ok(commands)
}

fn pieces(text: &str) -> Vec<String> {
    text.chars().collect::<Vec<_>>().chunks(PIECE).map(String::from_iter).collect()
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    /// What a real shell hands to `input text`, read as Android reads it.
    fn typed_by(commands: &[String]) -> String {
        let input = r#"input() { if [ "$1" = text ]; then [ $# = 2 ] && printf '%s\n' "$2"; fi; }"#;
        let output = Command::new("sh").arg("-c").arg(format!("{input}\n{}", commands.join("\n"))).output().unwrap();
        String::from_utf8(output.stdout).unwrap().lines().map(|piece| piece.replace("%s", " ")).collect()
    }

    #[test]
    fn ascii_passes_a_real_shell_intact() {
        let all: String = (' '..='~').collect();
        for text in ["100%s of %%s 5% sure", "$(echo no) `id` $HOME", "it's \"so\" \\ ; & | #", "-n", &all.repeat(12)] {
            assert_eq!(typed_by(&key_commands(Some(0), text).unwrap()), text);
        }
    }
}
