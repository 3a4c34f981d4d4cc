//! The simulator's templates, on phones of `tapwright sim serve`.

use tapwright_agent::Task;

use super::check::truncated;
use super::suite::{TaskList, TaskSuite};
use crate::adb::quoted;
use crate::error::{Error, excerpt};
use crate::phone::AdbPhone;

pub struct SimulatorSuite;

impl TaskSuite for SimulatorSuite {
    fn task_list(&self) -> Result<Option<TaskList>, Error> {
        Ok(None)
    }

    fn set_up(&self, phone: &mut AdbPhone, task: &Task) -> Result<String, Error> {
        if let Some(file) = &task.app_file {
            ensure_installed(phone, &task.template, file)?;
        }
        // A phone of an earlier release takes no language.
        let rest = match &task.text {
            Some(text) => format!(" {} {}", task.language, quoted(text)),
            None if task.language.is_english() => String::new(),
            None => format!(" {}", task.language),
        };
        Ok(run_sim(phone, &format!("reset {} {}{rest}", quoted(&task.template), task.seed), 0)?.0)
    }

    fn app_names(&self, phone: &AdbPhone) -> Result<Vec<(String, String)>, Error> {
        // A phone of an earlier release prints its usage, which has no tab.
        let (listing, _) = run_sim(phone, "apps", 2)?;
        Ok(listing
            .lines()
            .filter_map(|line| line.split_once('\t'))
            .map(|(package, name)| (package.into(), name.into()))
            .collect())
    }

    fn score(&self, phone: &mut AdbPhone, _: &Task, answer: Option<&str>) -> Result<f32, Error> {
        let (_, code) = run_sim(phone, &format!("score {}", quoted(truncated(answer.unwrap_or_default()))), 1)?;
        Ok(f32::from(code == 0))
    }

    fn score_giving_up(&self, phone: &mut AdbPhone, _: &Task) -> Result<f32, Error> {
        Ok(f32::from(run_sim(phone, "give-up", 1)?.1 == 0))
    }
}

/// A user's app of the same id may have another file there, and so other tasks.
fn ensure_installed(phone: &AdbPhone, template: &str, file: &str) -> Result<(), Error> {
    let id = template.split_once('.').map_or(template, |(id, _)| id);
    let problem = match run_sim(phone, &format!("describe {}", quoted(id)), 2)? {
        (text, 0) if text == file.trim_end() => return Ok(()),
        (_, 0) => "has another version of",
        _ => "lacks",
    };
    Err(Error::Task(format!("the phone {problem} the app {id}; give `tapwright sim serve` the same --apps")))
}

/// What the simulator's own command prints, and its exit code, which may be up to `highest_code`.
fn run_sim(phone: &AdbPhone, arguments: &str, highest_code: u8) -> Result<(String, u8), Error> {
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
