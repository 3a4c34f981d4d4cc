//! The frame of a page: an app bar, a body, and what may stand around them.

use super::{Composer, Touch};
use crate::kit::View;

/// What an app's page consists of.
#[derive(Default)]
pub struct Scaffold {
    /// `None` for a page with no app bar.
    title: Option<String>,
    leading: Option<View>,
    actions: Vec<View>,
    header: Vec<View>,
    body: View,
    footer: Vec<View>,
    fab: Option<View>,
    /// How many more layouts lie around it.
    nesting: usize,
    pub(super) is_editor: bool,
}

impl Scaffold {
    /// Every page but an app's first gets an arrow before its title.
    pub fn new(title: impl Into<String>, body: View) -> Self {
        Self { title: Some(title.into()), body, ..Self::default() }
    }

    /// A page with no app bar.
    pub fn bare(body: View) -> Self {
        Self { body, ..Self::default() }
    }

    /// A button before the title, in place of the arrow.
    pub fn leading(self, button: View) -> Self {
        Self { leading: Some(button), ..self }
    }

    /// Large apps wrap a page in many layouts of its own size.
    pub fn nested(self, nesting: usize) -> Self {
        Self { nesting, ..self }
    }

    /// One more button at the end of the app bar.
    pub fn action(mut self, button: View) -> Self {
        self.actions.push(button);
        self
    }

    /// One more view that stays above the body.
    pub fn header(mut self, view: View) -> Self {
        self.header.push(view);
        self
    }

    /// One more view that stays below the body.
    pub fn footer(mut self, view: View) -> Self {
        self.footer.push(view);
        self
    }

    pub fn fab(self, button: View) -> Self {
        Self { fab: Some(button), ..self }
    }

    /// Leaving the page asks first, once something on it was changed.
    pub fn editor(self) -> Self {
        Self { is_editor: true, ..self }
    }

    /// The page while it loads.
    pub(super) fn loading(self, composer: &Composer) -> Self {
        let spinner = composer.theme.icon("refresh", composer.theme.accent).square(48.0);
        let parts = [
            spinner.class("android.widget.ProgressBar").id("progress"),
            composer.theme.note(composer.say("Loading…", "加载中…")),
        ];
        Self { title: self.title, body: View::column(parts).gravity(0.5, 0.5).gap(12.0), ..Self::default() }
    }

    pub(super) fn assemble(self, composer: &Composer) -> View {
        let fab = self.fab.map(|button| View::stack([button]).padding(16.0, 16.0).anchor(1.0, 1.0).nodeless());
        let content = View::stack([self.body].into_iter().chain(fab)).id("content_frame").wide().tall();
        let bar = self.title.map(|title| app_bar(composer, &title, self.leading, self.actions));
        let parts = bar.into_iter().chain(self.header).chain([content]).chain(self.footer);
        let page = View::column(parts).class(View::GROUP).id("coordinator").wide().tall();
        let wrap = |page, depth: usize| View::stack([page]).class([View::FRAME, View::LINEAR, View::GROUP][depth % 3]);
        let page = (0..self.nesting).fold(page, |page, depth| wrap(page, depth).wide().tall());
        let toast = composer.system.toast.as_ref().map(|message| toast(composer, message));
        View::stack([page].into_iter().chain(toast)).id("fragment_container").wide().tall()
    }
}

fn app_bar(composer: &Composer, title: &str, leading: Option<View>, actions: Vec<View>) -> View {
    let theme = &composer.theme;
    let ink = theme.bar.ink();
    let up = || {
        composer.tappable(theme.icon_button("arrow_back", composer.say("Navigate up", "转到上一层级"), ink), Touch::Up)
    };
    let mut arrow = leading.or_else(|| (composer.system.process().stack.len() > 1).then(up));
    arrow.iter_mut().for_each(|button| button.visit_mut(&mut |view| view.set_ink(ink)));
    let has_arrow = arrow.is_some();
    let title = View::label(title, 21.0, ink).max_lines(1).wide().padding(if has_arrow { 4.0 } else { 12.0 }, 0.0);
    let mut actions = View::row(actions).class("androidx.appcompat.widget.LinearLayoutCompat");
    if theme.bar == theme.accent {
        actions.visit_mut(&mut |view| {
            view.fill = None;
            view.set_ink(ink);
        });
    }
    let toolbar = View::row(arrow.into_iter().chain([title, actions])).class(View::GROUP).id("toolbar");
    View::column([toolbar.wide().height(60.0).padding(6.0, 0.0)]).id("app_bar").wide().fill(theme.bar)
}

fn toast(composer: &Composer, message: &str) -> View {
    let text = View::label(message, 14.0, composer.theme.background);
    View::stack([text]).padding(18.0, 12.0).fill(composer.theme.ink).radius(22.0).anchor(0.5, 0.86).silent()
}
