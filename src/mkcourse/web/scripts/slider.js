// <course-slider src>: a chart with a frame for each value of a range input.
// The data is described in notebooks/display/kernel/chart.py.

import { Chart } from "./slider/chart.js";

const SLIDER_KEY = /^(Arrow|Page|Home$|End$)/;

function load(src) {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), {
      src,
      onerror: reject,
    });
    script.addEventListener("chart", (event) => resolve(event.detail));
    document.head.append(script);
  });
}

// Stacks all the texts on each other and shows one, so that switching does not shift the layout.
function stack(holder, texts) {
  const span = (text, className) =>
    Object.assign(document.createElement("span"), {
      textContent: text,
      className,
    });
  const shown = span("", "");
  holder.replaceChildren(shown, ...[...new Set(texts)].map((text) => span(text, "slider-room")));
  return shown;
}

class CourseSlider extends HTMLElement {
  #loading;

  connectedCallback() {
    this.#loading ??= load(this.getAttribute("src")).then((data) => this.#start(data));
  }

  #start(data) {
    const { frames } = data;
    const input = this.querySelector("input");
    const svg = this.querySelector("svg");
    const chart = new Chart(svg, data);
    const value = stack(
      this.querySelector(".slider-value"),
      frames.map((frame) => frame.value),
    );
    const caption = stack(
      this.querySelector(".slider-caption"),
      frames.map((frame) => frame.caption),
    );
    const show = () => {
      const frame = frames[input.value];
      value.textContent = frame.value;
      input.setAttribute("aria-valuetext", frame.value);
      if (caption.textContent !== frame.caption) caption.textContent = frame.caption;
      chart.show(frame);
    };

    input.max = frames.length - 1;
    input.value = data.start;
    input.addEventListener("input", show);
    input.addEventListener("keydown", (event) => {
      if (SLIDER_KEY.test(event.key)) event.stopPropagation();
    });
    this.setAttribute("ready", "");
    const layOut = () => {
      chart.layOut();
      show();
    };
    layOut();
    new ResizeObserver(layOut).observe(svg);
    document.fonts.addEventListener("loadingdone", layOut);
  }
}

customElements.define("course-slider", CourseSlider);
