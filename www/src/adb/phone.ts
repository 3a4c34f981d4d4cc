// Looks and actions as commands. It installs nothing, and leaves no file and no changed setting.

import { centre } from "../geometry";
import { Apps, nameOf } from "./apps";
import { replaceText, shows } from "./keyboard";
import { readScreen } from "./screen";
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
  /** The text of the focused field at the last look, unless it is a password. */
  private fieldText: string | undefined;
  /** What the last action typed, for the next look to confirm. */
  private typed: string | undefined;
  /** For the next look. */
  private warnings: string[] = [];

  constructor(
    readonly name: string,
    private readonly shell: Shell,
    private readonly readDump: ReadDump,
    readonly close: () => Promise<void>,
  ) {}

  get gone(): Promise<void> {
    return this.shell.gone;
  }

  async checkBooted(): Promise<void> {
    // The second is empty where the animation is turned off.
    const state = await this.shell.read("getprop sys.boot_completed; getprop init.svc.bootanim");
    if (!/^1(\s+stopped)?$/.test(state)) throw new Error("The phone is still booting. Connect it again in a moment.");
  }

  async look(): Promise<Look> {
    const screen = await readScreen(this.shell, this.readDump);
    const field = screen.elements?.find((it) => it.flags.includes("focused") && it.class.endsWith("EditText"));
    this.fieldText = field?.flags.includes("password") ? undefined : field?.text;
    if (this.typed !== undefined && this.fieldText !== undefined && !shows(this.fieldText, this.typed)) {
      this.warnings.push(`the field shows “${excerpt(this.fieldText)}” after “${excerpt(this.typed)}” was typed`);
    }
    this.typed = undefined;
    const front = / package="([^"]*)"/.exec(screen.xml)?.[1];
    const warnings = [...screen.warnings, ...this.warnings.splice(0)];
    return { ...screen, field, app: front ? nameOf(front) : null, warnings };
  }

  async apps(): Promise<string[]> {
    return (this.installed = await Apps.of(this.shell)).names();
  }

  async carryOut({ action, path }: Move): Promise<void> {
    const at = action.element ? centre(action.element).join(" ") : "";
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
        await replaceText(this.shell, this.fieldText, action.text ?? "");
        this.typed = action.text;
        return this.runAndSettle("true");
      case "Launch":
        return this.launch(action.app ?? "");
      case "Back":
      case "Home":
      case "Enter":
        return this.runAndSettle(`input keyevent KEYCODE_${action.name.toUpperCase()}`);
      case "Wait":
        await this.shell.read(`sleep ${waitSeconds}`);
    }
  }

  private async launch(app: string): Promise<void> {
    let launch = this.installed?.launchCommand(app);
    // The task may have installed it.
    if (!launch || "refusal" in launch) launch = (this.installed = await Apps.of(this.shell)).launchCommand(app);
    if ("refusal" in launch) this.warnings.push(launch.refusal);
    else await this.runAndSettle(launch.command);
  }

  private async runAndSettle(command: string): Promise<void> {
    await this.shell.read(`${command} && sleep ${settleSeconds}`);
  }
}
