//! The order in which the parts of a goal are met.

use tapwright_agent::{Action, Cue};
use tapwright_screen::Dump;

use crate::apps::routes;
use crate::navigation::{DONE, Move, Navigator, Plan, make};
use crate::os::World;
use crate::tasks::{Fact, Goal, Place};
use crate::ui::{Overlay, Touch};

pub fn next_move(goal: &Goal, navigator: &Navigator, dump: &Dump) -> Move {
    let done = || Move { action: Action::Finish { message: None }, cue: Cue::Done, about: String::new() };
    plan(goal, navigator, dump).break_value().unwrap_or_else(done)
}

fn plan(goal: &Goal, navigator: &Navigator, dump: &Dump) -> Plan {
    let system = navigator.system;
    // Damage comes first where text is to be copied, since it may have hit that text.
    let is_damaged = |app: &usize| goal.source.is_some() && !goal.changed.contains(app);
    let damaged = goal.apps_to_change(&system.world).find(is_damaged);
    if let Some(app) = damaged.or_else(|| goal.apps_to_change(&system.world).next()) {
        if let Some(source) = goal.source.as_ref().filter(|it| damaged.is_none() && system.clipboard != it.text) {
            visit(&source.place, navigator)?;
            navigator.text_menu(source.key, &Touch::Copy(source.text.clone()))?;
        }
        bring_up(app, navigator)?;
        (routes(system.process()).reconcile)(&goal.world.0[app], navigator)?;
        // The app knows of nothing more to do, and its data still differs.
        navigator.give_up()?;
    }
    if let Some(place) = &goal.page {
        visit(place, navigator)?;
        navigator.uncover()?;
    }
    goal.question.as_ref().map_or(DONE, |(fact, _)| read_out(fact, navigator, dump))
}

/// Until the app is in front, has loaded, and shows no pop-up.
fn bring_up(app: usize, navigator: &Navigator) -> Plan {
    let system = navigator.system;
    let name = system.world.0[app].info.name;
    if system.front != app {
        let action = if app == World::LAUNCHER { Action::Home } else { Action::Launch { app: name.to_owned() } };
        return make(action, Cue::OtherApp, name);
    }
    match system.top().overlay {
        _ if system.top().loading > 0 => make(Action::Wait, Cue::Loading, ""),
        Some(Overlay::PopUp(_)) => navigator.touch(&Touch::Dismiss).map_break(|it| Move { cue: Cue::InTheWay, ..it }),
        _ => DONE,
    }
}

fn visit(place: &Place, navigator: &Navigator) -> Plan {
    bring_up(place.app, navigator)?;
    (routes(navigator.system.process()).go)(&place.page, navigator)
}

/// The answer is the whole label of the element that shows it, which is what a small policy can copy.
fn read_out(fact: &Fact, navigator: &Navigator, dump: &Dump) -> Plan {
    visit(&fact.place, navigator)?;
    navigator.uncover()?;
    let Some(tag) = navigator.screen.find(|hotspot| hotspot.key == Some(fact.key)) else { return navigator.give_up() };
    let centre = navigator.reveal(tag)?.bounds.centre();
    let shown = dump.elements().into_iter().rfind(|it| it.bounds.holds(centre) && it.text.contains(&fact.text));
    let Some(element) = shown else { return navigator.give_up() };
    make(Action::Finish { message: Some(element.text) }, Cue::Answer, "")
}
