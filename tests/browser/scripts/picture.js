// Makes docs/page.png, the README's picture: the policy's answer on the settings sample.
//
//   DIST=target/dist node tests/browser/scripts/picture.js

import { fileURLToPath } from "node:url";
import { launch } from "../support/environment.js";
import { Inspector } from "../support/inspector.js";

const browser = await launch();
const inspector = await (await Inspector.open(browser, { viewport: { width: 1400, height: 820 } })).ready();
try {
  await inspector.chooseFormat("compact");
  await inspector.runPolicy("open the Wi-Fi settings");
  await inspector.details.getByText("Locators", { exact: true }).waitFor();
  await inspector.page.screenshot({ path: fileURLToPath(new URL("../../../docs/page.png", import.meta.url)) });
} finally {
  await inspector.close();
  await browser.close();
}
