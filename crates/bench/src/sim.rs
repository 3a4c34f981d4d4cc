//! `tapwright bench sim`: the simulator's speed and memory, on the expert's way through every template.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use pollster::block_on;
use serde::Serialize;
use tapwright_agent::{Action, Environment, Phone, RunSettings, Task, play};
use tapwright_policy::Nano;
use tapwright_screen::{Format, Options};
use tapwright_sim::{Expert, Seeds, SimPhone, Template};

use crate::figures::{Figures, HeapMeter};

const PHONES: usize = 1000;

#[derive(Serialize)]
struct Report {
    steps_per_second_xml: f64,
    steps_per_second_pixels: f64,
    median_xml_bytes: usize,
    phones: usize,
    bytes_per_phone: usize,
}

/// A task and the expert's actions, worked out beforehand so that the expert is not timed.
struct Script {
    task: Task,
    actions: Vec<Action>,
    xml_bytes: Vec<usize>,
}

/// Times the simulator on one core, for at least `budget` without screenshots and as long with them.
pub fn run(budget: Duration, meter: HeapMeter) -> Result<Figures> {
    let scripts: Vec<Script> = Template::all().map(script).collect::<Result<_>>()?;
    let mut xml_bytes: Vec<usize> = scripts.iter().flat_map(|script| script.xml_bytes.clone()).collect();
    xml_bytes.sort_unstable();
    let report = Report {
        steps_per_second_xml: steps_per_second(&scripts, None, budget)?,
        steps_per_second_pixels: steps_per_second(&scripts, Some(Nano::IMAGE_SIDE), budget)?,
        median_xml_bytes: xml_bytes[xml_bytes.len() / 2],
        phones: PHONES,
        bytes_per_phone: bytes_of_all_phones(&scripts, meter)? / PHONES,
    };
    Figures::new(&report, table)
}

fn script(template: Template) -> Result<Script> {
    let task = Seeds::Training.task(&template, 0);
    let steps = block_on(play(&mut SimPhone::new(0), &Expert::new(&task)?, &task, RunSettings::default()))?.steps;
    Ok(Script {
        task,
        xml_bytes: steps.iter().map(|step| step.observation.dump.xml().len()).collect(),
        actions: steps.into_iter().map(|step| step.decision.action).collect(),
    })
}

fn step(phone: &mut SimPhone, action: &Action, image_side: Option<u32>) -> Result<()> {
    block_on(phone.act(action))?;
    let observation = block_on(phone.observe(image_side))?;
    black_box((observation.dump.render(Format::Compact, &Options::default()), observation.screenshot));
    Ok(())
}

/// Over whole rounds of all scripts. The time of setting each task up counts too.
fn steps_per_second(scripts: &[Script], image_side: Option<u32>, budget: Duration) -> Result<f64> {
    let (mut phone, mut steps, start) = (SimPhone::new(0), 0, Instant::now());
    while steps == 0 || start.elapsed() < budget {
        for Script { task, actions, .. } in scripts {
            block_on(phone.reset(task))?;
            actions.iter().try_for_each(|action| step(&mut phone, action, image_side))?;
            steps += actions.len();
        }
    }
    Ok(steps as f64 / start.elapsed().as_secs_f64())
}

/// The peak of the heap while all phones exist at once, each halfway through its task.
fn bytes_of_all_phones(scripts: &[Script], meter: HeapMeter) -> Result<usize> {
    let halfway = |Script { task, actions, .. }: &Script| {
        let mut phone = SimPhone::new(0);
        block_on(phone.reset(task))?;
        actions[..actions.len() / 2].iter().try_for_each(|action| step(&mut phone, action, None))?;
        anyhow::Ok(phone)
    };
    let mut phones = Ok(Vec::new());
    let bytes = meter(&mut || phones = scripts.iter().cycle().take(PHONES).map(halfway).collect());
    phones.map(|_| bytes)
}

fn table(report: &Report) -> String {
    let Report { steps_per_second_xml, steps_per_second_pixels, median_xml_bytes, phones, bytes_per_phone } = *report;
    [
        format!("{steps_per_second_xml:7.0} steps a second on one core"),
        format!("{steps_per_second_pixels:7.0} with a screenshot of {} pixels", Nano::IMAGE_SIDE),
        format!("{:7.1} KB in the median dump", median_xml_bytes as f64 / 1e3),
        format!("{:7.1} KB for each of {phones} phones", bytes_per_phone as f64 / 1e3),
    ]
    .join("\n")
}
