// The phone's view. Nothing here loads the bundle: starting an episode does.

import { effect } from "@preact/signals-core";
import { byId } from "../../ui/dom";
import { showNotices } from "../../ui/notice";
import { failure, pending } from "../state";
import { mountExamples } from "./examples";
import { mountHandset } from "./handset";
import { mountKeyboard } from "./keyboard";
import { mountKeys } from "./keys";
import { mountPlayer } from "./player";
import { mountPointer } from "./pointer";
import { mountReplay } from "./replay";
import { mountReply } from "./reply";
import { mountSeen } from "./seen";
import { mountSetup } from "./setup";
import { mountSteps } from "./steps";
import { mountTakeover } from "./takeover";
import { mountTimeline } from "./timeline";
import { mountTyping } from "./typing";
import { mountUnsaved } from "./unsaved";

export function mountPhone(): void {
  mountSetup();
  mountExamples();
  mountUnsaved();
  mountPlayer();
  mountReplay();
  mountHandset();
  mountPointer();
  mountKeys();
  mountKeyboard();
  mountTyping();
  mountTakeover();
  mountTimeline();
  mountReply();
  mountSteps();
  mountSeen();

  effect(() => {
    byId("handset", HTMLElement).ariaBusy = String(pending.value > 0);
  });
  effect(() => {
    const notices = byId("phone-notices", HTMLElement);
    showNotices(notices, [{ kind: "error", text: failure.value }]);
    if (failure.value) notices.scrollIntoView({ block: "nearest" });
  });
}
