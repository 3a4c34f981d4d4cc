//! The dump of uiautomator2's server: all windows, in no order, with more attributes.

use std::sync::LazyLock;

use regex::Regex;

use crate::machine::Machine;

const STATUS_BAR_DP: f32 = 24.0;

static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("<[^>]*>").expect("the pattern is valid"));

/// Nodes below `max_depth` are left out, where a window's root is at 0.
pub fn dump(machine: &Machine, max_depth: usize, only_active_window: bool) -> String {
    let mut plain = machine.dump();
    if let Some(start) = plain.find("<node").filter(|_| !only_active_window) {
        plain.insert_str(start, &status_bar(machine));
    }
    // The serializer indents, and writes a dot for each half of a surrogate pair.
    let (mut xml, mut depth) = (String::new(), 0_usize);
    for tag in TAG.find_iter(&plain).map(|tag| tag.as_str()) {
        depth = depth.saturating_sub(tag.starts_with("</").into());
        if depth <= max_depth.saturating_add(1) {
            let tag = tag.replacen(" bounds=\"", " visible-to-user=\"true\" display-id=\"0\" bounds=\"", 1);
            xml += &format!("{}{}\r\n", "  ".repeat(depth), tag.replace(|letter: char| letter.len_utf16() == 2, ".."));
        }
        depth += usize::from(!tag.starts_with("</") && !tag.starts_with("<?") && !tag.ends_with("/>"));
    }
    xml.trim_end().to_owned()
}

fn status_bar(machine: &Machine) -> String {
    let input_adapter = machine.input_adapter();
    let phone = input_adapter.hardware();
    let (width, height) = (phone.screen_size().width, (STATUS_BAR_DP * phone.density()) as u32);
    let attributes = |id: &str, class: &str, description: &str, left: u32| {
        format!(
            "index=\"0\" text=\"\" resource-id=\"com.android.systemui:id/{id}\" class=\"android.widget.{class}\" \
             package=\"com.android.systemui\" content-desc=\"{description}\" enabled=\"true\" \
             bounds=\"[{left},0][{width},{height}]\""
        )
    };
    let battery = attributes("battery", "LinearLayout", "Battery 100 percent.", width.saturating_sub(height));
    format!("<node {}><node {battery} /></node>", attributes("status_bar", "FrameLayout", "", 0))
}
