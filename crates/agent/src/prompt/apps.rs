//! The names under which the released checkpoints know apps.

use crate::{ForegroundApp, Profile, Turn};

const MOBILERL_HOME: &str = "Google-Nexus-Launcher";
const AUTOGLM_HOME: &str = "System Home";

/// A package and its name on each line: Google's apps, and those of AndroidWorld and AndroidLab.
const MOBILERL_NAMES: &str = include_str!("mobilerl_apps.tsv");
/// The same for each app that AutoGLM's client knows.
const AUTOGLM_NAMES: &str = include_str!("autoglm_apps.tsv");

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
    let names = if profile == Profile::MobileRl { MOBILERL_NAMES } else { AUTOGLM_NAMES };
    // A part of an app, such as the settings' search, goes by the app's name unless it has its own.
    let is_in = |app: &str| package?.strip_prefix(app).map(|rest| rest.is_empty() || rest.starts_with('.'));
    let known = names.lines().filter_map(|line| line.split_once('\t')).rfind(|(app, _)| is_in(app) == Some(true));
    // AutoGLM's client says that it is at home in any app that it does not know.
    let other = foreground_app.name.as_deref().or(package).filter(|_| profile == Profile::MobileRl);
    known.map(|(_, name)| name).or(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_checkpoint_gets_its_authors_names() {
        for (package, for_mobilerl, for_autoglm) in [
            ("com.android.settings", "settings", "AndroidSystemSettings"),
            ("com.android.settings.intelligence", "Android-Settings-Intelligence", "AndroidSystemSettings"),
            ("com.google.android.apps.docs", "google drive", "Google Drive"),
            ("com.google.android.apps.docs.editors.docs", "google docs", "GoogleDocs"),
            ("com.tencent.mm", "Own", "微信"),
            ("com.MobileTicket", "Own", "铁路12306"),
        ] {
            let app = ForegroundApp { name: Some("Own".to_owned()), package: Some(package.to_owned()) };
            let names = [Profile::MobileRl, Profile::AutoGlm].map(|profile| name(profile, &app));
            assert_eq!(names, [Some(for_mobilerl), Some(for_autoglm)]);
        }
        let unknown = ForegroundApp { name: Some("Own".to_owned()), package: Some("com.tencent.mmx".to_owned()) };
        assert_eq!([Profile::MobileRl, Profile::AutoGlm].map(|profile| name(profile, &unknown)), [Some("Own"), None]);
        // The longest package that fits must be the last.
        assert!([MOBILERL_NAMES, AUTOGLM_NAMES].iter().all(|names| names.lines().is_sorted()));
    }
}
