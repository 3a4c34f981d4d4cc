//! The names under which the released checkpoints know apps.

use crate::{ForegroundApp, Profile, Turn};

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
pub fn at_each_step(profile: Profile, turn: &Turn) -> Vec<String> {
    let home = if profile == Profile::MobileRl { MOBILERL_HOME } else { AUTOGLM_HOME };
    let earlier = (0..turn.history.len())
        .map(|step| turn.foreground_apps.get(step).and_then(|foreground_app| name(profile, foreground_app)));
    let now = turn.observation.foreground_app();
    earlier.chain([name(profile, &now)]).map(|name| name.unwrap_or(home).to_owned()).collect()
}

/// `None` for the home screen, and where nothing tells.
fn name(profile: Profile, foreground_app: &ForegroundApp) -> Option<&str> {
    let package = foreground_app.package.as_deref();
    if package.is_some_and(|package| package.rsplit('.').next().is_some_and(|last| last.contains("launcher"))) {
        return None;
    }
    let known = MOBILERL_NAMES.iter().find(|(known, _)| profile == Profile::MobileRl && Some(*known) == package);
    known.map(|(_, name)| *name).or(foreground_app.name.as_deref()).or(package)
}
