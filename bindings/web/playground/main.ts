import { DruseView } from "druse/element";
import { attempt, byId, make, onClick } from "./dom.js";
import { acceptFiles } from "./files/intake.js";
import { SAMPLES } from "./samples/samples.js";
import { Workspace } from "./workspace.js";

const workspace = new Workspace(byId("view", DruseView));

const sampleButtons = SAMPLES.map((sample) => {
  const button = make("button", "", sample.title, make("small", "", sample.shows));
  button.addEventListener("click", () => {
    press(button);
    attempt(() => workspace.receive(sample.load().then((document) => ({ document, others: [] }))));
  });
  return button;
});

function press(chosen: HTMLButtonElement | null): void {
  for (const button of sampleButtons) button.ariaPressed = String(button === chosen);
}

byId("samples").append(...sampleButtons);
acceptFiles(async (delivery) => {
  if (await workspace.receive(delivery)) press(null);
});
onClick("save-svg", workspace.saveSvg.bind(workspace));
onClick("save-png", workspace.savePng.bind(workspace));
onClick("theme", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});

sampleButtons[0]?.click();
