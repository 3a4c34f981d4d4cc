//! Pages of settings.

use super::inputs::{Bound, Store, is_typed, parse};
use super::{Content, Pages};
use crate::described::extras::EXTRAS;
use crate::described::layout::{ChoiceStyle, Commit, Placement};
use crate::described::meaning::{Meaning, Page};
use crate::described::spec::{Item, ItemKind};
use crate::described::state::Described;
use crate::kit::{Toggle, View};
use crate::os::Context;
use crate::ui::{Value, cancels};

impl<'a> Pages<'a> {
    pub(super) fn menu(&self, page: Page) -> Content {
        let mut rows = Vec::new();
        match page {
            Page::Item(at) => match &self.spec.items[at] {
                item @ Item { kind: ItemKind::Group, .. } => {
                    rows.extend(self.moved_to(page).map(|at| self.item_row(at)));
                    self.add_rows(&item.children, &mut rows);
                }
                item @ Item { kind: ItemKind::Link, .. } => {
                    return self.text_page(self.title(page), self.summary(item));
                }
                Item { kind: ItemKind::Choice(_), .. } => rows.push(self.choice(self.bound(at), store(at)).radios()),
                _ => return self.text_setting(at),
            },
            Page::Settings => self.add_rows(&self.spec.settings, &mut rows),
            _ => rows.extend(self.moved_to(page).map(|at| self.item_row(at))),
        }
        let below = match page {
            Page::Item(group) => vec![Page::Advanced(group)],
            Page::Settings => vec![Page::General, Page::More],
            _ => Vec::new(),
        };
        for page in below.into_iter().filter(|&page| self.moved_to(page).next().is_some()) {
            let is_first = page == Page::General && self.style.pick("general", &[true, false]);
            rows.insert(if is_first { 0 } else { rows.len() }, self.link_row(page));
        }
        if page == Page::Settings {
            let count = if self.layout.is_varied { EXTRAS.len() } else { 2 };
            rows.extend(self.extras("settings", count).map(|page| self.link_row(page)));
        }
        if self.spec.rearrange {
            rows.extend(self.small_print(self.title(page)));
        }
        if self.style.large_titles && self.ui.system.process().stack.len() > 1 {
            let title = View::label(self.title(page), 32.0, self.ui.theme.ink).padding(self.ui.theme.margin, 24.0);
            rows.insert(0, title.id(self.style.id("tv", "collapsing_toolbar")));
            return Content::new("", rows);
        }
        Content::new(self.title(page), rows)
    }

    fn moved_to(&self, page: Page) -> impl Iterator<Item = usize> {
        (0..self.spec.items.len()).filter(move |&at| self.layout.placements[at] == Placement::MovedTo(page))
    }

    fn add_rows(&self, items: &[usize], rows: &mut Vec<View>) {
        let items = if self.spec.rearrange { self.ui.reordered(items.to_vec()) } else { items.to_vec() };
        // Rows after a heading would seem to belong to it, unless that is the app's real order.
        let is_late = |at: &&usize| self.spec.rearrange && self.layout.placements[**at] == Placement::Inline;
        for &at in items.iter().filter(|at| !is_late(at)).chain(items.iter().filter(is_late)) {
            match self.layout.placements[at] {
                Placement::Row => rows.push(self.item_row(at)),
                Placement::Inline => {
                    rows.push(self.ui.section(self.title(Page::Item(at))));
                    self.add_rows(&self.spec.items[at].children, rows);
                }
                Placement::MovedTo(_) | Placement::Absent => {}
            }
        }
    }

    fn bound(&self, at: usize) -> Bound<'a> {
        let (control, label) = (Meaning::Setting(at).key(), Meaning::SettingValue(at).key());
        Bound { item: &self.spec.items[at], value: &self.data.settings[at], control, label }
    }

    fn summary(&self, item: &Item) -> Option<String> {
        item.summary.as_ref().map(|summary| summary.whole(self.language))
    }

    fn preview(&self, group: &Item) -> Option<String> {
        let rows = group.children.iter().filter(|&&at| self.layout.placements[at] == Placement::Row);
        let names = Vec::from_iter(rows.take(3).map(|&at| self.title(Page::Item(at))));
        let is_shown = self.style.previews && self.spec.rearrange && !names.is_empty();
        is_shown.then(|| names.join(self.ui.say(", ", "、")))
    }

    fn item_row(&self, at: usize) -> View {
        let (ui, bound) = (self.ui, self.bound(at));
        let (item, name, is_on) = (bound.item, self.title(Page::Item(at)), *bound.value == Value::Flag(true));
        let row = |summary: Option<String>, trailing| {
            let texts = [self.title_label(name)].into_iter().chain(summary.map(|summary| self.note(&summary)));
            self.row(self.item_icon(item), texts.collect(), trailing)
        };
        let summary = || self.summary(item).filter(|_| self.style.summaries || !self.spec.rearrange);
        match item.kind {
            ItemKind::Group | ItemKind::Link => {
                self.link(Page::Item(at)).on(row(summary().or_else(|| self.preview(item)), self.chevron()))
            }
            ItemKind::Button => {
                let done = ui.say("Done just now", "刚刚已完成");
                let press = move |cx: &mut Context<Described>| store(at)(cx, true.into());
                let question =
                    self.language.pick(format!("{name}? This cannot be undone."), format!("确定要{name}吗？"));
                let verb = self.word(&["OK", "Confirm", "Yes", "Continue"], &["确定", "确认", "继续"]);
                let scopes = [["This device|All my devices", "Now|Tonight"], ["仅本机|所有设备", "立即|今晚"]];
                let verb = match self.has_habit("asks how", 4) {
                    true => self.word(&scopes[0], &scopes[1]),
                    false if cancels(name) => name,
                    false => verb,
                };
                let handle = if self.layout.confirms {
                    ui.confirm(bound.control, question, verb, press)
                } else {
                    ui.press(bound.control, press)
                };
                handle.on(row(if is_on { Some(done.to_owned()) } else { summary() }, Vec::new()))
            }
            _ if !item.is_editable() => self.value_row(bound, Vec::new()),
            ItemKind::Switch => {
                let handle = ui.toggle(bound.control, is_on, move |cx, on| store(at)(cx, on.into()));
                let kind = if self.style.checkboxes { Toggle::Checkbox } else { Toggle::Switch };
                let toggle = ui.theme.toggle(kind, is_on).id(self.style.id("sw", "switch_widget"));
                match self.style.bare_switches {
                    true => row(summary(), vec![handle.on(toggle)]),
                    false => handle.on(row(summary(), vec![toggle])),
                }
            }
            ItemKind::Choice(_) if self.layout.choices == ChoiceStyle::Page => {
                self.link(Page::Item(at)).on(self.value_row(bound, self.chevron()))
            }
            _ if is_typed(item) && self.layout.text_commit.is_some() => {
                let (text, field) = (bound.value.to_string(), bound.control);
                let focuses = self.style.pick("autofocus", &[true, false]);
                let open = ui.press(Meaning::Open(Page::Item(at)), move |cx| {
                    cx.draft.text.clone_from(&text);
                    cx.open(Page::Item(at));
                    if focuses {
                        cx.focus(field);
                    }
                });
                open.on(self.value_row(bound, self.chevron()))
            }
            _ => self.input_row(bound, store(at)),
        }
    }

    fn text_setting(&self, at: usize) -> Content {
        let (item, name) = (&self.spec.items[at], self.title(Page::Item(at)));
        let mut content =
            Content::new(name, Vec::from_iter(self.summary(item).map(|it| self.ui.theme.inset(self.note(&it)))));
        let commit = self.layout.text_commit.unwrap_or(Commit::BarButton);
        let enter = self.add_commit(&mut content, commit, true, move |cx| {
            let value = parse(item, &cx.draft.text);
            store(at)(cx, value);
            cx.close();
        });
        let field = self.ui.field(Meaning::Setting(at), &self.ui.draft.text, |cx, text| cx.draft.text = text);
        content.rows.insert(0, enter.into_iter().fold(field, |field, save| field.enter_presses(save)).input(name));
        content
    }
}

fn store(at: usize) -> impl Store {
    move |cx, value| cx.app.data_mut().settings[at] = value
}
