//! How tasks are set up and checked on a phone.

mod android_world;
mod check;
mod file;

pub use android_world::AndroidWorld;
pub use file::TaskFile;
use tapwright_agent::{Episode, Fault, Task};

use crate::adb::quoted;
use crate::error::excerpt;
use crate::{AdbPhone, Error};

/// Where a pool's tasks come from. A [`Task`]'s template is its name there.
#[non_exhaustive]
pub enum Tasks {
    /// The simulator's templates, on phones of `tapwright sim serve`.
    Simulated,
    /// Those of a file, with the judge that some of them may need.
    File(TaskFile, Option<Judge>),
    /// AndroidWorld's.
    AndroidWorld(AndroidWorld),
}

type Verdict = dyn Fn(&Episode) -> Result<bool, Fault> + Send + Sync;

/// Something that looks at an episode and says whether it fulfilled its task.
pub struct Judge {
    pub(crate) picture_side: u32,
    pub(crate) verdict: Box<Verdict>,
}

impl Judge {
    /// `verdict` is shown screenshots whose longer side is at most `picture_side`.
    pub fn new(picture_side: u32, verdict: impl Fn(&Episode) -> Result<bool, Fault> + Send + Sync + 'static) -> Self {
        Self { picture_side, verdict: Box::new(verdict) }
    }
}

impl Tasks {
    /// Gives the instruction.
    pub(crate) fn set_up(&self, phone: &mut AdbPhone, task: &Task) -> Result<String, Error> {
        let instruction = match self {
            Self::Simulated => simulator(phone, &format!("reset {} {}", quoted(&task.template), task.seed), 0)?.0,
            Self::File(file, None) if file.get(task)?.check.judge => {
                return Err(Error::Task(format!("{} needs a judge", task.template)));
            }
            Self::File(file, _) => file.get(task)?.set_up(phone, task.seed)?,
            Self::AndroidWorld(servers) => servers.set_up(phone, task)?,
        };
        phone.forget();
        Ok(instruction)
    }

    /// All of the verdict but a judge's part. `answer` is the message of `Finish`, if the policy finished.
    pub(crate) fn check(&self, phone: &mut AdbPhone, task: &Task, answer: Option<&str>) -> Result<bool, Error> {
        let message = answer.unwrap_or_default();
        match self {
            Self::Simulated => Ok(simulator(phone, &format!("score {}", quoted(check::clipped(message))), 1)?.1 == 0),
            Self::File(file, _) => file.get(task)?.check.holds(phone, task.seed, message),
            Self::AndroidWorld(servers) => servers.check(phone, task, answer),
        }
    }

    pub(crate) fn tear_down(&self, phone: &AdbPhone, task: &Task) -> Result<(), Error> {
        if let Self::AndroidWorld(servers) = self { servers.tear_down(phone, task) } else { Ok(()) }
    }

    pub(crate) fn judge_of(&self, task: &Task) -> Option<&Judge> {
        let Self::File(file, judge) = self else { return None };
        judge.as_ref().filter(|_| file.get(task).is_ok_and(|task| task.check.judge))
    }
}

/// What the simulator's own command prints, and its exit code, which may be up to `highest_code`.
fn simulator(phone: &AdbPhone, arguments: &str, highest_code: u8) -> Result<(String, u8), Error> {
    let output = phone.shell.run(&format!("sim {arguments}"))?;
    match output.code {
        code if code <= highest_code => Ok((output.text().trim_end_matches('\n').to_owned(), code)),
        127 => {
            Err(Error::Task("the simulator's tasks need phones of `tapwright sim serve`; give --tasks FILE".to_owned()))
        }
        // A phone that has started again has lost its task.
        _ if highest_code > 0 => Err(phone.shell.problem(format_args!("cannot score: {}", excerpt(&output.text())))),
        _ => Err(Error::Task(excerpt(&output.text()))),
    }
}
