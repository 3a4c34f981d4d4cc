// Makes the pictures of the page in docs/.
//
//   DIST=target/dist node tests/browser/scripts/pictures.js

import { fileURLToPath } from "node:url";
import { launch } from "../support/environment.js";
import { Inspector } from "../support/inspector.js";
import { Phone } from "../support/phone.js";

const browser = await launch();

async function picture(name, hash, arrange) {
  const inspector = await Inspector.open(browser, { hash, viewport: { width: 1400, height: 820 } });
  try {
    await arrange(inspector);
    await inspector.page.screenshot({ path: fileURLToPath(new URL(`../../../docs/${name}`, import.meta.url)) });
  } finally {
    await inspector.close();
  }
}

try {
  await picture("page.png", "", async (inspector) => {
    await inspector.ready();
    await inspector.chooseFormat("compact");
    await inspector.runPolicy("open the Wi-Fi settings");
    await inspector.details.getByText("Locators", { exact: true }).waitFor();
  });
  await picture("phone.png", "#phone?task=maps.navigate_to_marker&seed=1", async (inspector) => {
    const phone = new Phone(inspector);
    while (!(await phone.reply.innerText()).includes("Tap")) {
      const steps = await phone.stepCount();
      await phone.press("Step");
      await phone.rows.nth(steps + 1).waitFor();
      await phone.settled();
    }
  });
} finally {
  await browser.close();
}
