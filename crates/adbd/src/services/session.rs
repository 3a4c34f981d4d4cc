//! A shell from its first command line to its exit code.

use std::io;

use super::Console;
use crate::machine::Machine;
use crate::shell::{Shell, is_unfinished};

/// What is unfinished is parsed again with each further line, which this keeps cheap.
const LONGEST_UNFINISHED: usize = 64 << 10;

pub fn run(line: &str, mut console: Console, machine: &Machine) -> io::Result<()> {
    let mut shell = Shell::default();
    if matches!(line.trim(), "" | "sh" | "/system/bin/sh") {
        while !shell.has_exited()
            && !console.must_disconnect
            && let Some(line) = read_command_line(&mut console)
        {
            shell.run(&line, machine, &mut console);
        }
    } else {
        shell.run(line, machine, &mut console);
    }
    let sent = console.exit(shell.status());
    if console.must_disconnect {
        machine.links.cut();
    }
    sent
}

/// Reads on for as long as a quote is open or an operator lacks its right side.
fn read_command_line(console: &mut Console) -> Option<String> {
    console.echo(b"tapwright:/ $ ");
    let mut text = String::from_utf8_lossy(&console.read_line()?).into_owned();
    while text.len() < LONGEST_UNFINISHED && is_unfinished(&text) {
        console.echo(b"> ");
        let Some(more) = console.read_line() else { break };
        text.push_str(&String::from_utf8_lossy(&more));
    }
    Some(text)
}
