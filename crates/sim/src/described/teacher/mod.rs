//! The expert of the described apps. It acts only on what it has seen, so a policy can imitate it.
//!
//! `sight` is what one screen shows and `memory` what all have shown. `leads` are guesses from labels at where a thing
//! is, `search` follows them, and `pursuit` works the controls. Which wishes are still open it takes from the data,
//! since only its own actions, in plain sight, have changed that.

mod leads;
mod memory;
mod pursuit;
mod search;
mod sight;

use tapwright_agent::{Action, Cue};

use self::memory::Memory;
use self::pursuit::Pursuit;
use self::search::{Search, plain};
use self::sight::Sight;
use super::data::Data;
use super::meaning::{Meaning, Page, RecordId};
use super::spec::Spec;
use super::state::Described;
use super::task::{Part, Request, Wish};
use crate::navigation::Move;
use crate::os::{Device, World};
use crate::tasks::Goal;
use crate::ui::{Key, Overlay, Touch, Value};

#[derive(Clone, Default)]
pub struct Teacher {
    /// One for each app of the world.
    memories: Vec<Memory>,
}

/// The open place, then those that Back leads to; `None` if there is nothing to look at yet.
fn trail(device: &Device) -> Option<(Page, Vec<Key>)> {
    let (system, top) = (&device.system, device.system.top());
    if system.front == World::LAUNCHER || top.loading > 0 {
        return None;
    }
    let state = system.process().state::<Described>();
    let pages = system.process().stack.iter().rev().map(|it| state.app.shown(*it.page.of::<Described>(), &state.draft));
    let pages = Vec::from_iter(pages.map_while(|page| page));
    let menu =
        top.overlay.as_ref().filter(|it| matches!(it, Overlay::Menu(_) | Overlay::Choice(_))).and_then(Overlay::key);
    let is_past_intro = pages.len() == system.process().stack.len();
    is_past_intro
        .then(|| (pages[0], menu.into_iter().chain(pages.iter().map(|&page| Meaning::Open(page).key())).collect()))
}

impl Teacher {
    /// Takes in the screen. Call it for each one of the episode.
    pub fn observe(&mut self, device: &Device) {
        self.memories.resize_with(device.system.world.0.len(), Memory::default);
        let Some((page, trail)) = trail(device) else { return };
        let (memory, overlay) = (&mut self.memories[device.system.front], &device.system.top().overlay);
        if matches!(overlay, None | Some(Overlay::Menu(_) | Overlay::Choice(_))) {
            let listings = &device.system.process().state::<Described>().draft.listings;
            let sight = Sight::of(&device.screen);
            let has_box = |at| sight.find(&Touch::Use(Meaning::Query(at).key())).next().is_some();
            let is_narrowed = matches!(page, Page::List(at) if listings[at].filter.is_some() || (has_box(at) && !listings[at].searched.is_empty()));
            memory.observe(trail[0], &sight, is_narrowed && overlay.is_none());
        }
    }

    /// Every right move, the usual one first, and the instruction's words for what they are about.
    pub fn moves(&self, goal: &Goal, request: &Request, device: &Device) -> (Vec<Move>, String) {
        let (system, world) = (&device.system, &device.system.world);
        let is_open = |part: &&Part| {
            goal.impossible.is_some() || request.app.is_some_and(|app| is_unmet(&part.wish, data(world, app)))
        };
        let open = Vec::from_iter(request.parts.iter().filter(is_open).cloned());
        let next = || {
            // What was changed by mistake is put right first.
            for app in goal.apps_to_change(world) {
                let mut wishes =
                    repairs(world.0[app].state::<Described>().app.spec, data(world, app), data(&goal.world, app))?;
                wishes.retain(|wish| Some(app) != request.app || open.iter().all(|part| part.wish != *wish));
                if !wishes.is_empty() {
                    return Some((
                        app,
                        wishes.into_iter().map(|wish| Part { wish, subject: String::new(), title: None }).collect(),
                    ));
                }
            }
            Some((request.app?, open.clone()))
        };
        if goal.question.is_none() && goal.is_met(system, "") {
            return (vec![plain(Action::Finish { message: None }, Cue::Done)], String::new());
        }
        let moves = next().and_then(|(app, parts): (usize, Vec<Part>)| {
            let moves = self.pursue(app, parts.first()?, &parts, goal, device);
            (!moves.is_empty()).then(|| (moves, parts[0].subject.clone()))
        });
        let give_up = plain(Action::give_up(), Cue::Impossible);
        moves.unwrap_or_else(|| (vec![give_up], String::new()))
    }

    fn pursue(&self, app: usize, part: &Part, parts: &[Part], goal: &Goal, device: &Device) -> Vec<Move> {
        let (system, sight) = (&device.system, Sight::of(&device.screen));
        let mut search = Search { device, sight: &sight, memory: &self.memories[app], trail: Vec::new() };
        let in_the_way = |moves: Vec<Move>| moves.into_iter().map(|it| Move { cue: Cue::InTheWay, ..it }).collect();
        if system.front != app {
            let name = system.world.0[app].info.name;
            let launch =
                Move { action: Action::Launch { app: name.to_owned() }, cue: Cue::OtherApp, about: name.to_owned() };
            return [launch].into_iter().chain(search.touches(&Touch::Use(("icon", app - 1).into()))).collect();
        }
        match system.top().overlay {
            _ if system.top().loading > 0 => return vec![plain(Action::Wait, Cue::Loading)],
            Some(Overlay::PopUp(_) | Overlay::Permission(_)) => return in_the_way(search.touches(&Touch::Dismiss)),
            _ => {}
        }
        let Some((page, trail)) = trail(device) else {
            let proceeding = Vec::from_iter(
                [1, 0].into_iter().flat_map(|way| search.touches(&Touch::Use(Meaning::Proceed(way).key()))),
            );
            return if proceeding.is_empty() { search.back() } else { in_the_way(proceeding) };
        };
        search.trail = trail;
        let (state, wanted) = (system.process().state::<Described>(), &goal.world.0[app].state::<Described>().app);
        let pursuit = Pursuit { search, app: &state.app, draft: &state.draft, wanted, page, parts };
        let mut moves = pursuit.moves(part);
        // A later part may be done out of turn if its switch is in sight.
        let later_parts = if moves.is_empty() { &[] } else { &parts[1..] };
        for later in later_parts {
            if let Wish::Set { item, value: Value::Flag(_) } = later.wish
                && state.app.spec.items[item].has_value()
            {
                moves.extend(pursuit.search.touches(&Touch::Use(Meaning::Setting(item).key())));
            }
        }
        moves
    }
}

fn data(world: &World, app: usize) -> &Data {
    world.0[app].state::<Described>().app.data()
}

/// Whether a wish still has to be worked on. One about what is shown has to until the end.
fn is_unmet(wish: &Wish, data: &Data) -> bool {
    match wish {
        Wish::Set { item, value } => data.settings[*item] != *value,
        Wish::Add { collection, title, .. } => {
            !data.records[*collection].iter().any(|it| it.is_added() && it.title() == title)
        }
        Wish::Edit { record, column, value } => data.get(*record).is_some_and(|it| it.values[*column] != *value),
        Wish::Delete(record) => data.get(*record).is_some(),
        _ => true,
    }
}

/// The wishes that lead from `data` to `wanted`, but for adding records. `None` if a record is gone, or something final was done.
fn repairs(spec: &Spec, data: &Data, wanted: &Data) -> Option<Vec<Wish>> {
    let settings =
        data.settings.iter().zip(&wanted.settings).enumerate().filter(|(_, (found, wanted))| found != wanted);
    let mut wishes = Vec::from_iter(settings.map(|(item, (_, value))| Wish::Set { item, value: value.clone() }));
    for (collection, (found, wanted)) in data.records.iter().zip(&wanted.records).enumerate() {
        let mut models = Vec::from_iter(wanted);
        for own in found {
            let record = RecordId { collection, id: own.id };
            let model = models.iter().position(|it| {
                if own.is_added() { it.is_added() && it.title() == own.title() } else { it.id == own.id }
            });
            let Some(model) = model.map(|at| models.remove(at)) else {
                wishes.push(Wish::Delete(record));
                continue;
            };
            let columns = (0..own.values.len()).filter(|&column| own.values[column] != model.values[column]);
            wishes.extend(columns.map(|column| Wish::Edit { record, column, value: model.values[column].clone() }));
        }
        if models.iter().any(|model| !model.is_added()) {
            return None;
        }
    }
    let is_final = |wish: &Wish| match *wish {
        Wish::Set { item, value: Value::Flag(false) } => !spec.items[item].has_value(),
        Wish::Edit { record, column, value: Value::Flag(false) } => {
            spec.collections[record.collection].action_at(column).is_some_and(|action| action.undo.is_none())
        }
        _ => false,
    };
    (!wishes.iter().any(is_final)).then_some(wishes)
}
