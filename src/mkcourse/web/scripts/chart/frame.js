// A chart is drawn in a frame of its own. There the site's styles do not reach it, no other host
// can be asked for anything, and the pointer's place is right on a slide, which is scaled.

// In Firefox, 'self' does not stand for the site in a frame that has no address.
const POLICY = `default-src ${new URL(import.meta.url).origin} file: data: blob: 'unsafe-inline' 'unsafe-eval'`;
const DOCUMENT = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}">
<style>html { overflow: hidden; font: 13px system-ui, sans-serif; print-color-adjust: exact }
body { margin: 0 }</style><body>`;
const PRINTED_PIXELS = 3; // of a canvas, for each of the page's

export class Frame {
  stage = Object.assign(document.createElement("div"), { className: "chart-stage" });
  isLoaded = false;
  #iframe = document.createElement("iframe");
  #erase;

  /** With `atOnce`, the page waits for the scripts, as it must when it is about to be printed. */
  constructor(chart, links, atOnce) {
    this.#iframe.title = chart.dataset.title;
    this.stage.append(this.#iframe);
    chart.append(this.stage);
    const page = this.#iframe.contentDocument;
    page.write(DOCUMENT);
    page.close();
    Object.assign(page.documentElement, { lang: document.documentElement.lang });
    page.title = chart.dataset.title;
    page.addEventListener("keydown", (event) => passOn(event, chart));
    const loading = links.map(({ href }) => (atOnce ? runNow : load)(page, href));
    this.isLoaded = atOnce;
    this.loaded = Promise.all(loading).then(() => {
      this.isLoaded = true;
    });
  }

  get usesWebGl() {
    return Boolean(this.#iframe.contentDocument?.querySelector(".gl-container canvas"));
  }

  /** Gives the size of what `draw` drew. */
  async draw(draw, room) {
    const { contentWindow: window, contentDocument: page } = this.#iframe;
    const { ink, isDark } = room.palette;
    const holder = page.createElement("div");
    holder.style.width = `${room.width}px`;
    this.#erase?.();
    this.#erase = undefined;
    page.body.replaceChildren(holder);
    // Browsers put white behind a frame whose scheme is not that of its element.
    this.#iframe.style.colorScheme = isDark ? "dark" : "light";
    page.documentElement.style.cssText = `color-scheme: ${isDark ? "dark" : "light"};
      color: ${ink}`;
    window.devicePixelRatio = room.isStill ? PRINTED_PIXELS : devicePixelRatio;
    const { element, erase } = await draw(window, holder, room);
    if (room.isStill) freezeCanvases(holder);
    if (holder.isConnected) this.#erase = erase;
    else erase();
    const { width, height } = element.getBoundingClientRect();
    return { width: Math.ceil(width), height: Math.ceil(height) };
  }

  show({ width, height }, scale) {
    Object.assign(this.#iframe.style, { width: `${width}px`, height: `${height}px`, scale });
    Object.assign(this.stage.style, { width: `${width * scale}px`, height: `${height * scale}px` });
  }
}

// Puts copies in their places, which neither the layout for paper nor a lost WebGL context clears.
function freezeCanvases(root) {
  for (const element of root.querySelectorAll("*")) {
    if (element.shadowRoot) freezeCanvases(element.shadowRoot);
    if (!element.matches("canvas") || !element.width || !element.height) continue;
    const copy = element.cloneNode();
    copy.getContext("2d").drawImage(element, 0, 0);
    element.replaceWith(copy);
  }
}

function load(page, src) {
  return new Promise((onload, fail) => {
    const onerror = () => fail(new Error(`${src} did not load`));
    const script = { src, async: false, onload, onerror };
    page.head.append(Object.assign(page.createElement("script"), script));
  });
}

function runNow(page, src) {
  const request = new XMLHttpRequest();
  request.open("GET", src, false);
  request.overrideMimeType("text/javascript; charset=utf-8");
  request.send();
  page.head.append(Object.assign(page.createElement("script"), { text: request.responseText }));
}

// A clicker must turn the slide, though a click has put the focus in the chart.
function passOn(event, chart) {
  const isTaken = event.composedPath()[0].matches("input, select, textarea, button, [role=slider]");
  if (isTaken && !event.key.startsWith("Page")) return;
  if (!chart.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
}
