//! What the page tells a person about the phone, and no dump shows.

use tapwright_screen::Rect;

use super::SimPhone;
use crate::kit::SystemKey;
use crate::os::Perturbation;
use crate::ui::Overlay;

impl SimPhone {
    /// The perturbation that explains the screen, if any does.
    pub fn perturbation(&self) -> Option<Perturbation> {
        let page = self.device.system.top();
        if page.loading > 0 {
            Some(Perturbation::Loading)
        } else if self.device.dropped_tap {
            Some(Perturbation::DroppedTap)
        } else {
            matches!(page.overlay, Some(Overlay::PopUp(_))).then_some(Perturbation::PopUp)
        }
    }

    /// Whether the screenshot depends on the font of [`set_cjk_font`](crate::set_cjk_font).
    pub fn needs_cjk_font(&self) -> bool {
        self.device.screen.window.needs_cjk_font()
    }

    /// Where the keyboard is drawn, while it is up.
    pub fn keyboard_bounds(&self) -> Option<Rect> {
        let mut bounds = None;
        self.device.screen.window.root.visit(&mut |view| {
            let mut keys = view.children.iter().flat_map(|row| &row.children);
            if keys.any(|key| key.key == Some(SystemKey::Delete)) {
                bounds = Some(view.bounds);
            }
        });
        bounds
    }
}
