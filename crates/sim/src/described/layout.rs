//! How a seed builds an app: where everything is, and how it is worked. The teacher never reads this.

use super::meaning::{Page, Verb};
use super::spec::{Collection, ItemKind, Look, Spec};
use crate::rng::Rng;
use crate::ui::MenuLook;

/// Something that one build of an app has and another may lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Item(usize),
    /// This and the rest name a collection.
    Verb(usize, Verb),
    Add(usize),
    Search(usize),
    Sort(usize),
    Filter(usize),
}

/// What a task asks of a build.
#[derive(Clone, Debug, Default)]
pub struct Demands {
    /// A group among them is a page of its own.
    pub present: Vec<Feature>,
    pub absent: Option<Feature>,
    pub is_varied: bool,
}

pub struct Layout {
    pub navigation: Navigation,
    /// The main pages. The app opens on the first.
    pub sections: Vec<Page>,
    pub settings_entry: SettingsEntry,
    /// One for each item of the spec.
    pub placements: Vec<Placement>,
    pub lists: Vec<ListLayout>,
    pub intro: Vec<Intro>,
    pub choices: ChoiceStyle,
    /// How a text is saved on a page of its own. Without one it is edited in a dialog.
    pub text_commit: Option<Commit>,
    pub menu_look: MenuLook,
    pub has_sliders: bool,
    pub confirms: bool,
    pub has_adverts: bool,
    /// Then it has more looks and labels, and its settings end in all the extra pages.
    pub is_varied: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Navigation {
    Drawer,
    BottomBar,
    Tabs,
    Hub,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingsEntry {
    Gear,
    Overflow,
    Drawer,
    Profile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// On its parent's page.
    Row,
    /// A group as a heading, with its items on its parent's page.
    Inline,
    MovedTo(Page),
    Absent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intro {
    Welcome(usize),
    Advert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChoiceStyle {
    Dialog,
    DialogWithOk,
    Page,
    /// Radio buttons on the spot, where there are few.
    Radios,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Commit {
    BarButton,
    BottomButton,
    Tick,
    Fab,
    Enter,
}

/// Where an action on a record is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    Row,
    RowMenu,
    LongPress,
    Details,
    DetailsBar,
    DetailsMenu,
}

/// Where a control of a whole list is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Bar,
    Overflow,
    Header,
    Fab,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Editing {
    Form(Commit),
    /// Fields change at once on the details page, and a record is added from its title, in a dialog.
    InPlace,
    /// The same, but the title is typed above the list and added by Enter.
    QuickAdd,
}

pub struct ListLayout {
    pub look: Look,
    pub has_cards: bool,
    /// How many fields a row shows.
    pub shown_fields: usize,
    pub verbs: Vec<(Verb, Spot)>,
    /// Whether a long press selects, or else opens a menu.
    pub selects: bool,
    pub editing: Editing,
    pub add: Option<Tool>,
    pub search: Option<Tool>,
    pub search_needs_enter: bool,
    pub sort: Option<Tool>,
    pub filter: Option<Tool>,
}

impl Layout {
    /// `height` is the screen's, in dp.
    pub fn draw(spec: &Spec, demands: &Demands, height: f32, rng: &Rng) -> Self {
        let mut sections = Vec::from_iter((0..spec.collections.len()).map(Page::List));
        for &page in spec.pages.iter().filter(|&&page| demands.absent != Some(Feature::Item(page))) {
            sections.insert(
                if spec.items[page].home { 0 } else { rng.randint(sections.len().min(1)..=sections.len()) },
                Page::Item(page),
            );
        }
        let navigation = match sections.len() {
            0 => Navigation::Tabs,
            _ => rng.categorical(&[
                (3.0, Navigation::Drawer),
                (4.0, Navigation::BottomBar),
                (2.0, Navigation::Tabs),
                (1.0, Navigation::Hub),
            ]),
        };
        let usual = match navigation {
            Navigation::Drawer => SettingsEntry::Drawer,
            Navigation::BottomBar => SettingsEntry::Profile,
            Navigation::Tabs | Navigation::Hub => SettingsEntry::Overflow,
        };
        let settings_entry =
            rng.pick(&[usual, usual, usual, SettingsEntry::Gear, SettingsEntry::Overflow, SettingsEntry::Profile]);
        let mut intro = Vec::from_iter((0..rng.categorical(&[(8.0, 0), (1.0, 1), (1.0, 3)])).map(Intro::Welcome));
        let has_adverts = spec.rearrange && rng.bernoulli(0.3);
        intro.extend((has_adverts && rng.bernoulli(0.3)).then_some(Intro::Advert));
        match navigation {
            _ if sections.is_empty() => sections.push(Page::Settings),
            Navigation::Hub => sections.insert(0, Page::Hub),
            _ => {}
        }
        let commits = [Commit::BarButton, Commit::BottomButton, Commit::Tick, Commit::Enter];
        Self {
            navigation,
            sections,
            settings_entry,
            intro,
            has_adverts,
            is_varied: demands.is_varied,
            choices: rng.categorical(&[
                (4.0, ChoiceStyle::Dialog),
                (2.5, ChoiceStyle::DialogWithOk),
                (3.0, ChoiceStyle::Page),
                (1.0, ChoiceStyle::Radios),
            ]),
            text_commit: rng.bernoulli(0.5).then(|| rng.pick(&commits)),
            menu_look: if rng.bernoulli(0.4) { MenuLook::Sheet } else { MenuLook::Popup },
            has_sliders: rng.bernoulli(0.6),
            confirms: rng.bernoulli(0.7),
            lists: (0..)
                .zip(&spec.collections)
                .map(|(at, it)| ListLayout::draw(at, it, demands, height, rng))
                .collect(),
            placements: placements(spec, demands, rng),
        }
    }

    pub fn has_profile(&self) -> bool {
        self.navigation == Navigation::BottomBar || self.settings_entry == SettingsEntry::Profile
    }
}

/// Settings lie one to four pages deep, and a few are not where their topic would put them.
fn placements(spec: &Spec, demands: &Demands, rng: &Rng) -> Vec<Placement> {
    let inlining = if spec.rearrange { rng.pick(&[0.0, 0.0, 0.0, 0.3, 0.5, 1.0]) } else { 0.0 };
    let mut placements = Vec::from_iter(spec.items.iter().enumerate().map(|(at, item)| {
        let may_inline = matches!(item.kind, ItemKind::Group) && !spec.pages.contains(&at);
        let is_inline = may_inline && item.inline.unwrap_or_else(|| rng.bernoulli(inlining));
        if is_inline && !demands.present.contains(&Feature::Item(at)) { Placement::Inline } else { Placement::Row }
    }));
    let [burying, splitting, straying] = [[0.0, 0.0, 0.4], [0.0, 0.0, 0.6], [0.0, 0.0, 0.15]].map(|it| rng.pick(&it));
    let is_leaf = |item: usize| spec.items[item].children.is_empty();
    for &group in spec.settings.iter().filter(|&&group| spec.rearrange && !is_leaf(group)) {
        let children = &spec.items[group].children;
        let is_shallow = children.iter().all(|&child| spec.items[child].children.iter().all(|&it| is_leaf(it)));
        let is_page = placements[group] == Placement::Row;
        if is_page && is_shallow && group != spec.settings[0] && rng.bernoulli(burying) {
            placements[group] = Placement::MovedTo(Page::More);
        }
        let advanced =
            if is_page && children.len() > 3 && rng.bernoulli(splitting) { children.len() / 2 + 1 } else { usize::MAX };
        for (place, &child) in children.iter().enumerate().skip(1).filter(|(_, child)| is_leaf(**child)) {
            if rng.bernoulli(straying) {
                placements[child] = Placement::MovedTo(Page::General);
            } else if place >= advanced {
                placements[child] = Placement::MovedTo(Page::Advanced(group));
            }
        }
    }
    let topics =
        Vec::from_iter(spec.topics().filter(|&group| spec.rearrange && placements[group] != Placement::Inline));
    let misfiling = rng.pick(&[0.0, 0.0, 0.1]);
    for &group in &topics {
        for &child in spec.items[group].children.iter().skip(1).filter(|&&it| is_leaf(it) && spec.items[it].is_unique) {
            let other = rng.pick(&topics);
            if other != group && placements[child] == Placement::Row && rng.bernoulli(misfiling) {
                placements[child] = Placement::MovedTo(Page::Item(other));
            }
        }
    }
    if let Some(Feature::Item(item)) = demands.absent {
        placements[item] = Placement::Absent;
    }
    placements
}

impl ListLayout {
    fn draw(at: usize, collection: &Collection, demands: &Demands, height: f32, rng: &Rng) -> Self {
        let commit = rng.pick(&[Commit::BarButton, Commit::BottomButton, Commit::Tick]);
        let commit = if demands.is_varied && rng.bernoulli(0.15) { Commit::Fab } else { commit };
        let editing =
            rng.categorical(&[(6.0, Editing::Form(commit)), (2.5, Editing::InPlace), (1.5, Editing::QuickAdd)]);
        let (selects, look) = (
            rng.bernoulli(0.5),
            if height < 700.0 && collection.look == Look::Grid { Look::Images } else { collection.look },
        );

        let flags = (0..collection.actions.len()).map(|action| Verb::Flag(collection.first_flag() + action));
        let has_form = matches!(editing, Editing::Form(_)) && !collection.editable_columns().is_empty();
        let all = flags.chain(has_form.then_some(Verb::Edit)).chain(collection.delete.as_ref().map(|_| Verb::Delete));
        // An app keeps most of its actions together.
        let usual = rng.pick(&[
            Spot::RowMenu,
            Spot::RowMenu,
            Spot::LongPress,
            Spot::Details,
            Spot::DetailsBar,
            Spot::DetailsMenu,
        ]);
        let mut verbs: Vec<(Verb, Spot)> = Vec::new();
        for verb in all {
            let spot = rng.pick(&[
                usual,
                usual,
                usual,
                Spot::Row,
                Spot::LongPress,
                Spot::Details,
                Spot::DetailsBar,
                Spot::DetailsMenu,
            ]);
            let action = if let Verb::Flag(column) = verb { collection.action_at(column) } else { None };
            let is_final = action.is_some_and(|it| it.undo.is_none());
            let needs_label = action.is_some_and(|it| !collection.has_own_icon(it));
            let taken = verbs.iter().filter(|it| it.1 == spot).count();
            let is_unfit = match spot {
                Spot::Row => taken == 1 || needs_label,
                Spot::DetailsBar => taken == 3 || needs_label,
                Spot::LongPress => selects && (taken == 3 || is_final || needs_label || verb == Verb::Edit),
                _ => false,
            };
            verbs.push((verb, if is_unfit { Spot::Details } else { spot }));
        }
        verbs.retain(|&(verb, _)| demands.absent != Some(Feature::Verb(at, verb)));

        let tool = |feature: Feature, probability: f32, tools: &[Tool]| {
            let (tool, is_drawn) = (rng.pick(tools), rng.bernoulli(probability));
            ((is_drawn || demands.present.contains(&feature)) && demands.absent != Some(feature)).then_some(tool)
        };
        let adders: &[Tool] = match editing {
            Editing::QuickAdd => &[Tool::Header],
            _ => &[Tool::Fab, Tool::Fab, Tool::Fab, Tool::Bar, Tool::Header, Tool::Overflow],
        };
        let has_filters = !super::listing::filters(collection, Default::default()).is_empty();
        Self {
            look,
            has_cards: look == Look::Images && height >= 780.0 && rng.bernoulli(0.3),
            shown_fields: rng.pick(&[0, 1, 1, 2, 2, 3]),
            verbs,
            selects,
            editing,
            add: tool(Feature::Add(at), 1.0, adders).filter(|_| collection.add.is_some()),
            search: tool(Feature::Search(at), 0.65, &[Tool::Bar, Tool::Bar, Tool::Header]),
            search_needs_enter: rng.bernoulli(0.5),
            sort: tool(Feature::Sort(at), 0.5, &[Tool::Bar, Tool::Overflow, Tool::Overflow, Tool::Header]),
            filter: tool(Feature::Filter(at), 0.5, &[Tool::Bar, Tool::Overflow, Tool::Header, Tool::Header])
                .filter(|_| has_filters),
        }
    }

    pub fn at(&self, spot: Spot) -> impl Iterator<Item = Verb> {
        self.verbs.iter().filter(move |it| it.1 == spot).map(|it| it.0)
    }
}
