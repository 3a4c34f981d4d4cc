//! Lets the expert play each template whose name starts with PREFIX, prints its steps, and saves what it saw.
//!
//! `cargo run --release -p tapwright-sim --example episodes -- PREFIX FOLDER [SEED]`

use std::error::Error;
use std::fs;
use std::path::Path;

use tapwright_agent::{RunSettings, Screenshot, Task, play};
use tapwright_screen::Size;
use tapwright_sim::{Expert, SimPhone, Template};

const SCREENS_IN_A_ROW: usize = 6;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [prefix, folder, rest @ ..] = &arguments[..] else { return Err("usage: episodes PREFIX FOLDER [SEED]".into()) };
    let seed = rest.first().map_or(Ok(0), |seed| seed.parse())?;
    fs::create_dir_all(folder)?;
    let mut settings = RunSettings::default();
    settings.picture_side = Some(640);

    for template in Template::all().filter(|template| template.name().starts_with(prefix)) {
        let task = Task::new(template.name(), seed);
        let episode = pollster::block_on(play(&mut SimPhone::new(0), &Expert::new(&task)?, &task, settings))?;
        println!("{}: {} Success: {:?}", template.name(), episode.instruction, episode.success);
        for decision in episode.steps.iter().map(|step| &step.decision) {
            println!("  {} {}", decision.reply.replace('\n', " "), decision.label.as_deref().unwrap_or(""));
        }
        let screens: Vec<_> = episode.steps.iter().filter_map(|step| step.observation.screenshot.as_ref()).collect();
        fs::write(
            Path::new(folder).join(format!("{}.png", template.name())),
            sheet(&screens).ok_or("no screens")?.to_png(),
        )?;
    }
    Ok(())
}

/// The screens side by side, in rows.
fn sheet(screens: &[&Screenshot]) -> Option<Screenshot> {
    let Size { width, height } = screens.first()?.size();
    let (columns, line) = (screens.len().min(SCREENS_IN_A_ROW), 3 * width as usize);
    let mut rgb = Vec::new();
    for row in screens.chunks(columns) {
        for y in 0..height as usize {
            let start = rgb.len();
            row.iter().for_each(|screen| rgb.extend(&screen.rgb()[y * line..][..line]));
            rgb.resize(start + columns * line, 0);
        }
    }
    let rows = screens.len().div_ceil(columns);
    Screenshot::from_rgb(Size { width: width * columns as u32, height: height * rows as u32 }, rgb)
}
