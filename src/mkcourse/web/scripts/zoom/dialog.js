// Shows a copy of a figure over the page. It has an entry in the history, so that Back closes it.

const READABLE_WIDTH = 800; // on a small screen, it grows up to this and scrolls

export function enlarge(dialog, picture, { clientX, clientY }) {
  if (dialog.open) return;
  const shown = picture.getBoundingClientRect();
  const view = dialog.querySelector("div");
  view.replaceChildren(copyOf(picture, shown));
  dialog.showModal();

  const ratio = shown.width / shown.height;
  const fitting = Math.min(view.clientWidth, view.clientHeight * ratio);
  const width = Math.max(fitting, shown.width, Math.min(2 * shown.width, READABLE_WIDTH));
  view.firstChild.style.cssText += `; max-width: none; width: ${width}px; height: ${width / ratio}px`;
  if (clientX) {
    const scale = width / shown.width;
    const [x, y] = [scale * (clientX - shown.left), scale * (clientY - shown.top)];
    view.scrollTo(x - view.clientWidth / 2, y - view.clientHeight / 2);
  }

  const open = new AbortController();
  const on = (target, type, act) => target.addEventListener(type, act, { signal: open.signal });
  history.pushState({ ...history.state, isZoomed: true }, "");
  on(window, "popstate", () => dialog.close());
  on(dialog, "click", ({ detail }) => detail < 2 && dialog.close()); // a double click opens it
  on(dialog, "close", () => {
    open.abort();
    view.replaceChildren();
    if (history.state?.isZoomed) history.back();
  });
}

function copyOf(picture, { width, height }) {
  const copy = picture.cloneNode(true);
  for (const name of ["tabindex", "data-zoom", "aria-description"]) copy.removeAttribute(name);
  copy.style.filter = getComputedStyle(picture).filter; // the dark theme's
  if (picture.currentSrc) copy.src = picture.currentSrc;
  if (copy.matches("svg:not([viewBox])")) copy.setAttribute("viewBox", `0 0 ${width} ${height}`);
  return copy;
}
