//! What stands between a user and an app: first-run pages and adverts. Also the pages that only have text.

use super::{Content, Pages};
use crate::described::layout::Intro;
use crate::described::meaning::{Meaning, Page};
use crate::kit::{Emphasis, Length, View};
use crate::ui::Scaffold;

/// An icon, then a heading and a sentence in English and in Chinese.
const WELCOMES: [[&str; 5]; 3] = [
    ["waving_hand", "Welcome", "Everything you need, in one place.", "欢迎使用", "你需要的一切，都在这里。"],
    ["sync", "Always up to date", "Pick up where you left off, on any device.", "随时同步", "在任何设备上都能接着用。"],
    [
        "verified_user",
        "Made for you",
        "You decide what is shared, and with whom.",
        "为你而设",
        "分享什么、分享给谁，由你决定。",
    ],
];

/// A headline and a button, in English and in Chinese.
const ADVERTS: [[&str; 4]; 5] = [
    ["Build your kingdom in Ember Isles", "Install", "传奇新服今日开启，上线就送好礼", "立即下载"],
    ["Sleep better for 40% less", "Shop now", "品牌床垫限时四折", "去看看"],
    ["Is your phone running slow?", "Open", "手机越来越卡？试试这个", "查看详情"],
    ["Learn to code in 12 weeks", "Learn more", "零基础学编程，首课免费", "了解更多"],
    ["Go Premium and remove all ads", "Upgrade", "开通会员，畅享无广告体验", "立即开通"],
];

/// In English and in Chinese, with `{}` for the app's name.
const SMALL_PRINT: [[&str; 2]; 6] = [
    [
        "Changes apply to this device only. To use them everywhere, sign in to {} on your other devices with the same account.",
        "此处的更改仅对本机生效。如需在其他设备上使用，请用同一账号登录{}。",
    ],
    [
        "{} may use information about how you use the app to improve its services. You can learn more in the Help Center at any time.",
        "为了改进服务，{}可能会使用与你的使用情况有关的信息，详情可随时在帮助中心查看。",
    ],
    [
        "Some features are not available in every country or region, and may need a network connection. Data charges from your carrier may apply.",
        "部分功能并非在所有国家或地区都可用，且可能需要联网，由此产生的流量费用由运营商收取。",
    ],
    [
        "Information is provided for reference only and can be delayed. If something looks wrong, let the {} team know.",
        "以上信息仅供参考，可能存在延迟。如发现有误，欢迎向{}团队反馈。",
    ],
    [
        "It can take a few minutes for a change to show up. If it does not, close {} and open it again.",
        "更改可能需要几分钟才会生效。如果没有变化，请关闭{}后重新打开。",
    ],
    [
        "By continuing to use {}, you agree to its terms and confirm that you have read how your data is handled.",
        "继续使用{}即表示你同意相关条款，并确认已了解个人信息的处理方式。",
    ],
];

impl Pages<'_> {
    /// Real screens have long texts that no task needs.
    pub(super) fn small_print(&self, topic: &str) -> Option<View> {
        let [english, chinese] = self.style.pick(topic, &SMALL_PRINT);
        let text = || self.ui.say(english, chinese).replace("{}", self.title(Page::Root));
        self.style.small_print.then(|| self.ui.theme.inset(self.note(&text()).max_lines(5)))
    }

    pub(super) fn intro(&self) -> Scaffold {
        let (ui, theme, all) = (self.ui, &self.ui.theme, &self.layout.intro);
        let next = ui.press(Meaning::Proceed(0), |cx| cx.draft.intro += 1);
        let Intro::Welcome(number) = all[ui.draft.intro] else {
            let close = match self.style.pick("close", &[true, false]) {
                true => self.icon("close", ui.say("Close ad", "关闭广告")).square(36.0),
                false => theme.chip(ui.say("Skip ad", "跳过广告"), false),
            };
            let (headline, label) = self.advert_words();
            let image = View::photo(ui.system.config.style).wide().height(280.0);
            let parts = [image, theme.heading(headline, 22.0), self.main_button(label).width(220.0)];
            let advert = self.link(Page::Advert).on(View::column(parts).wide().gravity(0.5, 0.5).gap(16.0));
            let close = View::stack([next.on(close)]).padding(12.0, 12.0).anchor(1.0, 0.0);
            return Scaffold::bare(View::stack([advert, close]).wide().tall());
        };
        let welcomes = all.iter().filter(|it| matches!(it, Intro::Welcome(_))).count();
        let ([icon, heading, text, chinese_heading, chinese_text], is_last) =
            (WELCOMES[number], number + 1 == welcomes);
        let skip = (!is_last && self.style.pick("skip", &[true, true, false])).then(|| {
            let skip = ui.press(Meaning::Proceed(1), move |cx| cx.draft.intro = welcomes);
            skip.on(self.button(ui.say("Skip", "跳过"), None, Emphasis::Flat))
        });
        let label = match is_last {
            true => self.word(
                &["Get started", "Continue", "Agree and continue", "Got it"],
                &["立即体验", "同意并继续", "开始使用"],
            ),
            false => ui.say("Next", "下一步"),
        };
        let parts = [
            View::row(skip).wide().gravity(1.0, 0.5),
            View::shape(Length::Fill, Length::Fill),
            theme.plate(icon, 140.0, theme.accent),
            theme.heading(ui.say(heading, chinese_heading), 24.0),
            self.note(ui.say(text, chinese_text)),
            View::shape(Length::Fill, Length::Fill),
            self.small_print("welcome").filter(|_| is_last).unwrap_or_default(),
            next.on(self.main_button(label)),
        ];
        Scaffold::bare(View::column(parts).wide().tall().gravity(0.5, 0.0).gap(8.0).padding(24.0, 20.0))
    }

    fn advert_words(&self) -> (&'static str, &'static str) {
        let [headline, label, chinese_headline, chinese_label] = self.style.pick("advert", &ADVERTS);
        (self.ui.say(headline, chinese_headline), self.ui.say(label, chinese_label))
    }

    /// A banner, if the app has adverts. A page may have one.
    pub(super) fn advert(&self) -> Option<View> {
        self.layout.has_adverts.then(|| {
            let ((headline, label), theme) = (self.advert_words(), &self.ui.theme);
            let texts = vec![self.note(self.word(&["Ad", "Sponsored"], &["广告"])), theme.text(headline).max_lines(1)];
            let row = theme.list_row(Some(View::photo(7).square(44.0)), texts, vec![theme.chip(label, true)]);
            self.link(Page::Advert).on(row.id(self.style.id("fl", "ad_container")).fill(theme.surface))
        })
    }

    pub(super) fn text_page(&self, title: &str, summary: Option<String>) -> Content {
        let (theme, app) = (&self.ui.theme, self.title(Page::Root));
        let text = self.language.pick(
            format!("This page is provided by {app}. It was last updated earlier this year, and may change."),
            format!("本页内容由{app}提供，今年曾经更新，今后仍可能调整。"),
        );
        let paragraphs = summary.into_iter().chain([text]).map(|text| theme.inset(theme.text(&text).max_lines(8)));
        Content::new(title, [theme.heading(title, 22.0)].into_iter().chain(paragraphs).collect())
    }
}
