// A user's own apps, as files on disk.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

export const pantry = `name = "Pantry | 储物柜"

[[collection]]
name = "Shelf | 货架"
noun = "item | 食材"
add = "New item | 添加"
records = ["Rice | 大米", "Honey | 蜂蜜", "Lentils | 扁豆", "Oats | 燕麦"]

[[settings]]
name = "Stock | 库存"
items = [
  { name = "Expiry reminders | 临期提醒" },
  { name = "Units | 单位", options = ["Metric | 公制", "Imperial | 英制"] },
]
`;

const strings = (title, wrap) => `<resources>
  <string name="title">${title}</string>
  <string name="wrap">${wrap}</string>
</resources>
`;

/** The files of an Android module with one switch, in English and German. */
export const androidModule = {
  "quill/src/main/res/xml/settings.xml": `<PreferenceScreen xmlns:android="http://schemas.android.com/apk/res/android"
    android:title="@string/title">
  <SwitchPreference android:key="wrap" android:title="@string/wrap" />
</PreferenceScreen>
`,
  "quill/src/main/res/values/strings.xml": strings("Settings", "Wrap long lines"),
  "quill/src/main/res/values-de/strings.xml": strings("Einstellungen", "Zeilen umbrechen"),
  "quill/src/main/res/drawable/icon.png": Buffer.from([0x89, 0xff, 0xfe]),
};

/** Writes `files` by their paths into a folder that lasts for one test. The returned function gives a path in it. */
export function onDisk(test, files) {
  const root = mkdtempSync(path.join(tmpdir(), "tapwright-"));
  test.after(() => rmSync(root, { recursive: true }));
  const at = (name) => path.join(root, name);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(at(name)), { recursive: true });
    writeFileSync(at(name), content);
  }
  return at;
}
