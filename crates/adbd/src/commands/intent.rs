//! An intent, as `am` and `pm` take it.

use std::fmt;

use super::apps::{LAUNCHER, activity_of, launchable};
use crate::call::{Call, Failure, SERVICE_FAILED};

const MAIN: &str = "android.intent.action.MAIN";
const SETTINGS: &str = "android.settings.SETTINGS";
pub const LAUNCHER_CATEGORY: &str = "android.intent.category.LAUNCHER";
const HOME_CATEGORY: &str = "android.intent.category.HOME";

#[derive(Default)]
pub struct Intent<'a> {
    pub action: Option<&'a str>,
    category: Option<&'a str>,
    data: Option<&'a str>,
    pub package: Option<&'a str>,
    /// `PACKAGE/CLASS`.
    pub component: Option<&'a str>,
    extras: Vec<(&'a str, &'a str)>,
    /// The options without a value, which belong to the command.
    pub flags: Vec<&'a str>,
}

impl<'a> Intent<'a> {
    pub fn read(arguments: &[&'a str]) -> Result<Self, Failure> {
        let illegal = |what| Failure::new(SERVICE_FAILED, format_args!("java.lang.IllegalArgumentException: {what}"));
        let (mut intent, mut arguments) = (Self::default(), arguments.iter().copied());
        while let Some(argument) = arguments.next() {
            let mut value =
                || arguments.next().ok_or_else(|| illegal(format!("Argument expected after \"{argument}\"")));
            match argument {
                "-a" => intent.action = Some(value()?),
                "-c" => intent.category = Some(value()?),
                "-d" => intent.data = Some(value()?),
                "-p" => intent.package = Some(value()?),
                "-n" => intent.component = Some(value()?),
                "-e" | "--es" | "--ei" | "--el" | "--ef" | "--ez" | "--eu" => intent.extras.push((value()?, value()?)),
                "-f" | "-t" | "--user" => _ = value()?,
                _ if argument.starts_with('-') => intent.flags.push(argument),
                _ => {
                    // The first plain argument is the target and ends the intent, be it half of an unquoted text.
                    let target = match (argument.contains(':'), argument.contains('/')) {
                        (true, _) => &mut intent.data,
                        (false, true) => &mut intent.component,
                        (false, false) => &mut intent.package,
                    };
                    *target = Some(argument);
                    break;
                }
            }
        }
        let is_empty = intent.fields().iter().all(|(_, value)| value.is_none());
        if is_empty { Err(illegal("No intent supplied".into())) } else { Ok(intent) }
    }

    fn fields(&self) -> [(&str, Option<&str>); 5] {
        let Self { action, category, data, package, component, .. } = *self;
        [("act", action), ("cat", category), ("dat", data), ("pkg", package), ("cmp", component)]
    }

    pub fn extra(&self, key: &str) -> Option<&'a str> {
        self.extras.iter().rfind(|(other, _)| *other == key).map(|(_, value)| *value)
    }

    /// The name and the package of each app that answers it.
    pub fn resolve(&self, call: &Call) -> Vec<(&'static str, &'static str)> {
        let mut apps = launchable(call);
        apps.push(("Home", LAUNCHER));
        apps.retain(|(_, package)| self.reaches(package));
        apps
    }

    fn reaches(&self, package: &str) -> bool {
        if let Some(component) = self.component {
            let activity = activity_of(package);
            return [format!("{package}/{activity}"), format!("{package}/{package}{activity}")]
                .contains(&component.into());
        }
        let category = if package == LAUNCHER { HOME_CATEGORY } else { LAUNCHER_CATEGORY };
        let has_filter = match self.action.unwrap_or(MAIN) {
            MAIN => self.category.is_none_or(|wanted| wanted == category),
            SETTINGS => package == "com.android.settings",
            _ => false,
        };
        has_filter && self.data.is_none() && self.package.is_none_or(|wanted| wanted == package)
    }
}

impl fmt::Display for Intent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Intent { ")?;
        for (name, value) in self.fields() {
            match value {
                Some(category) if name == "cat" => write!(f, "cat=[{category}] ")?,
                Some(value) => write!(f, "{name}={value} ")?,
                None => {}
            }
        }
        f.write_str(if self.extras.is_empty() { "}" } else { "(has extras) }" })
    }
}
