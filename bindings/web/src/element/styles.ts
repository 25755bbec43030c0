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
  readonly #host: CSSStyleDeclaration;

  constructor(root: ShadowRoot) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(RULES);
    root.adoptedStyleSheets = [sheet];
    this.#host = (sheet.cssRules[0] as CSSStyleRule).style;
    this.setSize(null, null, null);
  }

  /** Sizes the element as an `<img>` with these `width` and `height` attributes would be. */
  setSize(document: Size | null, widthAttribute: string | null, heightAttribute: string | null): void {
    const { width, height } = document && document.width > 0 && document.height > 0 ? document : DEFAULT_SIZE;
    this.#host.setProperty("contain-intrinsic-size", `${String(width)}px ${String(height)}px`);
    this.#host.aspectRatio = `${String(width)} / ${String(height)}`;
    this.#host.width = dimension(widthAttribute);
    this.#host.height = dimension(heightAttribute);
  }
}

/** https://html.spec.whatwg.org/#rules-for-parsing-dimension-values */
function dimension(attribute: string | null): string {
  const [, number, percent] = /^\s*(\d+(?:\.\d+)?)(%)?/.exec(attribute ?? "") ?? [];
  return number ? number + (percent ?? "px") : "";
}
