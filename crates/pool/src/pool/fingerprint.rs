//! What phones of one pool must have in common. Otherwise a group's rewards would compare phones, not actions.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::error::{Error, excerpt};
use crate::phone::AdbPhone;

/// A phone's system, screen and apps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeviceFingerprint {
    is_simulated: bool,
    system: String,
    screen: String,
    packages: BTreeSet<String>,
}

impl DeviceFingerprint {
    /// That of in-process simulators. `system` tells one build of them from another.
    pub fn simulated(system: impl Into<String>) -> Self {
        Self { is_simulated: true, system: system.into(), ..Self::default() }
    }

    /// Whether the phones can set up the simulator's tasks.
    pub fn is_simulated(&self) -> bool {
        self.is_simulated
    }

    pub(crate) fn of(phone: &AdbPhone) -> Result<Self, Error> {
        let read = |command| phone.shell.read(command);
        let is_simulated = phone.is_simulated()?;
        if is_simulated {
            // Its screen and its apps are still those of its last task.
            read("sim reset")?;
        }
        // Without a user, `pm` also tries Samsung's Secure Folder, and fails there.
        let packages = read("pm list packages --user 0")?;
        Ok(Self {
            is_simulated,
            system: excerpt(&read("getprop ro.build.version.release; getprop ro.build.fingerprint")?),
            screen: excerpt(&read("wm size; wm density")?),
            packages: packages
                .lines()
                .filter_map(|line| Some(line.trim().strip_prefix("package:")?.to_owned()))
                .collect(),
        })
    }

    /// How it differs from the `reference` that the other phones have, as a phrase for a message.
    pub fn difference_from(&self, reference: &Self) -> Option<String> {
        let beyond = |a: &Self, b: &Self| {
            let packages: Vec<&str> = a.packages.difference(&b.packages).map(String::as_str).collect();
            (!packages.is_empty()).then(|| excerpt(&packages.join(", ")))
        };
        let system = (self.system != reference.system)
            .then(|| format!("its system version is {}, and that of the rest {}", self.system, reference.system));
        let screen = (self.screen != reference.screen)
            .then(|| format!("its screen is \"{}\", and that of the rest \"{}\"", self.screen, reference.screen));
        let lacks = beyond(reference, self).map(|packages| format!("it lacks apps that the rest have: {packages}"));
        let has = beyond(self, reference).map(|packages| format!("it has apps that the rest lack: {packages}"));
        [system, screen, lacks, has].into_iter().flatten().reduce(|all, next| format!("{all}; {next}"))
    }
}

/// The first of those that most phones have.
pub fn most_common<'a>(
    all: impl DoubleEndedIterator<Item = &'a DeviceFingerprint> + Clone,
) -> Option<&'a DeviceFingerprint> {
    all.clone().rev().max_by_key(|fingerprint| all.clone().filter(|other| other == fingerprint).count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_and_extra_apps_are_named() {
        let with = |packages: &[&str]| DeviceFingerprint {
            packages: packages.iter().map(|&it| it.into()).collect(),
            ..DeviceFingerprint::default()
        };
        let (reference, odd) = (with(&["a.maps", "a.mail"]), with(&["a.mail", "b.game"]));
        assert_eq!(
            odd.difference_from(&reference).unwrap(),
            "it lacks apps that the rest have: a.maps; it has apps that the rest lack: b.game"
        );
        assert_eq!(reference.difference_from(&reference), None);
        assert_eq!(most_common([&odd, &reference, &reference].into_iter()), Some(&reference));
        assert_eq!(most_common([&odd, &reference].into_iter()), Some(&odd));
    }
}
