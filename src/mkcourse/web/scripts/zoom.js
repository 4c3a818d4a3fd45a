// <course-zoom>: a click, a tap, Enter or Space enlarges a figure. The dialog loads on first use.

const PICTURES = "img:not([usemap]), svg";
// These do something else when they are clicked; the glightbox plugin's pictures are links.
const TAKEN = `a, button, label, summary, dialog, svg *, .off-glb, .katex, course-chart,
  .slider-live > svg, course-deck:not([data-view="handout"])`;
const SMALLEST = { width: 150, height: 40 };

class CourseZoom extends HTMLElement {
  connectedCallback() {
    const page = this.parentElement;
    // A picture's size changes when it loads, when a fold opens, and with a deck's view.
    const sizes = new ResizeObserver((entries) => {
      for (const { target, contentRect } of entries) this.#mark(target, contentRect);
    });
    const watch = () => {
      for (const picture of page.querySelectorAll(PICTURES)) sizes.observe(picture);
    };
    watch();
    new MutationObserver(watch).observe(page, { childList: true, subtree: true });
    page.addEventListener("click", (event) => this.#enlarge(event));
    page.addEventListener("keydown", (event) => {
      if (["Enter", " "].includes(event.key)) this.#enlarge(event);
    });
  }

  #mark(picture, { width, height }) {
    const isFigure =
      width >= SMALLEST.width && height >= SMALLEST.height && !picture.closest(TAKEN);
    if (isFigure === picture.hasAttribute("data-zoom")) return;
    const marks = { "data-zoom": "", tabindex: 0, "aria-description": this.dataset.hint };
    for (const [name, value] of Object.entries(marks)) {
      if (isFigure) picture.setAttribute(name, value);
      else picture.removeAttribute(name);
    }
  }

  async #enlarge(event) {
    const picture = event.target.closest("a, [data-zoom]"); // a drawing may hold links
    if (!picture?.hasAttribute("data-zoom")) return;
    event.preventDefault();
    const { enlarge } = await import("./zoom/dialog.js");
    enlarge(this.querySelector("dialog"), picture, event);
  }
}

customElements.define("course-zoom", CourseZoom);
