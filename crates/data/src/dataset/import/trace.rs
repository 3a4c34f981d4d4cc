//! The folders that MobileRL and Android-Lab record a task in: `traces/trace.jsonl`, `xml/` and `Screen/`.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use tapwright_agent::{Action, Direction, Distance, Profile, Reply};
use tapwright_screen::{Dump, MAX_BYTES, Rect, Size};

use super::builder::{EpisodeBuilder, Screen, pixel, snapped, spot, target_of};
use super::record::Sink;
use crate::dataset::{BadRecord, DataSplit, Error};
use crate::files::read_file;

/// One step. Its paths are those of the machine that recorded it.
#[derive(Deserialize)]
struct Line {
    /// Counts the steps from 0.
    index: Option<usize>,
    target: String,
    image: Option<String>,
    xml: Option<String>,
    ac_xml: Option<String>,
    window: Option<[u16; 2]>,
    current_activity: Option<String>,
    current_app: Option<String>,
    current_response: Option<String>,
    /// Missing where the reply could not be carried out.
    parsed_action: Option<Parsed>,
}

#[derive(Deserialize)]
struct Parsed {
    action: String,
    kwargs: Option<Arguments>,
}

#[derive(Default, Deserialize)]
struct Arguments {
    /// In pixels, unless there is a `relative_element`: despite the names, that one then has the pixels.
    element: Option<Vec<f64>>,
    relative_element: Option<Vec<f64>>,
    direction: Option<Direction>,
    dist: Option<Distance>,
    start: Option<[f64; 2]>,
    end: Option<[f64; 2]>,
    text: Option<serde_json::Value>,
    #[serde(alias = "app_name")]
    package: Option<String>,
    message: Option<serde_json::Value>,
}

/// The steps before a damaged line are kept. Those after it would have a gap in their history.
pub fn read(path: &Path, sink: Sink) -> Result<(), Error> {
    let bytes = match read_file(path, MAX_BYTES) {
        Ok(bytes) => bytes,
        Err(cause) => return sink(Err(BadRecord::new(path.display(), cause))),
    };
    let folder = &folder_of(path);
    let (text, mut builder, mut goal) = (encoding_rs::UTF_8.decode(&bytes).0, EpisodeBuilder::new(), None);
    let mut next_index = 0;
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let added = serde_json::from_str::<Line>(line).map_err(|cause| cause.to_string()).and_then(|line| {
            if let Some(index) = line.index.filter(|&index| index > next_index) {
                return Err(format!("it is step {index}, and step {next_index} is missing"));
            }
            next_index = line.index.unwrap_or(next_index) + 1;
            goal.get_or_insert_with(|| line.target.trim().to_owned());
            line.add_to(&mut builder, folder)
        });
        if let Err(cause) = added {
            let kept = if builder.len() > 0 {
                format!("; the {} step(s) before it are kept", builder.len())
            } else {
                String::new()
            };
            sink(Err(BadRecord::new(format_args!("{}, line {number}", path.display()), cause + &kept)))?;
            if builder.len() == 0 {
                return Ok(());
            }
            break;
        }
    }
    let (Some(end), Some(goal)) = (builder.last_screen(), goal) else {
        return sink(Err(BadRecord::new(path.display(), "it has no step that was carried out")));
    };
    sink(Ok(builder.finish(end, name(path), DataSplit::Unassigned, |episode| episode.instruction = goal)))
}

/// That of the trace's episode.
pub fn name(path: &Path) -> String {
    folder_of(path).file_name().unwrap_or("trace".as_ref()).to_string_lossy().trim_start_matches('.').to_owned()
}

/// How many screenshots there are by now. They may be copied in after the trace itself.
pub fn screenshots(path: &Path) -> u32 {
    folder_of(path).join("Screen").read_dir().map_or(0, |files| files.count() as u32)
}

fn folder_of(path: &Path) -> PathBuf {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    whole.ancestors().skip(1).find(|folder| !folder.ends_with("traces")).unwrap_or(&whole).to_owned()
}

impl Line {
    fn add_to(mut self, builder: &mut EpisodeBuilder<Vec<u8>>, folder: &Path) -> Result<(), String> {
        // `Call_API` asks another model, and does nothing on the phone.
        let Some(Parsed { action: name, kwargs }) = self.parsed_action.take().filter(|it| it.action != "Call_API")
        else {
            return Ok(());
        };
        let (mut screen, arguments) = (self.screen(folder)?, kwargs.unwrap_or_default());
        screen.observation.app = self.current_app;
        let dump = &screen.observation.dump;
        let reply = self.current_response.as_ref().and_then(|reply| Reply::parse(reply, dump.screen()).ok());
        let named = |area: Rect| match area.area() {
            0 if arguments.direction.is_none() => target_of(area.centre(), dump),
            _ => snapped(area, dump),
        };
        let (area, point) = arguments.area()?.map(|area| (named(area), area.centre())).unzip();
        let action = match (arguments.action(&name, area)?, &reply) {
            // The trace has the package that was found for the name, and the name is what a model should say.
            (Action::Launch { .. }, Some(Reply { action: Action::Launch { app }, .. })) => {
                Action::Launch { app: app.clone() }
            }
            (action, _) => action,
        };
        // Android-Lab's agents for labelled screenshots end with a line such as `Action: tap(5)`. Some of
        // those look like UI-TARS's calls.
        let response = self.current_response.as_deref().filter(|it| Reply::profile_of(it) != Some(Profile::UiTars));
        let thought = response.and_then(Reply::thought_of);
        let prose = || Some(self.current_response?.rsplit_once("Action:")?.0.trim().to_owned());
        builder.push(screen, &thought.or_else(prose).unwrap_or_default(), action).point = point;
        Ok(())
    }

    fn screen(&self, folder: &Path) -> Result<Screen<Vec<u8>>, String> {
        let read = |file: PathBuf| read_file(&file, MAX_BYTES).map_err(|it| format!("{}: {it}", file.display()));
        let find = |inside: &str, prefix: &str, recorded: &Option<String>| {
            let name = recorded.as_ref()?.rsplit(['/', '\\']).next()?;
            Some(folder.join(inside).join(format!("{prefix}{name}"))).filter(|file| file.is_file())
        };
        let xml =
            [("", &self.xml), ("", &self.ac_xml), ("ac_", &self.ac_xml)].iter().find_map(|it| find("xml", it.0, it.1));
        let image = find("Screen", "", &self.image).map(read).transpose()?;
        let dump = |_| {
            let parse = |file: PathBuf| {
                Dump::from_bytes(&read(file.clone())?).map_err(|it| format!("{}: {it}", file.display()))
            };
            xml.map(parse).transpose()
        };
        // `window` stays upright when the phone is turned.
        let window = self.window.filter(|sides| !sides.contains(&0));
        let window = window.map(|[width, height]| Size { width: width.into(), height: height.into() });
        let size = |image: Option<Size>| match (window, image) {
            (Some(Size { width, height }), Some(image)) if (width > height) != (image.width > image.height) => {
                Some(Size { width: height, height: width })
            }
            _ => window.or(image),
        };
        Screen::new(image, size, dump, self.current_activity.as_deref())
    }
}

impl Arguments {
    /// As it was recorded, in pixels.
    fn area(&self) -> Result<Option<Rect>, String> {
        let Some(numbers) = self.relative_element.as_ref().or(self.element.as_ref()) else { return Ok(None) };
        Ok(Some(match numbers.iter().copied().map(pixel).collect::<Vec<_>>()[..] {
            [x, y] => spot((x, y)),
            [left, top, right, bottom] => Rect::new(left.min(right), top.min(bottom), left.max(right), top.max(bottom)),
            _ => return Err(format!("its element has {} numbers", numbers.len())),
        }))
    }

    fn action(self, name: &str, area: Option<Rect>) -> Result<Action, String> {
        let lacks = |what: &str| format!("its {name} has no {what}");
        // A model may have written a bare number.
        let words = |value: Option<serde_json::Value>| {
            value.map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned))
        };
        let end = |point: Option<[f64; 2]>| point.map(|[x, y]| spot((pixel(x), pixel(y)))).ok_or_else(|| lacks("ends"));
        Ok(match name.trim_start_matches("Press ") {
            "Tap" => Action::Tap { element: area.ok_or_else(|| lacks("element"))? },
            "Long Press" => Action::LongPress { element: area.ok_or_else(|| lacks("element"))? },
            "Swipe" => {
                let direction = self.direction.ok_or_else(|| lacks("direction"))?;
                Action::Swipe { direction, distance: self.dist.unwrap_or_default(), element: area }
            }
            "SwipePrecise" => Action::SwipeBetween { start: end(self.start)?, end: end(self.end)? },
            "Type" => Action::Type { text: words(self.text).ok_or_else(|| lacks("text"))? },
            "Launch" => Action::Launch { app: self.package.ok_or_else(|| lacks("app"))? },
            "Back" => Action::Back,
            "Home" => Action::Home,
            "Enter" => Action::Enter,
            "Wait" => Action::Wait,
            "finish" => Action::Finish { message: words(self.message) },
            _ => return Err(format!("the action {name:?} is unknown")),
        })
    }
}
