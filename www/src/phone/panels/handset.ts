// The phone's screen, with the marks on it.

import { effect } from "@preact/signals-core";
import { place, placeTouch } from "../../geometry";
import { describeAction } from "../../policy/describe";
import type { Box, Point } from "../../pruner/types";
import { byId, element } from "../../ui/dom";
import { showNotices } from "../../ui/notice";
import { showProgress } from "../../ui/progress";
import { drawTrail } from "../../ui/trail";
import { aim, awaitsFont, episode, loading, move, playable, position, screen, touchable } from "../state";
import type { Mishap } from "../types";

/** More labels than these cannot be told apart on one screen. */
const mostLabels = 400;

const mishaps: Record<Mishap, string> = {
  droppedTap: "Simulated bad luck: the phone dropped that tap, as real ones do. Tap again.",
  loading: "Simulated delay: this page is loading, and time passes only with steps. Press Wait.",
  popUp: "Simulated bad luck: a pop-up is in the way. Close it, and go on.",
};

export function mountHandset(): void {
  effect(() => showProgress("phone", loading.value));
  effect(drawScreen);
  effect(drawMove);
  effect(drawCaption);
  effect(drawMishap);
  effect(() => drawMark("aim-mark", aim.value?.box));
  effect(() => void byId("handset", HTMLElement).classList.toggle("touchable", touchable.value));
  screen.subscribe(() => (aim.value = null));
}

function drawScreen(): (() => void) | undefined {
  const [handset, image] = [byId("handset", HTMLElement), byId("handset-picture", HTMLImageElement)];
  handset.hidden = !screen.value;
  if (!screen.value) return undefined;

  const { size, picture, elements } = screen.value;
  handset.style.setProperty("--aspect", String(size.width / size.height));
  byId("trails", SVGSVGElement).setAttribute("viewBox", `0 0 ${size.width} ${size.height}`);
  // A file need not have screenshots.
  const labels = (picture ? [] : elements.slice(0, mostLabels)).map(({ text, bounds }) => {
    const label = element("div", "", element("bdi", "", text));
    place(label, bounds, size);
    return label;
  });
  byId("handset-labels", HTMLElement).replaceChildren(...labels);
  image.hidden = !picture;
  if (!picture) return undefined;

  image.src = URL.createObjectURL(new Blob([picture], { type: "image/png" }));
  return () => URL.revokeObjectURL(image.src);
}

function drawMove(): void {
  drawMark("move-mark", move.value?.decision.action.element, move.value?.decision.action.point);
  drawTrail("move-trail", move.value?.path, screen.value?.size);
}

/** An action without a place is written on the screen instead. */
function drawCaption(): void {
  const { decision, path } = move.value ?? {};
  const words = decision && !decision.action.element && !path ? describeAction(decision.action, null) : [];
  byId("move-caption", HTMLElement).replaceChildren(...words);
  byId("handset", HTMLElement).title = playable.value && !touchable.value ? "Click to return to the newest screen" : "";
}

/** Over the screen, so that nothing moves under the pointer, and in the half that the last touch was not in. */
function drawMishap(): void {
  const notices = byId("mishap", HTMLElement);
  const { mishap, size } = screen.value ?? {};
  const fontFailure = episode.value?.fontFailure && `Chinese is drawn as strokes, since its font is missing. ${episode.value.fontFailure}`;
  showNotices(notices, [
    { kind: "warning", text: mishap ? mishaps[mishap] : null },
    { kind: "warning", text: fontFailure ?? (awaitsFont.value ? "Downloading the font for Chinese…" : null) },
  ]);
  const [, y = Infinity] = episode.value?.steps[position.value - 1]?.decision.action.point ?? [];
  notices.classList.toggle("low", mishap === "droppedTap" && y < (size?.height ?? 0) / 2);
}

function drawMark(id: string, box: Box | null | undefined, point?: Point): void {
  const mark = byId(id, HTMLElement);
  mark.hidden = !box;
  if (!box || !screen.value) return;
  place(mark, box, screen.value.size);
  placeTouch(mark, box, point);
  mark.classList.toggle("point", box[0] === box[2]);
}
