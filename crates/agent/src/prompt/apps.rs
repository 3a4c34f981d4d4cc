//! The names under which the released checkpoints know apps.

use super::Profile;
use crate::{Action, Observation, Turn};

const MOBILERL_HOME: &str = "Google-Nexus-Launcher";
const AUTOGLM_HOME: &str = "System Home";

/// The apps of AndroidWorld and AndroidLab, as MobileRL names them.
const MOBILERL_NAMES: [(&str, &str); 29] = [
    ("ca.zgrs.clipper", "clipper"),
    ("code.name.monkey.retromusic", "retro music"),
    ("com.Project100Pi.themusicplayer", "Project100Pi-Music-Player"),
    ("com.aldiko.android", "Aldiko-Book-Reader"),
    ("com.android.camera2", "camera"),
    ("com.android.chrome", "google chrome"),
    ("com.android.settings", "settings"),
    ("com.arduia.expense", "pro expense"),
    ("com.dimowner.audiorecorder", "audio recorder"),
    ("com.flauschcode.broccoli", "broccoli"),
    ("com.google.android.apps.nexuslauncher", MOBILERL_HOME),
    ("com.google.android.contacts", "contacts"),
    ("com.google.android.deskclock", "clock"),
    ("com.google.android.dialer", "dialer"),
    ("com.google.android.documentsui", "files"),
    ("com.mapswithme.maps.pro", "Map.me"),
    ("com.rammigsoftware.bluecoins", "BlueCoins"),
    ("com.simplemobiletools.calendar.pro", "simple calendar pro"),
    ("com.simplemobiletools.draw.pro", "simple draw pro"),
    ("com.simplemobiletools.gallery.pro", "simple gallery pro"),
    ("com.simplemobiletools.smsmessenger", "simple sms messenger"),
    ("com.skuld.calendario", "Calendario-by-Skuld"),
    ("de.dennisguse.opentracks", "open tracks sports tracker"),
    ("net.cozic.joplin", "joplin"),
    ("net.gsantner.markor", "markor"),
    ("net.osmand", "osmand"),
    ("org.tasks", "tasks"),
    ("org.videolan.vlc", "vlc"),
    ("us.zoom.videomeetings", "Zoom"),
];

/// The app in front at each earlier step, and then the one now.
///
/// A turn holds only the last two screens. Their app is taken to reach back to the last `Launch` or `Home`; before
/// that, those actions tell the app, and an episode starts on the home screen.
pub fn at_each_step(profile: Profile, turn: &Turn) -> Vec<String> {
    let home = if profile == Profile::MobileRl { MOBILERL_HOME } else { AUTOGLM_HOME };
    let mut names = Vec::new();
    let (mut opened, mut known_from) = (home, 0);
    for decision in &turn.history {
        names.push(opened.to_owned());
        opened = match &decision.action {
            Action::Launch { app } => app,
            Action::Home => home,
            _ => continue,
        };
        if names.len() < turn.history.len() {
            known_from = names.len();
        }
    }
    if let Some(previous) = &turn.previous {
        names[known_from..].fill(name(profile, previous).unwrap_or(home).to_owned());
    }
    names.push(name(profile, &turn.observation).unwrap_or(home).to_owned());
    names
}

/// `None` for the home screen, and where nothing tells.
fn name(profile: Profile, observation: &Observation) -> Option<&str> {
    let package = package(observation.dump.xml());
    if package.is_some_and(|package| package.rsplit('.').next().is_some_and(|last| last.contains("launcher"))) {
        return None;
    }
    let known = MOBILERL_NAMES.iter().find(|(known, _)| profile == Profile::MobileRl && Some(*known) == package);
    known.map(|(_, name)| *name).or(observation.app.as_deref()).or(package)
}

/// The package of the first node that has one.
fn package(xml: &str) -> Option<&str> {
    let (package, _) = xml.split_once(" package=\"")?.1.split_once('"')?;
    Some(package).filter(|package| !package.is_empty())
}
