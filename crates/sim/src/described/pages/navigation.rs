//! The ways between an app's main pages: a drawer, a bottom bar, tabs or a hub, and the way to its settings.

use super::{Content, Pages};
use crate::described::extras::{EXTRAS, ORDINARY_EXTRAS};
use crate::described::layout::{Navigation, SettingsEntry};
use crate::described::meaning::{Meaning, Page};
use crate::described::spec::Icon;
use crate::described::state::Described;
use crate::kit::View;
use crate::os::{Context, Person};
use crate::rng::Rng;
use crate::ui::{Handle, MenuLook};

impl<'a> Pages<'a> {
    pub(super) fn title(&self, page: Page) -> &'static str {
        match page {
            Page::List(collection) => self.spec.collections[collection].name.label(self.language),
            Page::Item(item) => self.spec.items[item].name.label(self.language),
            Page::Extra(extra) if self.layout.is_varied => {
                self.style.pick(EXTRAS[extra].icon, &Vec::from_iter(EXTRAS[extra].labels(self.language)))
            }
            Page::Extra(extra) => EXTRAS[extra].title(self.language),
            Page::Profile => {
                self.own_word(&["Me", "You", "Profile", "My account", "More"], &["我的", "我", "个人中心"])
            }
            Page::Settings => {
                self.own_word(&["Settings", "Settings", "Settings", "Preferences"], &["设置", "设置", "系统设置"])
            }
            Page::General => self.own_word(&["General", "Other", "Miscellaneous"], &["通用", "其他", "常规"]),
            Page::More => {
                self.own_word(&["More settings", "Additional settings", "App options"], &["更多设置", "其他设置"])
            }
            Page::Advanced(_) => self.own_word(&["Advanced", "Advanced settings", "See more"], &["高级", "高级设置"]),
            Page::Advert => self.ui.say("Sponsored", "广告"),
            _ => self.spec.name.label(self.language),
        }
    }

    /// Like [`Self::word`], but not one that the spec has for something else, if that can be helped.
    fn own_word(&self, english: &[&'static str], chinese: &[&'static str]) -> &'static str {
        let words =
            [self.word(english, chinese)].into_iter().chain(self.language.pick(english, chinese).iter().copied());
        words
            .clone()
            .find(|word| !self.spec.has_name(word, self.language))
            .unwrap_or_else(|| self.word(english, chinese))
    }

    pub(super) fn icon_of(&self, page: Page) -> &'static str {
        let or = |icon: &'static Option<Icon>, other| icon.as_ref().map_or(other, |icon| icon.0.as_str());
        match page {
            Page::List(collection) => or(&self.spec.collections[collection].icon, "list"),
            Page::Item(item) => or(&self.spec.items[item].icon, "dashboard"),
            Page::Extra(extra) => EXTRAS[extra].icon,
            Page::Profile => "account_circle",
            Page::Settings => "settings",
            Page::More => "more_horiz",
            _ => "tune",
        }
    }

    /// Up to `count` of them, other ones for each `place`.
    pub(super) fn extras(&self, place: &str, count: usize) -> impl Iterator<Item = Page> {
        let first = self.style.pick(place, &[0, 1, 2, 3, 4, 5, 6, 7]);
        let all = if self.layout.is_varied { EXTRAS.len() } else { ORDINARY_EXTRAS };
        let pages = (first..first + count).map(move |extra| Page::Extra(extra % all));
        pages.filter(|&page| self.spec.rearrange && !self.spec.has_name(self.title(page), self.language))
    }

    /// How many sections the bar or the tabs have room for.
    fn room(&self) -> usize {
        match self.layout.navigation {
            Navigation::BottomBar => 4,
            Navigation::Tabs => 3,
            Navigation::Drawer | Navigation::Hub => usize::MAX,
        }
    }

    fn switch_to(&self, section: Page) -> Handle<'a> {
        self.ui.press(Meaning::Open(section), move |cx: &mut Context<Described>| cx.draft.section = Some(section))
    }

    fn has_settings_at(&self, entry: SettingsEntry) -> bool {
        self.layout.settings_entry == entry && !self.spec.settings.is_empty()
    }

    pub(super) fn add_navigation(&self, shown: Page, content: &mut Content) {
        if shown == Page::Settings {
            content.title = Some(self.title(Page::Root).to_owned());
            return;
        }
        let (theme, sections) = (&self.ui.theme, &self.layout.sections);
        let item = |handle: Handle, page| handle.icon_item(self.icon_of(page), self.title(page));
        let tab = |&page: &Page, icon| self.switch_to(page).on(theme.tab(self.title(page), icon, page == shown));
        let (first, rest) = sections.split_at(sections.len().min(self.room()));
        match self.layout.navigation {
            Navigation::Drawer => {
                let settings = self.has_settings_at(SettingsEntry::Drawer).then_some(Page::Settings);
                let links = settings.into_iter().chain(self.extras("drawer", 3)).map(|it| item(self.link(it), it));
                let items = Vec::from_iter(sections.iter().map(|&it| item(self.switch_to(it), it)).chain(links));
                let drawer = self.ui.menu_as(MenuLook::Drawer, Meaning::Drawer, items).titled(self.title(Page::Root));
                let label =
                    self.word(&["Open navigation drawer", "Menu", "Show navigation"], &["打开导航抽屉", "菜单"]);
                content.leading = Some(drawer.on(self.icon("menu", label)));
            }
            Navigation::BottomBar => {
                let tabs = first.iter().chain([&Page::Profile]).map(|page| tab(page, Some(self.icon_of(*page))));
                let bar = View::stack([View::row(tabs).class(View::GROUP).wide()]).wide().fill(theme.surface);
                content.footer.push(bar.id(self.style.id("ll", "bottom_navigation")));
            }
            Navigation::Tabs if first.len() > 1 => {
                let tabs = View::row(first.iter().map(|page| tab(page, None))).wide();
                content.header.insert(0, tabs.id(self.style.id("ll", "tab_layout")));
                content.overflow.extend(rest.iter().map(|&page| item(self.link(page), page)));
                content.title = Some(self.title(Page::Root).to_owned());
            }
            Navigation::Tabs | Navigation::Hub => {}
        }
        let icon = |page| self.link(page).on(self.icon(self.icon_of(page), self.title(page)));
        if self.has_settings_at(SettingsEntry::Gear) {
            content.actions.push(icon(Page::Settings));
        } else if self.has_settings_at(SettingsEntry::Overflow) {
            content.overflow.push(item(self.link(Page::Settings), Page::Settings));
        } else if self.has_settings_at(SettingsEntry::Profile) && self.layout.navigation != Navigation::BottomBar {
            content.actions.push(icon(Page::Profile));
        }
        let has_extras = !matches!(self.layout.navigation, Navigation::Drawer) && shown != Page::Profile;
        if has_extras && (!content.overflow.is_empty() || self.style.pick("overflow", &[true, false, false])) {
            content.overflow.extend(self.extras("overflow", 2).map(|page| item(self.link(page), page)));
        }
    }

    pub(super) fn hub(&self) -> Content {
        let theme = &self.ui.theme;
        let tile = |&page: &Page| {
            let parts = [theme.plate(self.icon_of(page), 52.0, theme.accent), self.title_label(self.title(page))];
            self.link(page).on(View::column(parts).gravity(0.5, 0.0).gap(6.0).padding(4.0, 10.0))
        };
        let banner = View::photo(self.ui.system.config.style).id(self.style.id("iv", "banner")).wide().height(150.0);
        let mut rows = vec![theme.inset(self.decoy(0).on(banner))];
        rows.push(
            theme.heading(self.word(&["Welcome back", "Explore", "Quick access"], &["欢迎回来", "常用功能"]), 20.0),
        );
        rows.extend(self.ui.grid(3, self.layout.sections[1..].iter().map(tile)));
        rows.extend(self.advert());
        Content::new(self.title(Page::Root), rows)
    }

    pub(super) fn profile(&self) -> Content {
        let name = Person::name(&Rng::new(self.ui.system.config.style), self.language);
        let texts =
            vec![self.title_label(name).bold(), self.note(self.ui.say("Signed in on this device", "已在本机登录"))];
        let mut rows = vec![self.decoy(0).on(self.row(Some(self.ui.avatar(name, 60.0)), texts, Vec::new()))];
        rows.extend(self.advert());
        let beyond = self.layout.sections.iter().skip(self.room()).copied();
        let beyond = beyond.filter(|_| self.layout.navigation == Navigation::BottomBar);
        let mut pages = Vec::from_iter(beyond.chain(self.extras("profile", self.style.pick("profile", &[3, 5, 8]))));
        if self.has_settings_at(SettingsEntry::Profile) {
            pages.insert(pages.len() - self.style.pick("settings row", &[0, 0, 1, 2]).min(pages.len()), Page::Settings);
        }
        rows.extend(pages.into_iter().map(|page| self.link_row(page)));
        Content::new(self.title(Page::Profile), rows)
    }
}
