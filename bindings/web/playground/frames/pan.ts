import type { DruseView } from "druse/element";
import { nextFrame } from "../dom.js";

const RADIUS_PX = 40;
/** A slow machine ends early. */
const MOST_MS = 5000;

/** Pans once round a circle, a step in each frame, and puts the view back. It gives the seconds taken. */
export async function runPan(view: DruseView, steps: number, ended: () => void): Promise<number> {
  const { drawing, fitted, view: start } = view;
  const radius = RADIUS_PX / start.zoom;
  const beganMs = await nextFrame();
  let [step, nowMs] = [0, beganMs];
  while (step < steps && nowMs - beganMs < MOST_MS) {
    const angle = (2 * Math.PI * ++step) / steps;
    view.view = { ...start, x: start.x + radius * Math.sin(angle), y: start.y + radius * (1 - Math.cos(angle)) };
    nowMs = await nextFrame();
    if (view.drawing !== drawing) throw new Error("The pan was stopped, since the picture changed.");
  }
  ended();
  if (fitted) view.fit();
  else view.view = start;
  return (nowMs - beganMs) / 1000;
}
