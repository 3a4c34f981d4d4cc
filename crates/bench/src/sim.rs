//! `tapwright bench sim`: the simulator's speed and memory, on the expert's way through the coded templates and
//! through some of every described app.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use pollster::block_on;
use serde::Serialize;
use tapwright_agent::{Action, Environment, Phone, RunSettings, Task, play};
use tapwright_policy::Nano;
use tapwright_screen::{Format, Options};
use tapwright_sim::{DescribedApp, Expert, Seeds, SimPhone, Template};

use crate::figures::{Figures, HeapMeter};

const PHONES: usize = 1000;
/// Of the described apps' templates, one in so many is timed.
const EVERY_NTH_TEMPLATE: usize = 7;
/// A reset is timed so often, and the quickest counts, so that the worst is the simulator's and not the scheduler's.
const RESET_TRIES: usize = 3;

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    coded: Measures,
    phones: usize,
    described: Measures,
    /// The described apps' steps a second over the coded ones', without screenshots and with them.
    described_ratio_xml: f64,
    described_ratio_pixels: f64,
}

#[derive(Serialize)]
struct Measures {
    tasks: usize,
    steps_per_second_xml: f64,
    steps_per_second_pixels: f64,
    median_xml_bytes: usize,
    bytes_per_phone: usize,
    median_reset_ms: f64,
    worst_reset_ms: f64,
}

/// A task and the expert's actions, worked out beforehand so that the expert is not timed.
struct Script {
    task: Task,
    actions: Vec<Action>,
    xml_bytes: Vec<usize>,
}

/// Times the simulator on one core. Each kind of app runs for at least `budget` without screenshots, and as long with them.
pub fn run(budget: Duration, meter: HeapMeter) -> Result<Figures> {
    let described = DescribedApp::built_in().flat_map(DescribedApp::templates).step_by(EVERY_NTH_TEMPLATE);
    let coded: Vec<Script> = Template::coded().map(script).collect::<Result<_>>()?;
    let described: Vec<Script> = described.map(script).collect::<Result<_>>()?;
    let both = [&coded[..], &described];
    let (xml, pixels) =
        (steps_per_second(both, None, budget)?, steps_per_second(both, Some(Nano::IMAGE_SIDE), budget)?);
    let measures = |at: usize| {
        let mut xml_bytes: Vec<usize> = both[at].iter().flat_map(|script| script.xml_bytes.clone()).collect();
        let mut resets: Vec<Duration> = both[at].iter().map(reset_time).collect::<Result<_>>()?;
        xml_bytes.sort_unstable();
        resets.sort_unstable();
        anyhow::Ok(Measures {
            tasks: both[at].len(),
            steps_per_second_xml: xml[at],
            steps_per_second_pixels: pixels[at],
            median_xml_bytes: xml_bytes[xml_bytes.len() / 2],
            bytes_per_phone: bytes_of_all_phones(both[at], meter)? / PHONES,
            median_reset_ms: 1e3 * resets[resets.len() / 2].as_secs_f64(),
            worst_reset_ms: 1e3 * resets[resets.len() - 1].as_secs_f64(),
        })
    };
    let report = Report {
        coded: measures(0)?,
        phones: PHONES,
        described: measures(1)?,
        described_ratio_xml: xml[1] / xml[0],
        described_ratio_pixels: pixels[1] / pixels[0],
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

pub(crate) fn step(phone: &mut SimPhone, action: &Action, image_side: Option<u32>) -> Result<()> {
    block_on(phone.act(action))?;
    look(phone, image_side)
}

pub(crate) fn look(phone: &mut SimPhone, image_side: Option<u32>) -> Result<()> {
    let observation = block_on(phone.observe(image_side))?;
    black_box((observation.dump.render(Format::Compact, &Options::default()), observation.screenshot));
    Ok(())
}

/// Over whole rounds of all scripts. The time of setting each task up counts too. The two kinds take turns task by task,
/// so that other load on the machine slows both alike.
fn steps_per_second(kinds: [&[Script]; 2], image_side: Option<u32>, budget: Duration) -> Result<[f64; 2]> {
    let (mut phone, mut played, mut steps, mut times) = (SimPhone::new(0), [0; 2], [0; 2], [Duration::ZERO; 2]);
    loop {
        let has_more = |&at: &usize| played[at] == 0 || played[at] % kinds[at].len() != 0 || times[at] < budget;
        let Some(at) = (0..2).filter(has_more).min_by_key(|&at| times[at]) else {
            return Ok([0, 1].map(|at| steps[at] as f64 / times[at].as_secs_f64()));
        };
        let (Script { task, actions, .. }, start) = (&kinds[at][played[at] % kinds[at].len()], Instant::now());
        block_on(phone.reset(task))?;
        actions.iter().try_for_each(|action| step(&mut phone, action, image_side))?;
        times[at] += start.elapsed();
        steps[at] += actions.len();
        played[at] += 1;
    }
}

fn reset_time(Script { task, .. }: &Script) -> Result<Duration> {
    let (mut phone, mut quickest) = (SimPhone::new(0), Duration::MAX);
    for _ in 0..RESET_TRIES {
        let start = Instant::now();
        block_on(phone.reset(task))?;
        quickest = quickest.min(start.elapsed());
    }
    Ok(quickest)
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

fn table(Report { coded, phones, described, described_ratio_xml, described_ratio_pixels }: &Report) -> String {
    let row = |decimals: usize, figure: fn(&Measures) -> f64, what: &str| {
        format!("{:7.decimals$}  {:9.decimals$}  {what}", figure(coded), figure(described))
    };
    let pixels = format!("with a screenshot of {} pixels (ratio {described_ratio_pixels:.2})", Nano::IMAGE_SIDE);
    [
        "  coded  described".to_owned(),
        row(0, |it| it.tasks as f64, "tasks"),
        row(0, |it| it.steps_per_second_xml, &format!("steps a second on one core (ratio {described_ratio_xml:.2})")),
        row(0, |it| it.steps_per_second_pixels, &pixels),
        row(1, |it| it.median_xml_bytes as f64 / 1e3, "KB in the median dump"),
        row(1, |it| it.bytes_per_phone as f64 / 1e3, &format!("KB for each of {phones} phones")),
        row(2, |it| it.median_reset_ms, "ms for the median reset"),
        row(2, |it| it.worst_reset_ms, "ms for the worst reset"),
    ]
    .join("\n")
}
