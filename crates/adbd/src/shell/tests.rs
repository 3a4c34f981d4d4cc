use std::process::{Command, Stdio};
use std::time::Duration;

use super::{Shell, is_unfinished};
use crate::Settings;
use crate::io::{Channel, Host};
use crate::machine::Machine;

/// Standard output and standard error.
#[derive(Default)]
struct Transcript([String; 2]);

impl Host for Transcript {
    fn write(&mut self, channel: Channel, bytes: &[u8]) {
        self.0[channel as usize].push_str(&String::from_utf8_lossy(bytes));
    }

    fn read_to_end(&mut self) -> Vec<u8> {
        Vec::new()
    }

    fn pause(&mut self, _: Duration) {}

    fn hang(&mut self) {}

    fn has_gone(&self) -> bool {
        false
    }

    fn disconnect_after_reply(&mut self) {}
}

fn run(line: &str, machine: &Machine) -> ([String; 2], u8) {
    let (mut shell, mut transcript) = (Shell::default(), Transcript::default());
    shell.run(line, machine, &mut transcript);
    (transcript.0, shell.status())
}

/// `$D` is an empty folder.
const AS_IN_ANY_SHELL: &[&str] = &[
    r#"echo a  'b  c' "d  e" f\ \ g '' "" h'i'"j" 'it'\''s' "\"\$\`\q" é"#,
    "echo a#b # c; echo d\n\n  # e\necho f\\\ng \\\n h",
    "false && echo a || echo b; true || echo c && echo d; false ||\n false",
    "false & echo $?; wait; A=1 & echo \"[$A]\"",
    r#"A='x  y'; echo $A "$A" '$A' ${A}z "$Az" $ "a$" $none end"#,
    r#"A=' x y '; sh -c 'echo "[$0][$1][$2][$3][$4][$5]"' a${A}b "" $none"#,
    r#"A=1; export B=$A; C=3 sh -c 'echo "$A|$B|$C"'; export A; sh -c 'echo $A$C; A=2'; echo $A"#,
    r#"echo "a $(echo "b  $(echo c)") d" $(echo 'e  f'; echo; echo) "$(echo ')')""#,
    "A=$(exit 3); echo $?; echo $(A=1; exit 4; echo no) $A; exit 5; echo no",
    "sh -c 'exit 7'; echo $?; exit 2 | true; echo $?; echo 'echo piped' | sh; false; exit",
    "echo a > $D/f; echo b >>$D/f; cat $D/f; >$D/f echo c; cat <$D/f; echo 2 >$D/g; echo a2>$D/f; cat $D/f $D/g",
    "cat $D/none 2>/dev/null; echo $?; cat $D/none 2>&1 >/dev/null | wc -l; cat $D/none >/dev/null 2>&1 | wc -l",
    "echo a >&2; echo b 2>$D/f 1>&2; cat $D/f",
    "touch $D/a.png $D/ab.png $D/b.xml $D/.c.png; echo $D/*.png $D/a*b* \"$D/*.png\" $D/*.no |
        grep -o '[^/]*\\.[a-z]*'",
    "[ a = a ] && [ a != b ] && test -n a && [ -z '' ] && [ ! -f $D/f ] && touch $D/f && [ -f $D/f ]; echo $?; [ '' ]",
    "[ 1 -eq 01 ] && [ ! = ! ] && touch $D/f && [ -d $D ] && [ -e $D/f ] && echo all; [ -s $D/f ]",
    "L='a\nb\nc\nd'; echo \"$L\" | head -n 3 | tail -2; echo \"$L\" | head -1
        echo -n \"$L\" | wc -l; echo a | tail -n0",
    "L='ab\nAB\na|b\nc'; echo \"$L\" | grep -ic ab; echo \"$L\" | grep -v -m1 ab; echo \"$L\" | grep 'a|b'",
    "L='ab\nAB\na.b\nc'; echo \"$L\" | grep -E '^(ab|c)$'; echo \"$L\" | grep 'B\\|c'
        echo \"$L\" | grep -F -e a. -e c -c",
    "echo 'x=Window{1 a/b} y' | grep -o 'Window{[^}]*}'; echo 'n[12,345]' | grep -oE '[[:digit:]]{3}|\\[1'",
    "echo '** a+b (c) \\' | grep -o -e '** a+b (c)' -e '[]\\]'; echo a | grep -q a; echo $?; echo a | grep b",
];

#[test]
fn lines_mean_what_they_mean_to_the_real_sh() {
    for line in AS_IN_ANY_SHELL {
        let folder = tempfile::TempDir::with_prefix("sh").unwrap();
        let mut sh = Command::new("sh");
        sh.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("D", folder.path());
        let real = sh.args(["-c", line]).current_dir(&folder).stdin(Stdio::null()).output().unwrap();
        let ([output, errors], status) = run(&format!("D=/sdcard; {line}"), &Machine::new(Settings::default()));
        assert_eq!(
            (output, errors.lines().count(), Some(status.into())),
            (
                String::from_utf8(real.stdout).unwrap(),
                real.stderr.split(|&it| it == b'\n').count() - 1,
                real.status.code()
            ),
            "{line}\n{errors}"
        );
    }
}

#[test]
fn nothing_of_a_line_runs_if_its_syntax_is_wrong_or_unsupported() {
    let machine = Machine::new(Settings::default());
    for (line, complaint) in [
        ("echo it's", "no closing quote"),
        ("echo \"a", "no closing quote"),
        ("echo $(echo", "unmatched '('"),
        ("echo a(b)", "unexpected '('"),
        ("echo :)", "unexpected ')'"),
        ("; echo", "unexpected ';'"),
        ("echo a | | cat", "unexpected '|'"),
        ("echo >", "unexpected EOF"),
        ("echo &&", "unexpected EOF"),
        ("for a in b; do echo; done", "does not support 'for'"),
        ("(echo)", "does not support '( … )'"),
        ("echo `echo`", "does not support '`'"),
        ("echo $((1))", "does not support '$(('"),
        ("echo ${A:-b}", "does not support '${A…'"),
        ("cat <<E", "does not support '<<'"),
        ("echo 3>a", "does not support '3>'"),
        (&"$(".repeat(100_000), "nested too deeply"),
    ] {
        let ([output, errors], status) = run(&format!("echo ran; {line}"), &machine);
        assert!(errors.starts_with("/system/bin/sh: syntax error: ") && errors.contains(complaint), "{errors}");
        assert_eq!((output.as_str(), status), ("", 1), "{complaint}");
    }
}

#[test]
fn what_would_grow_without_end_is_stopped() {
    let machine = Machine::new(Settings::default());
    let variables: String = (0..100).map(|number| format!("A{number}=1;")).collect();
    for (line, complaint) in [
        ("export A='sh -c \"$A\"'; sh -c \"$A\"", "nested too deeply"),
        ("echo 'echo $(sh /sdcard/a)' >/sdcard/a; sh /sdcard/a", "nested too deeply"),
        (&format!("A=a;{}", "A=$A$A;".repeat(40)), "Argument list too long"),
        (&format!("echo a >/sdcard/a;{}", "cat /sdcard/a >>/sdcard/a;".repeat(26)), "No space left on device"),
        (&variables, "too many variables"),
    ] {
        assert!(run(line, &machine).0[1].contains(complaint), "{line}");
    }
}

#[test]
fn no_part_of_a_line_panics() {
    let machine = Machine::new(Settings::default());
    for line in AS_IN_ANY_SHELL {
        for (at, _) in line.char_indices() {
            let (start, end) = line.split_at(at);
            run(start, &machine);
            run(end, &machine);
        }
    }
}

#[test]
fn a_line_goes_on_after_an_open_quote_an_operator_or_a_backslash() {
    assert!(["echo 'a\n", "echo a &&\n", "echo $(a\n", "echo a \\\n"].into_iter().all(is_unfinished));
    assert!(!["echo a\n", "\n", "echo a &\n", "echo a\\\\\n", "echo )\n"].into_iter().any(is_unfinished));
}
