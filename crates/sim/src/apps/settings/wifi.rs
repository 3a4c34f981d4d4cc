//! The Wi-Fi networks in range. A secured one takes any password that is long enough, and the task judges it.

use super::model::{Network, Page, Settings, Wifi};
use crate::apps::prelude::*;

/// As WPA2 demands.
pub const SHORTEST_PASSWORD: usize = 8;

/// The rows under the Wi-Fi switch.
pub fn in_range(app: &Settings, ui: &Ui<Settings>) -> Vec<View> {
    let wifi = &app.wifi;
    let row = |at: usize| {
        let (network, key) = (&wifi.networks[at], ("network", at));
        let (control, state) = match &network.password {
            _ if wifi.current == Some(at) => (ui.link(key, Page::Network(at)), "Connected"),
            Some(_) => (ui.press(key, move |cx| cx.app.wifi.current = Some(at)), "Saved"),
            None if !network.is_secured => (ui.press(key, move |cx| cx.app.wifi.join(at, String::new())), ""),
            None => {
                let ask_for_password = ui.press(key, move |cx| {
                    cx.draft.password.clear();
                    cx.open(Page::Join(at));
                });
                (ask_for_password, "")
            }
        };
        control.row(network_row(network, ui).summary(state))
    };
    let count = wifi.networks.iter().filter(|network| network.password.is_some()).count();
    let saved = Row::new("Saved networks").summary(format!("{count} network{}", if count == 1 { "" } else { "s" }));
    let mut rows = vec![ui.link("saved_networks", Page::SavedNetworks).row(saved)];
    if app.is_on("wifi") {
        let others = (0..wifi.networks.len()).filter(|&at| wifi.current != Some(at));
        rows.push(ui.section(ui.word(["Networks", "Available networks"])));
        rows.extend(wifi.current.into_iter().chain(others).map(row));
    } else {
        rows.push(ui.empty("signal_wifi_off", "To see available networks, turn Wi-Fi on"));
    }
    rows
}

fn network_row(network: &Network, ui: &Ui<Settings>) -> Row {
    let row = Row::new(network.name).icon("wifi");
    if network.is_secured { row.trailing(ui.theme.icon("lock", ui.theme.faint_ink).described("Secured")) } else { row }
}

pub fn saved(wifi: &Wifi, ui: &Ui<Settings>) -> Scaffold {
    let saved = wifi.networks.iter().enumerate().filter(|(_, network)| network.password.is_some());
    let rows: Vec<_> =
        saved.map(|(at, it)| ui.link(("network", at), Page::Network(at)).row(network_row(it, ui))).collect();
    let nothing = rows.is_empty().then(|| ui.empty("wifi", "No saved networks"));
    Scaffold::new("Saved networks", ui.list("recycler_view", rows.into_iter().chain(nothing)))
}

/// `None` once the network is forgotten.
pub fn details(app: &Settings, at: usize, ui: &Ui<Settings>) -> Option<Scaffold> {
    let network = Some(&app.wifi.networks[at]).filter(|network| network.password.is_some())?;
    let is_connected = app.is_on("wifi") && app.wifi.current == Some(at);
    let forget = ui.confirm("forget", format!("Forget {}?", network.name), "Forget", move |cx| cx.app.wifi.forget(at));
    let connect = ui.toggle("connect", is_connected, move |cx, on| cx.app.wifi.current = on.then_some(at));
    let buttons = [
        forget.outlined_button("Forget", Some("delete")),
        connect.enabled(app.is_on("wifi")).outlined_button(if is_connected { "Disconnect" } else { "Connect" }, None),
    ];
    let rows = [
        ui.theme.heading(network.name, 24.0),
        ui.theme.inset(View::row(buttons).gap(12.0)),
        ui.fact_row("status", Row::new("Status").summary(if is_connected { "Connected" } else { "Saved" })),
        ui.fact_row("signal", Row::new("Signal strength").summary(network.signal)),
        ui.fact_row(
            "security",
            Row::new("Security").summary(if network.is_secured { "WPA2-Personal" } else { "None" }),
        ),
    ];
    Some(Scaffold::new("Network details", ui.form(rows)))
}

pub fn join(wifi: &Wifi, at: usize, ui: &Ui<Settings>) -> Scaffold {
    let connect = ui.press("connect", move |cx| {
        cx.app.wifi.join(at, cx.draft.password.clone());
        cx.close();
        cx.toast(format!("Connected to {}", cx.app.wifi.networks[at].name));
    });
    let buttons = [
        ui.press("cancel", |cx| cx.close()).text_button("Cancel"),
        connect.enabled(ui.draft.password.len() >= SHORTEST_PASSWORD).button(ui.word(["Connect", "Join"])),
    ];
    let password = ui.field("password", &ui.draft.password, |cx, text| cx.draft.password = text);
    let rows = [
        password.enter_presses("connect").input("Password"),
        ui.theme.inset(ui.theme.note(&format!("At least {SHORTEST_PASSWORD} characters"))),
        ui.theme.inset(View::row(buttons).wide().gap(8.0).gravity(1.0, 0.5)),
        ui.row(Row::new("Security").summary("WPA2-Personal")),
    ];
    Scaffold::new(wifi.networks[at].name, ui.form(rows))
}

pub fn tap_network(at: usize, guide: &Guide<Settings>) -> Plan {
    guide.go(Page::Wifi)?;
    guide.set("wifi", true)?;
    guide.press(("network", at))
}

pub fn reconcile(app: &Settings, wanted: &Wifi, guide: &Guide<Settings>) -> Plan {
    let wifi = &app.wifi;
    for (at, (network, wanted)) in wifi.networks.iter().zip(&wanted.networks).enumerate() {
        match (&network.password, &wanted.password) {
            (old, new) if old == new => {}
            (None, Some(_)) if !network.is_secured => tap_network(at, guide)?,
            // Nothing on the phone shows the password of a forgotten network.
            (None, Some(password)) if !guide.is_given(password) => guide.give_up()?,
            (None, Some(password)) => {
                guide.go(Page::Join(at))?;
                guide.set("password", password)?;
                guide.press("connect")?;
            }
            _ => {
                guide.press_on(Page::Network(at), "forget")?;
            }
        }
    }
    match (wifi.current, wanted.current) {
        (old, Some(new)) if old != Some(new) => tap_network(new, guide),
        (Some(old), None) if *guide.page() == Page::Network(old) && app.is_on("wifi") => guide.press("connect"),
        (Some(old), None) => tap_network(old, guide),
        _ => DONE,
    }
}
