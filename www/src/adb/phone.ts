// Looks and actions as commands. It installs nothing, and leaves no file and no changed setting.

import { centre } from "../geometry";
import { Apps, nameOf } from "./apps";
import { replaceText, shows } from "./keyboard";
import { readScreen } from "./screen";
import { fieldText, whyUntyped, type Seen } from "./seen";
import type { Shell } from "./shell";
import { excerpt } from "./text";
import type { Look, Move, ReadDump, RealPhone } from "./types";

/** The pause after each action, so that the screenshot shows no animation. */
const settleSeconds = 0.8;
const waitSeconds = 3;
const longPressMilliseconds = 1000;
const swipeMilliseconds = 400;

export class AdbPhone implements RealPhone {
  private installed: Apps | undefined;
  /** At the last look. */
  private seen: Seen = { elements: null, field: undefined };
  /** What the last action typed, for the next look to confirm. */
  private typed: string | undefined;

  constructor(
    readonly name: string,
    private readonly shell: Shell,
    private readonly readDump: ReadDump,
  ) {}

  get gone(): Promise<void> {
    return this.shell.gone;
  }

  close(): Promise<void> {
    return this.shell.close();
  }

  async checkBooted(): Promise<void> {
    // The second is empty where the animation is turned off.
    const state = await this.shell.read("getprop sys.boot_completed; getprop init.svc.bootanim");
    if (!/^1(\s+stopped)?$/.test(state)) throw new Error("The phone is still booting. Connect it again in a moment.");
  }

  async look(): Promise<Look> {
    const screen = await readScreen(this.shell, this.readDump);
    const field = screen.elements?.find((it) => it.flags.includes("focused") && it.class.endsWith("EditText"));
    const [before, now, typed] = [this.seen, { elements: screen.elements, field }, this.typed];
    [this.seen, this.typed] = [now, undefined];
    const text = fieldText(now);
    if (typed !== undefined && text !== undefined && !shows(text, typed)) {
      screen.warnings.push(`the field shows “${excerpt(text)}” after “${excerpt(typed)}” was typed`);
    }
    const front = / package="([^"]*)"/.exec(screen.xml)?.[1];
    const untyped = typed === undefined ? undefined : whyUntyped(before, now, typed);
    return { ...screen, field, app: front ? nameOf(front) : null, untyped };
  }

  async apps(): Promise<string[]> {
    return (this.installed = await Apps.of(this.shell)).names();
  }

  async carryOut({ action, path }: Move): Promise<string | undefined> {
    const at = action.element ? (action.point ?? centre(action.element)).join(" ") : "";
    if (path) return this.runAndSettle(`input swipe ${path.flat().join(" ")} ${swipeMilliseconds}`);
    switch (action.name) {
      case "Tap":
        return this.runAndSettle(`input tap ${at}`);
      case "Long Press":
        return this.runAndSettle(`input swipe ${at} ${at} ${longPressMilliseconds}`);
      case "Double Tap":
        // One after the other they would be too far apart where `input` takes long to start.
        return this.runAndSettle(`input tap ${at} & sleep 0.1; input tap ${at}`);
      case "Type":
        return this.type(action.text ?? "");
      case "Launch":
        return this.launch(action.app ?? "");
      case "Back":
      case "Home":
      case "Enter":
        return this.runAndSettle(`input keyevent KEYCODE_${action.name.toUpperCase()}`);
      case "Wait":
        await this.shell.read(`sleep ${waitSeconds}`);
    }
    return undefined;
  }

  private async type(text: string): Promise<string | undefined> {
    const refusal = await replaceText(this.shell, fieldText(this.seen), text);
    if (refusal) return refusal;
    this.typed = text;
    return this.runAndSettle("true");
  }

  private async launch(app: string): Promise<string | undefined> {
    let launch = this.installed?.launchCommand(app);
    // The task may have installed it.
    if (!launch || "refusal" in launch) launch = (this.installed = await Apps.of(this.shell)).launchCommand(app);
    return "refusal" in launch ? launch.refusal : this.runAndSettle(launch.command);
  }

  private async runAndSettle(command: string): Promise<undefined> {
    await this.shell.read(`${command} && sleep ${settleSeconds}`);
  }
}
