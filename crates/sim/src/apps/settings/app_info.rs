//! What each of the phone's apps is allowed to do.

use super::model::{AppSettings, BATTERY_USES, PERMISSIONS, Page, Settings};
use crate::apps;
use crate::apps::prelude::*;
use crate::kit::Colour;
use crate::os::World;

/// One for every app there is, installed or not.
pub fn apps(rng: &Rng) -> Vec<AppSettings> {
    let settings = |package: &apps::Package| AppSettings {
        name: package.info.name,
        may_notify: rng.bernoulli(0.7),
        granted: PERMISSIONS.map(|_| rng.bernoulli(0.4)),
        battery_use: rng.categorical(&[(1.0, BATTERY_USES[0]), (6.0, BATTERY_USES[1]), (1.0, BATTERY_USES[2])]),
        megabytes: rng.randint(12..=480),
    };
    apps::ALL.iter().map(settings).collect()
}

/// The apps on this phone by name, each with its position in the settings.
pub fn installed<'a>(settings: &Settings, world: &'a World) -> Vec<(usize, &'a AppInfo)> {
    let position = |info: &AppInfo| settings.apps.iter().position(|app| app.name == info.name);
    let mut apps: Vec<_> = world.apps().filter_map(|info| Some((position(info)?, info))).collect();
    apps.sort_by_key(|(_, info)| info.name);
    apps
}

pub fn list(settings: &Settings, ui: &Ui<Settings>) -> Vec<View> {
    let rows = installed(settings, &ui.system.world).into_iter().map(|(at, info)| {
        let row = Row::new(info.name).summary(format!("{} MB", settings.apps[at].megabytes));
        ui.link(("app", at), Page::App(at)).row(row.leading(plate(info, 36.0, ui)))
    });
    [ui.section("All apps")].into_iter().chain(rows).collect()
}

fn plate(info: &AppInfo, size: f32, ui: &Ui<Settings>) -> View {
    ui.theme.plate(info.icon, size, Colour::hsv(info.hue, 0.75, 0.75))
}

fn head(at: usize, ui: &Ui<Settings>) -> View {
    let info = &apps::ALL[at].info;
    let parts = [plate(info, 56.0, ui), ui.theme.heading(info.name, 22.0).id("entity_header_title")];
    View::column(parts).id("entity_header").wide().gravity(0.5, 0.5).padding(0.0, 8.0)
}

pub fn details(app: &AppSettings, at: usize, ui: &Ui<Settings>) -> Scaffold {
    let granted: Vec<_> = PERMISSIONS.iter().zip(app.granted).filter(|(_, on)| *on).map(|(it, _)| it.0).collect();
    let granted = if granted.is_empty() { "No permissions granted".to_owned() } else { granted.join(", ") };
    let stop = ui.confirm("force_stop", "If you force stop an app, it may misbehave.", "OK", |_| {});
    let package = apps::ALL[at].info.package;
    let buttons = [
        ui.press("open", move |cx| cx.launch(package)).outlined_button("Open", Some("launch")),
        stop.outlined_button("Force stop", Some("warning")),
    ];
    let rows = [
        head(at, ui),
        View::row(buttons).id("action_buttons").wide().gap(12.0).gravity(0.5, 0.5),
        ui.toggle("notifications", app.may_notify, move |cx, on| cx.app.apps[at].may_notify = on)
            .switch_row(Row::new(ui.word(["Allow notifications", "Show notifications"]))),
        ui.link("permissions", Page::Permissions(at)).row(Row::new("Permissions").summary(granted)),
        ui.choice("battery_use", &BATTERY_USES, app.battery_use, move |cx, it| cx.app.apps[at].battery_use = it)
            .value_row(Row::new("App battery usage")),
        ui.fact_row("size", Row::new("Storage used").summary(format!("{} MB", app.megabytes))),
    ];
    Scaffold::new("App info", ui.form(rows))
}

pub fn permissions(app: &AppSettings, at: usize, ui: &Ui<Settings>) -> Scaffold {
    let rows = PERMISSIONS.iter().enumerate().map(|(which, &(name, icon))| {
        ui.toggle(("permission", which), app.granted[which], move |cx, on| cx.app.apps[at].granted[which] = on)
            .switch_row(Row::new(name).icon(icon))
    });
    Scaffold::new("App permissions", ui.form([head(at, ui)].into_iter().chain(rows)))
}

pub fn reconcile(apps: &[AppSettings], wanted: &[AppSettings], guide: &Guide<Settings>) -> Plan {
    let Some(at) = apps.iter().zip(wanted).position(|(app, wanted)| app != wanted) else { return DONE };
    let wanted = &wanted[at];
    if let Some(which) = apps[at].granted.iter().zip(&wanted.granted).position(|(old, new)| old != new) {
        guide.go(Page::Permissions(at))?;
        return guide.set(("permission", which), wanted.granted[which]);
    }
    guide.go(Page::App(at))?;
    guide.set("notifications", wanted.may_notify)?;
    guide.set("battery_use", wanted.battery_use)
}
