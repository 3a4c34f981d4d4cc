//! The phone's own hit test against the one that the pruner works out from its dumps.

use pollster::block_on;
use tapwright_agent::{RunSettings, play};
use tapwright_screen::{Dump, Element, Flag};

use super::Screen;
use crate::catalogue::Seeds;
use crate::instance::Instance;
use crate::os::Device;
use crate::tasks::Template;
use crate::{Expert, SimPhone};

/// Checks every control of the screen. Returns how many are touched off their centre.
fn assert_touches_agree(screen: &Screen, dump: &Dump) -> usize {
    let (elements, mut moved) = (dump.elements(), 0);
    screen.window.root.visit(&mut |view| {
        let Some(tap) = view.tag.and_then(|tag| screen.hotspots[tag].tap.as_ref()) else { return };
        let Some(element) = elements.iter().rfind(|it| it.bounds == view.bounds && it.flags.has(Flag::Clickable))
        else {
            return;
        };
        if view.silent || view.flags.disabled || !view.flags.clickable {
            return;
        }
        let point = dump.touch_point(view.bounds);
        moved += usize::from(point != view.bounds.centre());
        // What has no node, such as a day of a drawn calendar, is beyond any dump.
        let top = screen.window.root.under(point).into_iter().find(|it| it.tag.is_some());
        if top.is_none_or(|top| !top.silent) {
            let reaches = screen.touch_at(point, false) == Some(tap);
            assert_eq!(reaches, !element.flags.has(Flag::Covered), "{element:?} at {point:?} in {}", dump.xml());
        }
    });
    moved
}

#[test]
fn the_pruner_knows_what_a_touch_reaches() {
    let mut moved = 0;
    for task in Template::all().flat_map(|template| [0, 1, 2].map(|number| Seeds::Training.task(&template, number))) {
        let expert = Expert::new(&task).unwrap();
        let episode = block_on(play(&mut SimPhone::new(0), &expert, &task, RunSettings::default())).unwrap();
        let mut device = Device::new(Instance::new(&task).unwrap().start);
        for step in &episode.steps {
            let (dump, decision) = (&step.observation.dump, &step.decision);
            moved += assert_touches_agree(&device.screen, dump);
            if let Some(area) = decision.action.area() {
                let targets: Vec<Element> = dump.elements().into_iter().filter(|it| it.bounds == *area).collect();
                let is_covered = targets.last().is_some_and(|it| it.flags.has(Flag::Covered));
                assert!(!is_covered, "{task:?}: {targets:?}");
            }
            device.act(&decision.input());
        }
    }
    assert!(moved > 0, "no screen had a control with something on its centre");
}
