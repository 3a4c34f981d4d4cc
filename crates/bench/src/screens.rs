//! Generated dumps of any size, with all the attributes that uiautomator writes.

const WIDTH: usize = 1080;
const ROW_HEIGHT: usize = 120;

/// A list of about `nodes` nodes, on a screen tall enough to show every row.
pub fn flat(nodes: usize) -> String {
    let rows = nodes / 4;
    let mut xml = open("androidx.recyclerview.widget.RecyclerView", "", "scrollable", [0, 0, WIDTH, rows * ROW_HEIGHT]);
    for row in 0..rows {
        let (top, bottom) = (row * ROW_HEIGHT, (row + 1) * ROW_HEIGHT);
        xml += &open("android.widget.LinearLayout", "", "clickable", [0, top, WIDTH, bottom]);
        xml += &leaf("android.widget.ImageView", "", "", [20, top, 140, bottom]);
        xml += &leaf("android.widget.TextView", &format!("Reminder {row}"), "", [160, top, 880, bottom]);
        xml += &leaf("android.widget.Switch", "", "checkable", [900, top, 1060, bottom]);
        xml += "</node>";
    }
    hierarchy(&(xml + "</node>"))
}

/// A nest of about `nodes` nodes: each level is a control that holds a label and the next level.
pub fn deep(nodes: usize) -> String {
    let levels = nodes / 2;
    let mut xml = String::new();
    for level in 0..levels {
        let top = level * ROW_HEIGHT;
        xml += &open("android.widget.LinearLayout", "", "clickable", [0, top, WIDTH, levels * ROW_HEIGHT]);
        xml += &leaf("android.widget.TextView", &format!("Reply {level}"), "", [20, top, 880, top + ROW_HEIGHT]);
    }
    hierarchy(&(xml + &"</node>".repeat(levels)))
}

fn hierarchy(nodes: &str) -> String {
    format!("<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation=\"0\">{nodes}</hierarchy>")
}

fn leaf(class: &str, text: &str, flag: &str, bounds: [usize; 4]) -> String {
    open(class, text, flag, bounds).replace('>', " />")
}

fn open(class: &str, text: &str, flag: &str, [left, top, right, bottom]: [usize; 4]) -> String {
    let flags = "checkable checked clickable enabled focusable focused scrollable long-clickable password selected";
    let flags: String =
        flags.split(' ').map(|name| format!(" {name}=\"{}\"", name == flag || name == "enabled")).collect();
    format!(
        "<node index=\"0\" text=\"{text}\" resource-id=\"org.example.list:id/item\" class=\"{class}\" \
         package=\"org.example.list\" content-desc=\"\"{flags} bounds=\"[{left},{top}][{right},{bottom}]\">"
    )
}
