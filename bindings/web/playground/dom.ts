/** An element of index.html. */
export function byId<T extends HTMLElement>(id: string, type: new () => T): T;
export function byId(id: string): HTMLElement;
export function byId(id: string, type: new () => HTMLElement = HTMLElement): HTMLElement {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`index.html has no ${type.name} #${id}`);
  return element;
}

/** Strings become text nodes, so those from a user's file are never read as markup. */
export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const TOAST_MS = 6000;
let toastTimer: number | undefined;

export function toast(message: string): void {
  const element = byId("toast");
  element.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.textContent = ""), TOAST_MS);
}

/** Runs what the user asked for, and tells them if it fails. */
export function attempt(action: () => unknown): void {
  new Promise((resolve) => {
    resolve(action());
  }).catch((error: unknown) => {
    toast(reasonOf(error));
  });
}

export function onClick(id: string, action: () => unknown): void {
  byId(id).addEventListener("click", () => {
    attempt(action);
  });
}

/** For a group of radio buttons. */
export function onChoice(id: string, action: (value: string) => unknown): void {
  byId(id).addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement) attempt(() => action(target.value));
  });
}

export function nextFrame(): Promise<number> {
  return new Promise(requestAnimationFrame);
}
