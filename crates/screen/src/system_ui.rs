//! Tells an app's own elements from those that Android shows around every app.

use crate::touch::KEYBOARDS;
use crate::{Dump, Element};

pub const SYSTEM_UI: &str = "com.android.systemui";
/// An app draws these behind the bars.
const BACKGROUNDS: [&str; 2] = ["android:id/statusBarBackground", "android:id/navigationBarBackground"];
/// A bar takes less than one part in so many of the screen. The notification shade takes more.
const BAR_SHARE: u64 = 8;

impl Dump {
    /// Whether one of its [`elements`](Self::elements) belongs to the status bar, the navigation bar or the keyboard.
    /// Only a dump of all windows has those.
    pub fn is_system_ui(&self, element: &Element) -> bool {
        let (tree, screen) = (&self.tree, self.screen().to_rect());
        let id = tree.str(tree.nodes[element.node].resource_id);
        // Some tools drop the package.
        if !id.is_empty() && BACKGROUNDS.iter().any(|it| *it == id || it.strip_prefix("android:id/") == Some(id)) {
            return true;
        }
        let root = std::iter::successors(Some(element.node), |&node| tree.nodes[node].parent).last();
        let window = root.and_then(|root| tree.windows.binary_search_by_key(&root, |it| it.root).ok());
        window.map(|at| &tree.windows[at]).is_some_and(|window| {
            let (package, frame) = (tree.str(window.package), window.frame.or(tree.nodes[window.root].bounds));
            let is_bar = package == SYSTEM_UI && frame.is_some_and(|it| it.area() < screen.area() / BAR_SHARE);
            // A keyboard's own settings are an app like any other.
            let is_keyboard = KEYBOARDS.iter().any(|name| package.contains(name))
                && element.bounds.top > screen.bottom / 4
                && tree.windows.iter().any(|other| ![package, SYSTEM_UI].contains(&tree.str(other.package)));
            is_bar || window.is_keyboard || is_keyboard
        })
    }

    /// The [`elements`](Self::elements) that are reachable and not [the system's](Self::is_system_ui). They keep their
    /// ids.
    pub fn app_elements(&self) -> Vec<Element> {
        self.iter_app_elements().cloned().collect()
    }

    /// The same without a copy.
    pub fn iter_app_elements(&self) -> impl Iterator<Item = &Element> + Clone {
        self.as_elements().iter().filter(|element| element.is_reachable() && !self.is_system_ui(element))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(windows: &[(&str, &str, &str)]) -> Vec<String> {
        let window = |(package, label, bounds): &(&str, &str, &str)| {
            format!(r#"<node package="{package}" bounds="{bounds}"><node text="{label}" bounds="{bounds}"/></node>"#)
        };
        let xml = format!("<hierarchy>{}</hierarchy>", String::from_iter(windows.iter().map(window)));
        let dump = Dump::parse(&xml).unwrap().with_screen(crate::Size { width: 1000, height: 2000 });
        dump.app_elements().into_iter().map(|element| element.text).collect()
    }

    #[test]
    fn the_bars_and_the_keyboard_are_not_the_apps() {
        let (clock, back) = ((SYSTEM_UI, "9:41", "[0,0][1000,60]"), (SYSTEM_UI, "Back", "[0,1900][1000,2000]"));
        let (app, keyboard) = (("org.example", "Name", "[0,60][1000,1200]"), "com.android.inputmethod.latin");
        assert_eq!(labels(&[back, clock, app, (keyboard, "q", "[0,1200][1000,1900]")]), ["Name"]);
        assert_eq!(labels(&[clock, (keyboard, "Themes", "[0,900][1000,1900]")]), ["Themes"]);
        assert_eq!(labels(&[back, (SYSTEM_UI, "Wi-Fi", "[0,0][1000,1900]")]), ["Wi-Fi"]);
    }
}
