import type { Hooks } from "./protocol.js";

/**
 * The default export of a module for `druse-weigh --config`. Its functions are sent to the page as text and run
 * there, so they see the page's globals and none of the module's variables. Each may return a promise.
 */
export interface Config extends Hooks {
  /** Asked until it returns true. The other functions are called only after that. */
  ready?: () => unknown;
  /** Each puts the page in a state to measure, such as a camera position, and gets a report under its name. */
  points?: Record<string, () => unknown>;
}
