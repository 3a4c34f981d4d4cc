//! The home screen, and the drawer of all apps that a swipe up opens.

use tapwright_agent::Direction;

use super::prelude::*;
use crate::kit::{Colour, Length};
use crate::os::Entry;
use crate::os::dates;

#[derive(Clone, Debug, PartialEq)]
pub struct Launcher;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Home,
    Drawer,
}

impl App for Launcher {
    type Page = Page;
    /// The text in the drawer's search box.
    type Draft = String;

    fn page(&self, page: &Page, ui: &Ui<Self>) -> Option<Scaffold> {
        Some(match page {
            Page::Home => home(ui),
            Page::Drawer => drawer(ui),
        })
    }

    fn entries(&self) -> Vec<Entry> {
        Vec::new()
    }
}

impl CodedApp for Launcher {
    const INFO: AppInfo = AppInfo {
        name: "Home",
        package: "com.android.launcher3",
        icon: "home",
        hue: 220.0,
        toolkit: Toolkit::Views,
        held_out: false,
    };

    fn new(_: &Rng, _: &DeviceConfig) -> Self {
        Self
    }
}

impl Guided for Launcher {
    fn route(&self, _: &Page, guide: &Guide<Self>) -> Plan {
        guide.swipe(Direction::Up)
    }

    fn reconcile(&self, _: &Self, _: &Guide<Self>) -> Plan {
        DONE
    }
}

fn home(ui: &Ui<Launcher>) -> Scaffold {
    let mut icons =
        ui.shuffled(ui.system.world.apps().enumerate().collect()).into_iter().map(|(at, app)| icon(ui, at, app));
    let dock = View::row(icons.by_ref().take(4)).class(View::GROUP).id("hotseat").wide().padding(8.0, 0.0);
    let glance = View::column([
        View::label(&dates::local_time_label(ui.system.config.now, ui.system.config.language), 40.0, ui.theme.ink)
            .id("clock"),
        ui.theme.text(&ui.today.strftime(ui.say("%A, %B %-d", "%-m月%-d日")).to_string()).id("date"),
    ]);
    let glance = View::stack([glance]).id("smartspace_card_pager").padding(28.0, 36.0);
    let cells = View::column(ui.grid(4, icons)).class(View::GROUP).wide().padding(8.0, 0.0);
    let workspace =
        View::column([glance, View::shape(Length::Fill, Length::Fill), cells]).class("android.widget.ScrollView");

    let search =
        View::row([ui.theme.icon("search", ui.theme.faint_ink), ui.theme.note(ui.say("Search apps", "搜索应用"))])
            .gap(12.0);
    let search = search.wide().height(52.0).padding(18.0, 0.0).fill(ui.theme.surface).round();
    let search = ui
        .press("search_container_hotseat", |cx| {
            cx.draft.clear();
            cx.open(Page::Drawer);
            cx.focus("search");
        })
        .on(search);
    let layer =
        View::column([workspace.id("workspace").wide().tall(), dock, ui.theme.inset(search)]).class(View::FRAME);
    let wallpaper = ui.theme.background.towards(Colour::hsv((ui.system.config.style % 360) as f32, 0.6, 0.7), 0.25);
    let swipes = ui.swipes("drag_layer", |cx, direction| {
        if direction == Direction::Up {
            cx.draft.clear();
            cx.open(Page::Drawer);
        }
    });
    Scaffold::bare(swipes.over(layer.id("drag_layer").wide().tall().fill(wallpaper)))
}

fn drawer(ui: &Ui<Launcher>) -> Scaffold {
    let mut apps: Vec<_> = ui.system.world.apps().enumerate().collect();
    apps.retain(|(_, app)| app.name.to_lowercase().contains(&ui.draft.trim().to_lowercase()));
    apps.sort_by_key(|(_, app)| app.name);
    let rows = ui.grid(4, apps.into_iter().map(|(at, app)| icon(ui, at, app)));
    let search =
        ui.field("search", ui.draft, |cx, text| *cx.draft = text).search_box(ui.say("Search apps", "搜索应用"));
    Scaffold::bare(ui.list("apps_list_view", rows)).header(search)
}

/// As in Android's launcher, an icon and its name are one `TextView`.
fn icon(ui: &Ui<Launcher>, at: usize, app: &AppInfo) -> View {
    let plate = ui.theme.plate(app.icon, 52.0, Colour::hsv(app.hue, 0.75, 0.75));
    let name = app.name.split(' ').map(|word| View::label(word, 12.0, ui.theme.ink));
    let mut icon = View::column([plate].into_iter().chain(name)).gravity(0.5, 0.0).wide().height(100.0).silent();
    (icon.silent, icon.text) = (false, app.name.to_owned());
    let package = app.package;
    ui.press(("icon", at), move |cx| cx.launch(package)).on(icon.class(View::TEXT).padding(0.0, 6.0))
}

pub const TEMPLATES: &[Template] = &[
    Template::new("launcher.open", &["[Open/Launch/Start] {app}.", "[Open/Go to/Switch to] the {app} app."], |draw| {
        let app = draw.pick("app", draw.system.world.apps(), |app| {
            [app.name].into_iter().chain(app.name.rsplit(' ').next()).map(str::to_owned).collect()
        })?;
        draw.show_app(app.package)
    }),
    Template::new(
        "launcher.home",
        &["[Go/Return/Go back] to the home screen.", "[Leave/Get out of] this app.", "Show [me /]the home screen."],
        |draw| draw.show::<Launcher>(Page::Home),
    ),
];
