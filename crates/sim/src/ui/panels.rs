//! Drawers and bottom sheets. They lie in the page's own window, so its covered nodes stay in the dump.

use super::{Composer, Control, Overlay, Touch};
use crate::kit::{Length, View};

impl Composer<'_> {
    pub(super) fn drawer(&self, menu: &Control, items: &[&Control]) -> View {
        let (theme, info) = (&self.theme, self.system.process().info);
        let head = View::column([theme.plate(info.icon, 56.0, theme.accent), theme.text(&menu.title).bold()]);
        let head = head.id("navigation_header_container").wide().gap(12.0).padding(20.0, 24.0);
        let rows = [head].into_iter().chain(items.iter().map(|item| self.panel_row(item, "design_menu_item_text")));
        let list = self.scroller(Overlay::LIST, View::column(rows).wide().tall(), 0.0).id("design_navigation_view");
        let panel = View::stack([list]).id("nav_view").width(290.0).tall().fill(theme.surface).anchor(0.0, 0.0);
        self.over_scrim(View::scrim().silent(), panel)
    }

    pub(super) fn sheet(&self, menu: &Control, items: &[&Control]) -> View {
        let theme = &self.theme;
        let grip = View::shape(Length::Dp(32.0), Length::Dp(4.0)).fill(theme.faint_ink).round();
        let title = (!menu.title.is_empty()).then(|| theme.heading(&menu.title, theme.text_size).max_lines(1).wide());
        let rows = items.iter().map(|item| self.panel_row(item, "label"));
        let parts = [View::stack([grip]).wide().height(22.0).silent()].into_iter().chain(title).chain(rows);
        let panel = View::stack([View::column(parts).wide()]).id("design_bottom_sheet").wide().anchor(0.5, 1.0);
        self.over_scrim(View::scrim().id("touch_outside"), panel.fill(theme.surface).radius(theme.radius.min(16.0)))
    }

    fn panel_row(&self, item: &Control, id: &str) -> View {
        let icon = self.theme.icon(item.icon, self.theme.faint_ink).silent();
        let row = View::row([icon, self.theme.text(&item.title).id(id).max_lines(1)]).gap(20.0).padding(20.0, 0.0);
        self.tappable(row.wide().height(50.0), Touch::Use(item.key))
    }

    fn over_scrim(&self, scrim: View, panel: View) -> View {
        let parts = [self.tappable(scrim, Touch::Dismiss), panel.clickable()];
        let parts = parts.map(|part| self.mark(part, |hotspot| hotspot.key = Some(Overlay::PANEL)));
        View::stack(parts).wide().tall().nodeless()
    }
}
