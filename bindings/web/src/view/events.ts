import type { Frame } from "../frame.js";

/** A view has drawn a frame. While profiling on a GPU, one more brings the last frame's pass times. */
export class FrameEvent extends Event {
  readonly frame: Frame;

  constructor(frame: Frame) {
    super("frame");
    this.frame = frame;
  }
}

/** A frame that the view drew by itself has failed. Unless a listener reads `error`, the console gets it. */
export class ViewErrorEvent extends Event {
  readonly #error: Error;
  #wasRead = false;

  constructor(error: Error) {
    super("error");
    this.#error = error;
  }

  get error(): Error {
    this.#wasRead = true;
    return this.#error;
  }

  /** @internal */
  dispatchOn(target: EventTarget): void {
    target.dispatchEvent(this);
    if (!this.#wasRead) reportError(this.#error);
  }
}

export interface CanvasViewEvents {
  frame: FrameEvent;
  /** `backend` and `adapterName` have changed. */
  backendchange: Event;
  error: ViewErrorEvent;
}

type Listening<Options> = <Type extends keyof CanvasViewEvents>(
  type: Type,
  listener: (event: CanvasViewEvents[Type]) => void,
  options?: boolean | Options,
) => void;

/** An EventTarget that knows the types of a view's events. */
export const ViewEventTarget = EventTarget as new () => {
  addEventListener: Listening<AddEventListenerOptions>;
  removeEventListener: Listening<EventListenerOptions>;
} & EventTarget;
