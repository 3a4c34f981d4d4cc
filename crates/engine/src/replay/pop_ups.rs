//! Dialogs that come and go by chance, and so are no step of an episode.

use tapwright_screen::Flag;

use super::screen::{Item, Screen};

/// Buttons that turn an offer down, wherever they stand.
const REFUSALS: &[&str] = &[
    "not now",
    "later",
    "maybe later",
    "remind me later",
    "no thanks",
    "no thank you",
    "下次再说",
    "稍后",
    "稍后再说",
    "以后再说",
    "暂不",
    "暂不开启",
    "暂不更新",
];
/// These do that only in a dialog. On a page they close an editor or skip a song.
const CLOSERS: &[&str] = &["close", "dismiss", "skip", "关闭", "忽略", "跳过"];
/// These close a pop-up as well, and agree to nothing.
const ACKNOWLEDGEMENTS: &[&str] = &["got it", "remind me", "知道了", "提醒我"];
/// A dialog with one of these asks to confirm what the user began.
const CANCELS: &[&str] = &["cancel", "keep it", "取消", "再想想"];
/// A dialog with one of these in its text reports a fault, which a test must not wave away.
const FAULTS: &[&str] = &[
    "error",
    "fail",
    "wrong",
    "problem",
    "cannot",
    "can't",
    "can’t",
    "could not",
    "couldn",
    "unable",
    "invalid",
    "stopped",
    "stopping",
    "responding",
    "retry",
    "try again",
    "错误",
    "失败",
    "无法",
    "异常",
    "重试",
];
const MOST_TEXTS: usize = 4;
const MOST_BUTTONS: usize = 3;

fn says(item: &Item, words: &[&str]) -> bool {
    words.contains(&item.label.to_lowercase().replace([',', '.', '!'], "").as_str())
}

/// If the screen is an offer that nobody asked for, the button that turns it down.
pub fn refusal(screen: &Screen) -> Option<usize> {
    let buttons = screen.those(|item| item.is_labelled() && item.element.is_control());
    let with = |words| buttons.iter().copied().find(|&at| says(&screen.items[at], words));
    let button = with(REFUSALS).or_else(|| with(CLOSERS).filter(|_| screen.is_dialog()))?;
    let is_fault = |item: &Item| FAULTS.iter().any(|word| item.label.to_lowercase().contains(word));
    let is_offer = (2..=MOST_BUTTONS).contains(&buttons.len())
        && (1..=MOST_TEXTS).contains(&screen.those(Item::is_text).len())
        && with(CANCELS).is_none()
        && !screen.items.iter().any(|item| item.has(Flag::Editable) || item.has(Flag::Checkable) || is_fault(item));
    is_offer.then_some(button)
}

/// Android asks for a permission only once, so a phone that has run the app before does not.
pub fn asks_permission(screen: &Screen) -> bool {
    screen.items.iter().any(|item| item.id.starts_with("permission_allow"))
}

/// Whether pressing `button`, or else Back, only gets a pop-up out of the way.
pub fn is_dismissal(screen: &Screen, button: Option<&Item>) -> bool {
    let agrees_to_nothing = |button: &Item| [REFUSALS, CLOSERS, ACKNOWLEDGEMENTS].iter().any(|it| says(button, it));
    asks_permission(screen) || (refusal(screen).is_some() && button.is_none_or(agrees_to_nothing))
}

pub fn is_same(one: &Screen, other: &Screen) -> bool {
    one.titles() == other.titles()
}
