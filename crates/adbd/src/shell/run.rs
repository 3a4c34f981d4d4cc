//! Runs a command line. The commands of a pipeline and those in the background run one after the other.

use std::collections::BTreeMap;

use super::DEEPEST;
use super::grammar::parse;
use super::syntax::{Command, Condition, Redirection, Script, plain};
use crate::call::{Call, Failure, Outcome};
use crate::io::{Buffer, Host, Io, Sink};
use crate::machine::Machine;
use crate::{Trouble, commands};

const MOST_VARIABLES: usize = 64;
/// The tree of a line is many times its size.
const LONGEST_LINE: usize = 256 << 10;

#[derive(Clone)]
pub struct Variable {
    pub value: String,
    pub is_exported: bool,
}

#[derive(Clone, Default)]
pub struct Shell {
    pub(super) variables: BTreeMap<String, Variable>,
    pub(super) status: u8,
    pub(super) has_exited: bool,
    /// `sh -e`.
    pub(super) exits_on_failure: bool,
    depth: usize,
}

impl Shell {
    pub fn status(&self) -> u8 {
        self.status
    }

    pub fn has_exited(&self) -> bool {
        self.has_exited
    }

    pub fn run(&mut self, line: &str, machine: &Machine, host: &mut dyn Host) {
        machine.record(line);
        let script = parse_line(line);
        // The whole line decides, so that `sim mend; echo $?` gets through.
        if !script.as_ref().is_ok_and(calls_sim) && machine.triggers(Trouble::Hang) {
            return host.hang();
        }
        let mut call = Call { machine, host, io: Io::of_host() };
        match script {
            Ok(script) => self.script(&script, &mut call),
            Err(failure) => self.status = call.report(Err(failure)),
        }
        machine.input_adapter().end_tap();
    }

    /// A copy whose variables and `exit` do not reach this one.
    pub(super) fn subshell(&self) -> Result<Self, Failure> {
        if self.depth == DEEPEST {
            return Err(Failure::of_shell(1, "nested too deeply"));
        }
        Ok(Self { depth: self.depth + 1, ..self.clone() })
    }

    pub(super) fn script(&mut self, script: &Script, call: &mut Call) {
        for (place, step) in script.iter().enumerate() {
            if self.has_exited || call.host.has_gone() {
                self.has_exited = true;
                return;
            }
            let skips_after = if self.status == 0 { Condition::AfterFailure } else { Condition::AfterSuccess };
            if step.condition != skips_after {
                self.status = match &step.pipeline[..] {
                    [command] if !step.is_background => self.command(command, call),
                    pipeline => self.pipeline(pipeline, step.is_background, call),
                };
                let is_tested = script.get(place + 1).is_some_and(|next| next.condition != Condition::Always);
                self.has_exited |= self.exits_on_failure && self.status != 0 && !is_tested && !step.is_background;
            }
            if step.is_background {
                self.status = 0;
            }
        }
    }

    fn pipeline(&self, pipeline: &[Command], is_background: bool, call: &mut Call) -> u8 {
        let is_background = is_background || call.io.is_background;
        let (mut input, mut status) = (call.io.input.clone(), 0);
        for (place, command) in (1..).zip(pipeline) {
            let pipe = Buffer::default();
            let output = if place == pipeline.len() { call.io.output.clone() } else { Sink::Buffer(pipe.clone()) };
            let io = Io { input: input.replace(pipe), output, errors: call.io.errors.clone(), is_background };
            status = self.clone().command(command, &mut call.with(io));
        }
        status
    }

    fn command(&mut self, command: &Command, call: &mut Call) -> u8 {
        // Words are expanded before the redirections take effect.
        let words = match self.fields(&command.words, call) {
            Ok(words) => words,
            Err(failure) => return call.report(Err(failure)),
        };
        let (mut call, mut files) = (call.with(call.io.clone()), Vec::new());
        let redirected = command.redirections.iter().try_for_each(|it| self.redirect(it, &mut call, &mut files));
        let outcome = redirected.and_then(|()| self.execute(command, &words, &mut call));
        let mut status = call.report(outcome);
        for (path, content) in files {
            let stored = call.machine.files().append(&path, &content.take());
            if let Err(error) = stored {
                status = call.report(Err(Failure::of_shell(1, format_args!("{path}: {error}"))));
            }
        }
        status
    }

    /// Adds to `files` those that get their content when the command has ended.
    fn redirect(&self, redirection: &Redirection, call: &mut Call, files: &mut Vec<(String, Buffer)>) -> Outcome {
        match redirection {
            Redirection::Read(path) => {
                let (path, buffer) = (self.text(path, call)?.0, Buffer::default());
                let content = call.read_file(&path);
                buffer
                    .push(&content.map_err(|error| Failure::of_shell(1, format_args!("can't open {path}: {error}")))?);
                call.io.input = Some(buffer);
            }
            Redirection::Write { descriptor, path, appends } => {
                let path = self.text(path, call)?.0;
                *call.io.sink(*descriptor) = match call.io.special_file(&path) {
                    Some(sink) => sink,
                    None => {
                        let mut stored = call.machine.files();
                        let opened = if *appends { stored.append(&path, &[]) } else { stored.write(&path, Vec::new()) };
                        opened.map_err(|error| Failure::of_shell(1, format_args!("can't create {path}: {error}")))?;
                        Sink::Buffer(files.push_mut((path, Buffer::default())).1.clone())
                    }
                };
            }
            Redirection::Duplicate { descriptor, of } => *call.io.sink(*descriptor) = call.io.sink(*of).clone(),
        }
        Ok(())
    }

    fn execute(&mut self, command: &Command, words: &[String], call: &mut Call) -> Outcome {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let Some((name, arguments)) = words.split_first() else {
            return self.assign(command, false, call).and_then(exit_with);
        };
        // Assignments ahead of a command hold for that command alone.
        let mut temporary = (!command.assignments.is_empty()).then(|| self.clone());
        let shell = temporary.as_mut().unwrap_or(self);
        shell.assign(command, true, call)?;
        let short_name = name.strip_prefix("/system/bin/").unwrap_or(name);
        let outcome = shell.builtin(short_name, arguments, call).or_else(|| commands::run(short_name, arguments, call));
        outcome.unwrap_or_else(|| Err(Failure::of_shell(127, format_args!("{name}: inaccessible or not found"))))
    }

    /// Gives the status of the last substitution.
    fn assign(&mut self, command: &Command, exports: bool, call: &mut Call) -> Result<u8, Failure> {
        let mut status = 0;
        for (name, word) in &command.assignments {
            let (value, substituted) = self.text(word, call)?;
            status = substituted.unwrap_or(status);
            self.set(name, value, exports)?;
        }
        Ok(status)
    }

    pub(super) fn set(&mut self, name: &str, value: String, exports: bool) -> Outcome {
        let old = self.variables.get(name);
        if old.is_none() && self.variables.len() == MOST_VARIABLES {
            return Err(Failure::of_shell(1, "too many variables"));
        }
        let is_exported = exports || old.is_some_and(|old| old.is_exported);
        self.variables.insert(name.to_owned(), Variable { value, is_exported });
        Ok(())
    }
}

pub fn parse_line(line: &str) -> Result<Script, Failure> {
    if line.len() > LONGEST_LINE {
        return Err(Failure::of_shell(126, "Argument list too long"));
    }
    parse(line).map_err(|error| Failure::of_shell(1, format_args!("syntax error: {error}")))
}

pub fn exit_with(status: u8) -> Outcome {
    if status == 0 { Ok(()) } else { Err(Failure::silent(status)) }
}

fn calls_sim(script: &Script) -> bool {
    let mut commands = script.iter().flat_map(|step| &step.pipeline);
    commands.any(|command| command.words.first().and_then(plain) == Some("sim"))
}
