import type { Size } from "./navigator.js";

// Size containment keeps the canvas's pixels out of the layout, which would otherwise grow with them.
const RULES = `
  :host {
    display: inline-block;
    contain: size;
    max-width: 100%;
    overflow: hidden;
    touch-action: none;
    -webkit-user-select: none;
    user-select: none;
    -webkit-tap-highlight-color: transparent;
    cursor: grab;
  }
  :host([hidden]) { display: none; }
  :host(:active) { cursor: grabbing; }
  :host(:focus-visible) { outline: 2px solid #7c4dff; outline-offset: 2px; }
  div { position: relative; width: 100%; height: 100%; writing-mode: horizontal-tb; }
  canvas { position: absolute; inset: 0; width: 100%; height: 100%; }
`;

/** That of an image which states none. */
const DEFAULT_SIZE: Size = { width: 300, height: 150 };

/** The element's style sheet. It is adopted, which a Content-Security-Policy allows, and the page's rules win. */
export class Styles {
  readonly #root: ShadowRoot;

  constructor(root: ShadowRoot) {
    this.#root = root;
    this.adopt();
    this.setSize(null, null, null);
  }

  /** A sheet belongs to one document, so an element that moves to another needs a new one. */
  adopt(): void {
    const window = this.#root.ownerDocument.defaultView;
    if (!window) return;
    const sheet = new window.CSSStyleSheet();
    sheet.replaceSync(RULES);
    this.#root.adoptedStyleSheets = [sheet];
  }

  /** Sizes the element as an `<img>` with these `width` and `height` attributes would be. */
  setSize(document: Size | null, widthAttribute: string | null, heightAttribute: string | null): void {
    const host = (this.#root.adoptedStyleSheets[0]?.cssRules[0] as CSSStyleRule | undefined)?.style;
    if (!host) return;
    const { width, height } = document && document.width > 0 && document.height > 0 ? document : DEFAULT_SIZE;
    host.setProperty("contain-intrinsic-size", `${String(width)}px ${String(height)}px`);
    host.aspectRatio = `${String(width)} / ${String(height)}`;
    host.width = dimension(widthAttribute);
    host.height = dimension(heightAttribute);
  }
}

/** https://html.spec.whatwg.org/#rules-for-parsing-dimension-values */
function dimension(attribute: string | null): string {
  const [, number, percent] = /^\s*(\d+(?:\.\d+)?)(%)?/.exec(attribute ?? "") ?? [];
  return number ? number + (percent ?? "px") : "";
}
