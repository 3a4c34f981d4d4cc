//! Menus and alert dialogs, with the nodes that Android's own have.

use super::{Composer, Control, Kind, Overlay, Touch, Value};
use crate::kit::{Emphasis, Toggle, View};

/// What may interrupt an app: a title, a message and two buttons, both of which only close it.
pub const POP_UPS: [[&str; 4]; 6] = [
    ["Enjoying the app?", "Take a moment to tell us what you think.", "Not now", "Rate"],
    ["Update available", "A new version is ready to download.", "Later", "Update"],
    ["Stay in the loop", "Allow notifications so that you miss nothing.", "No thanks", "Allow"],
    ["Battery is low", "15% remaining. Connect your charger soon.", "Dismiss", "Got it"],
    ["What's new", "We have tidied up a few screens and fixed some bugs.", "Close", "Continue"],
    ["Back up your data", "Keep a copy in case you lose this phone.", "Skip", "Remind me"],
];

const CHINESE_POP_UPS: [[&str; 4]; 6] = [
    ["用得还满意吗？", "花一点时间告诉我们你的想法。", "下次再说", "去评分"],
    ["发现新版本", "新版本已经可以下载。", "稍后", "立即更新"],
    ["不错过重要消息", "开启通知，第一时间收到提醒。", "暂不开启", "去开启"],
    ["电量不足", "剩余电量15%，请尽快充电。", "忽略", "知道了"],
    ["新版本介绍", "我们优化了部分页面，并修复了一些问题。", "关闭", "继续"],
    ["备份你的数据", "保留一份副本，以防手机丢失。", "跳过", "提醒我"],
];

/// What an app may ask leave for at its first start: an icon, and the words in English and Chinese.
pub const PERMISSIONS: [[&str; 3]; 4] = [
    ["notifications", "send you notifications", "向你发送通知"],
    ["location_on", "access this device's location", "获取此设备的位置信息"],
    ["photo", "access photos and videos on this device", "访问此设备上的照片和视频"],
    ["contacts", "access your contacts", "访问你的通讯录"],
];

/// A longer list scrolls.
const MOST_ROWS: usize = 7;
const ROW_HEIGHT: f32 = 48.0;
const LIST_CLASS: &str = "android.widget.ListView";

/// Beside a button that cancels an order, "Cancel" would mean both answers.
pub fn cancels(verb: &str) -> bool {
    verb.to_lowercase().contains("cancel") || verb.contains("取消")
}

impl Composer<'_> {
    pub(super) fn item_menu(&self, items: &[&Control]) -> View {
        self.popup_menu(items.iter().map(|item| (item.title.as_str(), Touch::Use(item.key))).collect())
    }

    pub(super) fn text_menu(&self, control: &Control) -> View {
        let (text, clipboard) = (control.value.to_string(), &self.system.clipboard);
        let is_field = matches!(control.kind, Kind::Field { .. });
        let items = [
            (is_field && !text.is_empty(), self.say("Cut", "剪切"), Touch::Cut(control.key, text.clone())),
            (!text.is_empty(), self.say("Copy", "复制"), Touch::Copy(text.clone())),
            (is_field && !clipboard.is_empty(), self.say("Paste", "粘贴"), Touch::Set(control.key, clipboard.into())),
            (true, self.say("Select all", "全选"), Touch::Show(Overlay::TextMenu(control.key))),
        ];
        self.popup_menu(items.into_iter().filter(|item| item.0).map(|(_, label, touch)| (label, touch)).collect())
    }

    fn popup_menu(&self, items: Vec<(&str, Touch)>) -> View {
        let item = |(label, touch)| {
            let title = View::row([self.theme.text(label).id("title").max_lines(1)]).wide();
            let content = View::row([title.class("android.widget.RelativeLayout")]).id("content").wide();
            self.tappable(View::row([content]).wide().height(ROW_HEIGHT).padding(16.0, 0.0), touch)
        };
        let list = View::stack([self.dialog_list(items.into_iter().map(item).collect())]).wide().padding(0.0, 6.0);
        let (across, down) = self.system.last_touch;
        let menu = View::stack([list]).width(210.0).fill(self.theme.surface).outline(self.theme.line).radius(6.0);
        menu.anchor((across * 1.2 - 0.1).clamp(0.03, 0.97), (down * 1.1 - 0.06).clamp(0.01, 0.98))
    }

    fn dialog_list(&self, rows: Vec<View>) -> View {
        let height = ROW_HEIGHT * if rows.len() > MOST_ROWS { MOST_ROWS as f32 - 0.5 } else { rows.len() as f32 };
        self.scroller(Overlay::LIST, View::column(rows).wide().height(height), 0.0).class(LIST_CLASS)
    }

    pub(super) fn confirm_dialog(&self, control: &Control) -> View {
        let Kind::Confirm { question, verb } = &control.kind else { return View::default() };
        if verb.contains('|') {
            let row = |way| View::row([self.theme.text(way)]).wide().height(ROW_HEIGHT).padding(24.0, 0.0);
            let rows = verb.split('|').map(|way| self.tappable(row(way), Touch::Set(control.key, Value::Nothing)));
            let title = question.split(['?', '？']).next().unwrap_or(question);
            return self.dialog(title, self.dialog_list(rows.collect()), self.cancel(), None);
        }
        let no = match cancels(verb) {
            true => self.say("Keep it", "再想想"),
            false => self.cancel(),
        };
        self.dialog("", self.message(question), no, Some((verb, Touch::Set(control.key, Value::Nothing))))
    }

    pub(super) fn discard_dialog(&self) -> View {
        let message = self.word(["Discard your changes?", "Your changes have not been saved."]);
        let keep = self.say(self.word(["Keep editing", "Cancel"]), "继续编辑");
        let discard = (self.say("Discard", "放弃"), Touch::Discard);
        self.dialog("", self.message(self.say(message, "要放弃所做的修改吗？")), keep, Some(discard))
    }

    pub(super) fn pop_up(&self, kind: usize) -> View {
        let [title, message, no, yes] = self.system.config.language.pick(POP_UPS, CHINESE_POP_UPS)[kind];
        self.dialog(title, self.message(message), no, Some((yes, Touch::Dismiss)))
    }

    pub(super) fn permission_dialog(&self, kind: usize) -> View {
        let ([icon, english, chinese], theme) = (PERMISSIONS[kind], &self.theme);
        let (app, language) = (self.system.process().info.name, self.system.config.language);
        let question = language.pick(format!("Allow {app} to {english}?"), format!("要允许“{app}”{chinese}吗？"));
        let button = |label: &str, id: &str| {
            let mut button = theme.button(label, None, Emphasis::Outlined).id(id).wide().silent();
            (button.silent, button.text) = (false, label.to_owned());
            self.tappable(button, Touch::Dismiss)
        };
        let parts = [
            theme.icon(icon, theme.accent).id("permission_icon"),
            theme.text(&question).id("permission_message").max_lines(4).gravity(0.5, 0.5),
            button(self.say("Don't allow", "不允许"), "permission_deny_button"),
            button(self.say("Allow", "允许"), "permission_allow_button"),
        ];
        let content = View::column(parts).id("grant_dialog").wide().gap(12.0).gravity(0.5, 0.0).padding(24.0, 24.0);
        let frame = View::stack([View::stack([content]).id("android:id/content").wide()]);
        frame.width(self.system.config.display.width() - 64.0).fill(theme.surface).radius(24.0)
    }

    pub(super) fn cancel(&self) -> &'static str {
        self.say("Cancel", "取消")
    }

    pub(super) fn ok(&self) -> &'static str {
        self.say("OK", "确定")
    }

    pub(super) fn choice_dialog(&self, control: &Control) -> View {
        let Kind::Choice { options } = &control.kind else { return View::default() };
        let chosen = self.system.top().picked.clone().map_or(control.value.clone(), Value::Text);
        let row = |option: &String| {
            let is_chosen = chosen == option.into();
            let parts = [self.theme.toggle(Toggle::Radio, is_chosen), self.theme.text(option).max_lines(1)];
            let mut row = View::row(parts.map(View::silent)).class("android.widget.CheckedTextView");
            (row.text, row.flags.checked) = (option.clone(), Some(is_chosen));
            let row = row.id("android:id/text1").wide().height(ROW_HEIGHT).gap(12.0).padding(18.0, 0.0);
            let pick = control.needs_ok.then(|| Touch::Pick(control.key, option.clone()));
            self.tappable(row, pick.unwrap_or_else(|| Touch::Set(control.key, option.into())))
        };
        let ok = control.needs_ok.then(|| (self.ok(), Touch::Set(control.key, chosen.clone())));
        self.dialog(&control.title, self.dialog_list(options.iter().map(row).collect()), self.cancel(), ok)
    }

    pub(super) fn prompt_dialog(&self, control: &Control, text: &str) -> View {
        let (key, theme) = (control.key, &self.theme);
        let mut field = theme.field(&control.title, text).id("android:id/edit").outline(theme.accent);
        (field.flags.focused, field.hint) = (true, control.title.clone());
        let emptied = Touch::Show(Overlay::Prompt { key, text: String::new() });
        let clear = (!text.is_empty())
            .then(|| self.tappable(self.dialog_icon("cancel", self.say("Clear text", "清除文字")), emptied));
        let content = View::row([field].into_iter().chain(clear)).wide().padding(24.0, 6.0);
        self.dialog(&control.title, content, self.cancel(), Some((self.ok(), Touch::Set(key, text.into()))))
    }

    pub(super) fn dialog_icon(&self, name: &str, description: &str) -> View {
        let icon = self.theme.icon(name, self.theme.ink).silent();
        View::stack([icon]).class(View::IMAGE_BUTTON).described(description).square(44.0)
    }

    fn message(&self, message: &str) -> View {
        let message = self.theme.text(message).id("android:id/message").max_lines(5).wide().padding(24.0, 8.0);
        View::column([View::column([message]).wide()]).class("android.widget.ScrollView").id("scrollView").wide()
    }

    /// `no` closes the dialog.
    pub(super) fn dialog(&self, title: &str, content: View, no: &str, yes: Option<(&str, Touch)>) -> View {
        let theme = &self.theme;
        let button = |label: &str, id: &str, touch| {
            let mut button = theme.button(label, None, Emphasis::Flat).id(id).silent();
            (button.silent, button.text) = (false, label.to_owned());
            self.tappable(button, touch)
        };
        let no = button(no, "android:id/button2", Touch::Dismiss);
        let buttons = [no].into_iter().chain(yes.map(|(label, touch)| button(label, "android:id/button1", touch)));
        let buttons = View::row(buttons).wide().gravity(1.0, 0.5).padding(12.0, 0.0);
        let title = (!title.is_empty()).then(|| {
            let title = View::row([View::label(title, 21.0, theme.ink).id("alertTitle")]).id("title_template");
            View::column([title.wide().padding(24.0, 10.0)]).id("topPanel").wide()
        });
        let parts = title.into_iter().chain([
            View::stack([content]).id("contentPanel").wide(),
            View::column([buttons]).class("android.widget.ScrollView").id("buttonPanel").wide(),
        ]);
        let panel = View::column(parts).class("androidx.appcompat.widget.LinearLayoutCompat").id("parentPanel");
        let content = View::stack([panel.wide().padding(0.0, 12.0)]).id("android:id/content").wide();
        let frame = View::stack([View::stack([content]).wide()]).width(self.system.config.display.width() - 48.0);
        frame.fill(theme.surface).radius(theme.radius + 4.0)
    }
}
