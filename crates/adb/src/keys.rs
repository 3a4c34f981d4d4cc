//! Typing through `input`, which can only press the keys of an American keyboard.

use crate::shell::{Runner, Shell, quoted};

pub const MAX_TEXT_CHARS: usize = 10_000;
/// Characters or keys in one command, which keeps it within the 4 KB that old phones take.
const CHUNK_SIZE: usize = 400;
/// MobileRL's number, for a field whose text is not known.
const DEFAULT_DELETIONS: usize = 100;
/// No field wraps a text of up to this many characters.
const SHORT_LINE: usize = 12;
/// From Android 13 on, `input keycombination` holds Ctrl down for the next key.
const SELECT_ALL_SDK: u32 = 33;

const ENTER: &str = "66";
const BACKSPACE: &str = "67";
const DELETE: &str = "112";
const LINE_START: &str = "122";
const LINE_END: &str = "123";
const CTRL_A: &str = "113 29";

/// The commands that type `text`, or its first character that has no key.
pub fn typing(text: &str) -> Result<Vec<String>, char> {
    let text = text.replace("\r\n", "\n");
    if let Some(letter) = text.chars().find(|letter| !matches!(letter, ' '..='~' | '\n')) {
        return Err(letter);
    }
    let mut commands = Vec::new();
    for line in text.split_inclusive('\n') {
        // `input` reads `%s` as a space and has no escape for it, so no chunk goes on after a `%`.
        let chunks = line.trim_end_matches('\n').split_inclusive('%').flat_map(chunks);
        commands.extend(chunks.map(|chunk| format!("input text {}", quoted(&chunk.replace(' ', "%s")))));
        commands.extend(line.ends_with('\n').then(|| format!("input keyevent {ENTER}")));
    }
    Ok(commands)
}

/// The commands that empty the focused field, whose text is `old` if that is known.
///
/// Backspace is the last resort: in an empty field of recipients or of a code, it deletes the entry before. And what
/// an older dump gives as the text may be the hint of an empty field.
pub async fn clearing<S: Shell>(runner: &Runner<S>, old: Option<&str>) -> Result<Vec<String>, S::Error> {
    let length = old.map_or(DEFAULT_DELETIONS, |old| old.encode_utf16().count().min(MAX_TEXT_CHARS));
    let keys = match old {
        Some("") => Vec::new(),
        Some(old) if length <= SHORT_LINE && !old.contains('\n') => [vec![LINE_START], vec![DELETE; length]].concat(),
        _ if runner.read("getprop ro.build.version.sdk").await?.parse().is_ok_and(|it: u32| it >= SELECT_ALL_SDK) => {
            return Ok(vec![format!("input keycombination {CTRL_A}"), format!("input keyevent {DELETE}")]);
        }
        // Both ways, as the field may have more lines.
        _ => [vec![LINE_END], vec![BACKSPACE; length], vec![DELETE; length]].concat(),
    };
    Ok(keys.chunks(CHUNK_SIZE).map(|keys| format!("input keyevent {}", keys.join(" "))).collect())
}

pub fn chunks(text: &str) -> Vec<String> {
    text.chars().collect::<Vec<_>>().chunks(CHUNK_SIZE).map(String::from_iter).collect()
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    /// What a real shell hands to `input text`, read as Android reads it.
    fn typed_by(commands: &[String]) -> String {
        let input =
            r#"input() { case "$1 $#" in "text 2") printf '%s\n' "$2";; keyevent*) [ $2 = 66 ] && echo ⏎;; esac; }"#;
        let output = Command::new("sh").arg("-c").arg(format!("{input}\n{}", commands.join("\n"))).output().unwrap();
        String::from_utf8(output.stdout)
            .unwrap()
            .lines()
            .map(|chunk| chunk.replace("%s", " ").replace('⏎', "\n"))
            .collect()
    }

    #[test]
    fn ascii_passes_a_real_shell_intact() {
        let all: String = (' '..='~').collect();
        for text in [
            "100%s of %%s 5% sure",
            "$(echo no) `id` $HOME",
            "it's \"so\" \\ ; & | #",
            "-n",
            "\none\n\ntwo 5%\ns\n",
            "a  b <img src=x>",
            &all.repeat(12),
        ] {
            assert_eq!(typed_by(&typing(text).unwrap()), text);
        }
    }
}
