//! Apps by name and by package. adb cannot read an app's label, so names come from a list or from the package.

use std::collections::HashMap;

use tapwright_agent::no_effect::{excerpt, no_such_app};

use crate::shell::{Runner, Shell, quoted};

/// A package and its names on each line, for apps whose package does not tell their name. The first is the one shown.
const KNOWN: &str = include_str!("apps.tsv");
/// Parts of a package that say nothing about the app.
const FILLERS: [&str; 8] = ["android", "androidapp", "app", "apps", "client", "google", "mobile", "sec"];
const LAUNCHER_INTENT: &str = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER";
/// The intent flags that a launcher uses: start a new task, or resume the app's own.
const LAUNCHER_FLAGS: &str = "0x10200000";

/// The apps that can be launched.
#[derive(Default)]
pub struct Apps {
    packages: Vec<String>,
    /// Each package's launcher activity, where the phone tells it.
    activities: HashMap<String, String>,
}

impl Apps {
    pub async fn list<S: Shell>(runner: &Runner<S>) -> Result<Self, S::Error> {
        let listing = runner.run(&format!("cmd package query-activities --brief {LAUNCHER_INTENT}")).await?;
        let apps = Self::parse(listing.text().lines().map(str::trim).filter(|line| line.contains('/')));
        if !apps.packages.is_empty() {
            return Ok(apps);
        }
        // Before Android 7 there is no `cmd`.
        let listing = runner.read("pm list packages --user 0").await?;
        Ok(Self::parse(listing.lines().filter_map(|line| line.trim().strip_prefix("package:"))))
    }

    /// Each entry is `PACKAGE/ACTIVITY` or `PACKAGE`.
    fn parse<'a>(entries: impl Iterator<Item = &'a str>) -> Self {
        let mut apps = Self::default();
        for entry in entries {
            let (package, activity) = entry.split_once('/').map_or((entry, None), |(package, it)| (package, Some(it)));
            let is_a_package = package.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_'));
            if is_a_package && !package.is_empty() && !apps.packages.iter().any(|known| known == package) {
                apps.packages.push(package.to_owned());
                apps.activities.extend(activity.map(|activity| (package.to_owned(), activity.to_owned())));
            }
        }
        apps
    }

    /// The command that opens the app which is called `wanted`, or why there is none.
    pub fn launch_command(&self, wanted: &str) -> Result<String, String> {
        let package = self.package_of(wanted)?;
        Ok(match self.activities.get(package) {
            // -W waits for the app's first frame.
            Some(activity) => {
                format!(
                    "am start -W {LAUNCHER_INTENT} -f {LAUNCHER_FLAGS} -n {}",
                    quoted(&format!("{package}/{activity}"))
                )
            }
            // The last resort, since monkey turns auto-rotation on. It needs that flag on a phone without hardware keys.
            None => format!("monkey --pct-syskeys 0 -p {package} -c android.intent.category.LAUNCHER 1"),
        })
    }

    /// Each opens its app. Apps that would share a name go by their packages.
    pub fn names(&self) -> Vec<String> {
        let names: Vec<String> = self.packages.iter().map(|package| name_of(package)).collect();
        let is_unique = |name: &str| names.iter().filter(|other| normalize(other) == normalize(name)).count() == 1;
        names
            .iter()
            .zip(&self.packages)
            .map(|(name, package)| if is_unique(name) { name } else { package })
            .cloned()
            .collect()
    }

    /// The one app with this package, else this name, else this word in its name. There is no guessing beyond that.
    fn package_of(&self, wanted: &str) -> Result<&str, String> {
        let normalized = normalize(wanted);
        let is_wanted = |name: &str| !normalized.is_empty() && normalize(name) == normalized;
        let matchers: [&dyn Fn(&str) -> bool; 4] = [
            &|package| package.eq_ignore_ascii_case(wanted.trim()),
            &|package| is_wanted(&name_of(package)),
            &|package| known_names(package).any(is_wanted),
            &|package| name_of(package).split(' ').any(is_wanted),
        ];
        for matcher in matchers {
            match self.packages.iter().map(String::as_str).filter(|package| matcher(package)).collect::<Vec<_>>()[..] {
                [] => {}
                [only] => return Ok(only),
                ref several => {
                    return Err(format!(
                        "\"{}\" could be any of {}, so none was opened",
                        excerpt(wanted),
                        several.join(", ")
                    ));
                }
            }
        }
        // Tasks say "the Broccoli app", and models repeat that.
        let is_app = |word: &str| word.eq_ignore_ascii_case("app");
        match wanted.trim().rsplit_once(' ') {
            Some((name, last)) if is_app(last) && !name.split(' ').any(is_app) => self.package_of(name),
            _ => Err(format!("{}; Launch also takes a package", no_such_app(wanted))),
        }
    }
}

/// `com.daymere.calendar` is "Daymere Calendar".
pub fn name_of(package: &str) -> String {
    if let Some(name) = known_names(package).next() {
        return name.to_owned();
    }
    let mut words: Vec<&str> = package.split(['.', '_']).skip(1).filter(|word| !FILLERS.contains(word)).collect();
    words.retain(|word| !word.is_empty() && word.is_ascii());
    words.dedup();
    let words: Vec<String> = words.into_iter().map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    if words.is_empty() { package.to_owned() } else { words.join(" ") }
}

fn known_names(package: &str) -> impl Iterator<Item = &'static str> {
    KNOWN
        .lines()
        .find_map(|line| line.strip_prefix(package)?.strip_prefix('\t'))
        .into_iter()
        .flat_map(|it| it.split('\t'))
}

/// A name's letters and digits in lower case. Chinese and Japanese keyboards write Latin letters in full width.
fn normalize(name: &str) -> String {
    let narrow = |c: char| if ('！'..='～').contains(&c) { char::from((c as u32 - 0xfee0) as u8) } else { c };
    name.chars().map(narrow).filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_opens_its_app_and_a_distant_one_opens_none() {
        let packages = "com.android.settings com.tencent.mm com.google.android.gm com.google.android.youtube \
                        com.daymere.calendar com.simplemobiletools.calendar.pro com.pipwick.messages \
                        com.android.contacts com.google.android.contacts";
        let apps = Apps::parse(packages.split_whitespace());
        for (name, package) in [
            (" settings ", "com.android.settings"),
            ("设置", "com.android.settings"),
            ("微信", "com.tencent.mm"),
            ("YouTube", "com.google.android.youtube"),
            ("ＹｏｕＴｕｂｅ", "com.google.android.youtube"),
            ("Messages", "com.pipwick.messages"),
            ("simple calendar pro", "com.simplemobiletools.calendar.pro"),
            ("com.android.contacts", "com.android.contacts"),
        ] {
            assert_eq!(apps.package_of(name), Ok(package));
        }
        for name in ["Mail", "Setting", "WeChat Pay", "", "?", "com", "android"] {
            assert!(apps.package_of(name).unwrap_err().starts_with("no app is called"), "{name}");
        }
        assert!(apps.package_of("Calendar").unwrap_err().contains("any of com.daymere.calendar, com.simplemobile"));
        let opened: Vec<&str> = apps.names().iter().map(|name| apps.package_of(name).unwrap()).collect();
        assert_eq!(opened, apps.packages);
    }

    #[test]
    fn the_names_that_the_released_checkpoints_write_open_their_apps() {
        let named = [
            ("快手", "com.smile.gifmaker"),
            ("铁路12306", "com.MobileTicket"),
            ("QQ", "com.tencent.mobileqq"),
            ("QQ音乐", "com.tencent.qqmusic"),
            ("崩坏：星穹铁道", "com.miHoYo.hkrpg"),
            ("keep", "com.gotokeep.keep"),
            ("GoogleKeep", "com.google.android.keep"),
            ("Android-System-Settings", "com.android.settings"),
            ("Simple Calendar", "com.simplemobiletools.calendar.pro"),
            ("simple sms", "com.simplemobiletools.smsmessenger"),
            ("Broccoli app", "com.flauschcode.broccoli"),
            ("VLC player", "org.videolan.vlc"),
            ("tasks app", "org.tasks"),
            ("Google-Tasks", "com.google.android.apps.tasks"),
            ("Audio Recorder", "com.dimowner.audiorecorder"),
            ("Sound Recorder", "com.android.soundrecorder"),
        ];
        let apps = Apps::parse(named.iter().map(|(_, package)| *package));
        for (name, package) in named {
            assert_eq!(apps.package_of(name), Ok(package));
        }
        assert!(["app", "Mail app"].iter().all(|name| apps.package_of(name).is_err()));
    }

    #[test]
    fn monkey_is_only_for_apps_whose_activity_is_unknown() {
        let apps = Apps::parse(["a.maps/.Main$Start", "a.maps/.Other", "a.mail"].into_iter());
        assert!(apps.launch_command("Maps").unwrap().ends_with(" -n 'a.maps/.Main$Start'"));
        assert!(apps.launch_command("Mail").unwrap().starts_with("monkey "));
    }
}
