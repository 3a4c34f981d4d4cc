import type { Point, Size } from "../pruner/types";
import { byId } from "./dom";

/** An arrow along a finger's way, which ends inside the screen. Without a path it is rubbed out. */
export function drawTrail(id: string, path?: [Point, Point] | null, size?: Size): void {
  const trail = byId(id, SVGPathElement);
  trail.removeAttribute("d");
  if (!path || !size) return;

  const head = size.width / 24;
  const within = (value: number, side: number) => Math.max(head, Math.min(value, side - head));
  const [[fromX, fromY], [x, y]] = [path[0], [within(path[1][0], size.width), within(path[1][1], size.height)]];
  const barb = (turn: number) => {
    const angle = Math.atan2(fromY - y, fromX - x) + turn;
    return `${x + head * Math.cos(angle)} ${y + head * Math.sin(angle)}`;
  };
  trail.setAttribute("d", `M${fromX} ${fromY}L${x} ${y}M${barb(0.6)}L${x} ${y}L${barb(-0.6)}`);
}
