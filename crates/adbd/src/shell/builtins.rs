//! The commands that need the shell's own state.

use super::Shell;
use super::run::{exit_with, parse_line};
use super::syntax::leading_name;
use crate::call::{Call, Failure, Outcome};
use crate::commands::app_process;

impl Shell {
    /// `None` if there is none of that name.
    pub(super) fn builtin(&mut self, name: &str, arguments: &[&str], call: &mut Call) -> Option<Outcome> {
        Some(match name {
            "app_process" => app_process(self.variables.get("CLASSPATH").map(|it| it.value.as_str()), arguments, call),
            "exit" => self.exit(arguments),
            "export" => arguments.iter().try_for_each(|argument| self.export(argument)),
            "sh" => self.sh(arguments, call),
            _ => return None,
        })
    }

    fn exit(&mut self, arguments: &[&str]) -> Outcome {
        self.has_exited = true;
        let Some(number) = arguments.first() else { return exit_with(self.status) };
        let status = number.parse::<i64>();
        exit_with(status.map_err(|_| Failure::of_shell(1, format_args!("exit: {number}: bad number")))? as u8)
    }

    fn export(&mut self, argument: &str) -> Outcome {
        let (name, value) = argument.split_once('=').map_or((argument, None), |(name, value)| (name, Some(value)));
        if name.is_empty() || leading_name(name) != name {
            return Err(Failure::of_shell(1, format_args!("export: {name}: is not an identifier")));
        }
        let value = value.or(self.variables.get(name).map(|old| old.value.as_str()));
        self.set(name, value.unwrap_or_default().to_owned(), true)
    }

    fn sh(&self, arguments: &[&str], call: &mut Call) -> Outcome {
        let rest = arguments.strip_prefix(&["-e"]);
        let arguments = rest.unwrap_or(arguments);
        let (script, parameters) = match arguments {
            ["-c", line, parameters @ ..] => (parse_line(line)?, parameters),
            [option, ..] if option.starts_with('-') => return Err(Failure::unsupported("sh", arguments)),
            _ => {
                let path = arguments.first().unwrap_or(&"-");
                let text =
                    call.read_file(path).map_err(|error| Failure::new(127, format_args!("sh: {path}: {error}")))?;
                (parse_line(&String::from_utf8_lossy(&text))?, arguments)
            }
        };
        let mut shell = self.subshell()?;
        (shell.status, shell.exits_on_failure) = (0, rest.is_some());
        shell.variables.retain(|_, variable| variable.is_exported);
        for (number, &parameter) in (0..10).zip(parameters) {
            shell.set(&number.to_string(), parameter.to_owned(), false)?;
        }
        shell.script(&script, call);
        exit_with(shell.status)
    }
}
