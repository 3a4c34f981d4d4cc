// Makes docs/page.png, the README's picture: the policy's answer on the settings sample.
// In a build with the pruner alone, the Wi-Fi row is selected instead.
//
//   DIST=target/dist node tests/browser/scripts/picture.js

import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { dist, launch } from "../support/environment.js";
import { Inspector } from "../support/inspector.js";

const browser = await launch();
const inspector = await (await Inspector.open(browser, { viewport: { width: 1400, height: 820 } })).ready();
try {
  await inspector.chooseFormat("compact");
  if (existsSync(path.join(dist(), "pkg/nano-cpu"))) await inspector.runPolicy("open the Wi-Fi settings");
  else await inspector.lines.filter({ hasText: "Wi-Fi" }).click();
  await inspector.details.getByText("Locators", { exact: true }).waitFor();
  await inspector.page.screenshot({ path: fileURLToPath(new URL("../../../docs/page.png", import.meta.url)) });
} finally {
  await inspector.close();
  await browser.close();
}
