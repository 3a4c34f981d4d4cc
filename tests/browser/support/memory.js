import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

/** In bytes. Linux keeps each process's peak; elsewhere there is only what it holds now. */
function residentSize(id) {
  const kibibytes = existsSync("/proc/self/status")
    ? /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1]
    : execFileSync("ps", ["-o", "rss=", "-p", String(id)], { encoding: "utf8" });
  return Number(kibibytes) * 1024;
}

/** Watches the browser's renderers, in which a tab runs with its workers. The returned function gives their peak. */
export async function watchMemory(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const renderers = processInfo.filter(({ type }) => type === "renderer");
  let peak = 0;
  const sample = () => {
    for (const { id } of renderers) {
      try {
        peak = Math.max(peak, residentSize(id));
      } catch {
        // A spare renderer has ended.
      }
    }
  };
  const timer = setInterval(sample, 250).unref();
  return () => {
    clearInterval(timer);
    sample();
    return peak;
  };
}
