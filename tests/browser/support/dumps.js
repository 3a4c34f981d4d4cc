// Dumps made for one test.

import { PNG } from "pngjs";

const escape = (text) => text.replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);

export function button(text, bounds = "[0,0][500,200]") {
  return `<node class="android.widget.Button" text="${escape(text)}" clickable="true" bounds="${bounds}"/>`;
}

/** A screen of 1000 by 2000 pixels. */
export function screenOf(...nodes) {
  const frame = `<node class="android.widget.FrameLayout" bounds="[0,0][1000,2000]">${nodes.join("")}</node>`;
  return `<hierarchy rotation="0">${frame}</hierarchy>`;
}

/** At least 5 MB of buttons on one line, named "Row 1" and so on, and the last one "Last row". */
export function hugeDump() {
  const padding = `package="org.example.huge" content-desc="" checkable="false" checked="false" enabled="true"`;
  const rows = 27_000;
  const nodes = Array.from({ length: rows }, (_, row) => {
    const top = row % 1900;
    const text = row + 1 < rows ? `Row ${row + 1}` : "Last row";
    return button(text, `[0,${top}][1000,${top + 100}]`).replace("<node", `<node ${padding}`);
  });
  return { xml: screenOf(nodes.join("")), rows };
}

/** A file for a picker. */
export function file(name, content, mimeType = "text/xml") {
  return { name, mimeType, buffer: Buffer.from(content) };
}

/** A blank picture for a picker. */
export function screenshot(width, height, name = "shot.png", mimeType = "image/png") {
  return file(name, PNG.sync.write(new PNG({ width, height }), { filterType: 0, deflateLevel: 1 }), mimeType);
}
