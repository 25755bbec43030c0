/** Reports whether an element can be seen: it is on screen, in a tab that is not hidden. */
export function observeVisibility(element: Element, report: (visible: boolean) => void, signal: AbortSignal): void {
  const page = element.ownerDocument;
  let onScreen = false;
  const update = () => {
    report(onScreen && !page.hidden);
  };
  const observer = new IntersectionObserver((entries) => {
    onScreen = entries.at(-1)?.isIntersecting ?? onScreen;
    update();
  });
  observer.observe(element);
  page.addEventListener("visibilitychange", update, { signal });
  signal.addEventListener("abort", () => {
    observer.disconnect();
    report(false);
  });
}

export function reducedMotion(): MediaQueryList {
  return matchMedia("(prefers-reduced-motion: reduce)");
}
