// <course-chart library>: a Plotly, Vega or Bokeh chart, drawn when it is about to be seen or printed.
// Its <link> children name its scripts, of which the last holds its specification.

import { drawBokeh } from "./chart/bokeh.js";
import { Frame } from "./chart/frame.js";
import { paletteOf } from "./chart/palette.js";
import { drawPlotly } from "./chart/plotly.js";
import { drawVega } from "./chart/vega.js";

const LIBRARIES = { plotly: drawPlotly, vega: drawVega, bokeh: drawBokeh };
const ON_A_SLIDE = "course-deck:not([data-view=handout]) .slide";
const SLIDE_ZOOM = 1.6; // a chart's text is 12 px high, and a slide's small print 19
const PAPER_WIDTH = 580; // fits A4 and Letter, inside a box too
const SMALLEST_SCALE = 0.55; // a chart that is still too wide then scrolls

const charts = () => [...document.querySelectorAll("course-chart")];
let isPrinting = false;

class CourseChart extends HTMLElement {
  #frame;
  #drawing; // { key, done }
  #isNear = false;
  #isForPaper = false;
  #observers = [
    new IntersectionObserver((entries) => this.#approach(entries.at(-1).isIntersecting), {
      rootMargin: "50% 0px",
    }),
    new ResizeObserver(() => requestAnimationFrame(() => this.update())),
  ];

  connectedCallback() {
    this.#close(); // a clone comes with an empty frame
    for (const observer of this.#observers) observer.observe(this);
  }

  disconnectedCallback() {
    for (const observer of this.#observers) observer.disconnect();
    this.#close();
  }

  /** Draws it in light colours and at the size for paper, and keeps it so until it is printed. */
  drawForPaper() {
    this.#isForPaper = true;
    return this.#draw();
  }

  drawForScreen() {
    this.#isForPaper = false;
    this.#approach(this.#isNear);
  }

  /** Draws it again if its size or the theme has changed. */
  update() {
    // Until a deck is ready, its slides stand one below another.
    const isInView = this.#isNear && this.clientWidth && !this.closest("course-deck:not([ready])");
    if (this.#isForPaper || isInView) this.#draw();
  }

  #approach(isNear) {
    this.#isNear = isNear;
    // A browser keeps only about 16 WebGL pictures alive.
    if (!isNear && !this.#isForPaper && this.#frame?.usesWebGl) this.#close();
    this.update();
  }

  #close() {
    this.querySelector(".chart-stage")?.remove();
    this.removeAttribute("ready");
    this.#frame = this.#drawing = undefined;
  }

  #draw() {
    const wanted = { ...this.#room(), palette: paletteOf(this, this.#isForPaper) };
    const key = JSON.stringify(wanted);
    if (isPrinting && !this.#frame?.isLoaded) this.#close(); // printing waits for no request
    if (key !== this.#drawing?.key) {
      const done = this.#render(key, wanted).catch((error) => {
        console.error(error);
        this.#frame?.stage.remove();
        this.#frame = undefined;
        this.removeAttribute("ready");
        this.setAttribute("failed", "");
      });
      this.#drawing = { key, done };
    }
    return this.#drawing.done;
  }

  /** The size that it may have, in its own pixels, which `zoom` turns into the page's. */
  #room() {
    const isStill = this.#isForPaper;
    if (this.closest(ON_A_SLIDE) && this.clientWidth) {
      const [width, height] = [this.clientWidth, this.clientHeight].map((n) => n / SLIDE_ZOOM);
      return { width: Math.floor(width), height: Math.floor(height), zoom: SLIDE_ZOOM, isStill };
    }
    // Until the page is laid out for paper, its width is still the screen's.
    const own = !isStill || matchMedia("print").matches ? this.clientWidth : 0;
    return { width: isStill ? Math.min(own || PAPER_WIDTH, PAPER_WIDTH) : own, zoom: 1, isStill };
  }

  async #render(key, room) {
    const links = (kind) => [...this.querySelectorAll(`link[itemprop=${kind}]`)];
    this.#frame ??= new Frame(this, links("script"), isPrinting);
    const frame = this.#frame;
    const isWanted = () => frame === this.#frame && key === this.#drawing.key;
    await frame.loaded;
    if (!isWanted()) return;
    const files = new Map(links("file").map(({ title, href }) => [title, href]));
    const size = await frame.draw(LIBRARIES[this.getAttribute("library")], {
      ...room,
      files,
      isPrinting,
    });
    if (!isWanted()) return;
    if (!size.width) {
      this.#drawing.key = undefined; // it was hidden meanwhile, and is drawn when it is next seen
      return;
    }
    const fitting = Math.min(1, room.width / size.width, (room.height ?? Infinity) / size.height);
    const mayScroll = !room.isStill && !room.height;
    frame.show(size, room.zoom * Math.max(fitting, mayScroll ? SMALLEST_SCALE : 0));
    this.style.setProperty("--height", frame.stage.style.height);
    this.removeAttribute("failed");
    this.setAttribute("ready", "");
  }
}

function setPrinting(isOn) {
  isPrinting = isOn;
  for (const chart of charts()) isOn ? chart.drawForPaper() : chart.drawForScreen();
}

addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
matchMedia("print").addEventListener("change", ({ matches }) => setPrinting(matches));
new MutationObserver(() => {
  for (const chart of charts()) chart.update();
}).observe(document.body, {
  subtree: true,
  attributeFilter: ["data-md-color-scheme", "data-view", "ready"],
});
customElements.define("course-chart", CourseChart);
