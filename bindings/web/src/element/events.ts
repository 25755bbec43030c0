import type { Point } from "../geometry.js";
import type { DrawingElement, FrameEvent } from "../index.js";

/** A click on a drawing, or the pointer's passing from one of its elements to another. It bubbles. */
export class DrawingPointerEvent extends Event {
  constructor(
    type: "elementclick" | "elementhover",
    /** The topmost element there. Null over the background, and when the pointer leaves. */
    readonly element: DrawingElement | null,
    /** In the document's pixels, from (0, 0) to its width and height. */
    readonly point: Point,
    /** The browser's event, for its modifier keys and its place on the page. */
    readonly sourceEvent: MouseEvent,
  ) {
    super(type, { bubbles: true, composed: true });
  }
}

/** `load`, `error` (an `ErrorEvent`) and `ended` are among those of every element. */
export interface DruseViewEventMap extends HTMLElementEventMap {
  elementclick: DrawingPointerEvent;
  elementhover: DrawingPointerEvent;
  viewchange: Event;
  frame: FrameEvent;
  backendchange: Event;
}

type Listener<K extends keyof DruseViewEventMap> = (event: DruseViewEventMap[K]) => unknown;

export interface TypedElement extends HTMLElement {
  addEventListener<K extends keyof DruseViewEventMap>(
    type: K,
    listener: Listener<K>,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...parameters: Parameters<HTMLElement["addEventListener"]>): void;
  removeEventListener<K extends keyof DruseViewEventMap>(
    type: K,
    listener: Listener<K>,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(...parameters: Parameters<HTMLElement["removeEventListener"]>): void;
}

/** `HTMLElement` with those events. A server has none, but must be able to import a class that extends it. */
export const TypedElement = (typeof HTMLElement === "undefined" ? EventTarget : HTMLElement) as new () => TypedElement;
