// "druse/element": importing it defines <druse-view>.

import { DruseView } from "./element/druse_view.js";

export { DruseView };
export { DrawingPointerEvent, type DruseViewEventMap } from "./element/events.js";
export type { View } from "./element/navigator.js";

declare global {
  interface HTMLElementTagNameMap {
    "druse-view": DruseView;
  }
}

// A server has no registry, and a page with two copies of the package keeps the first one's element.
if (typeof customElements !== "undefined" && !customElements.get("druse-view")) {
  customElements.define("druse-view", DruseView);
}
