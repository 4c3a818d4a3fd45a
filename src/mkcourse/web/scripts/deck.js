// <course-deck>: one set of slides in four views. "slides" shows one at a time, on reveal.js;
// "overview" shows all as thumbnails, "sheets" all at full size, and "handout" as a page.

import Reveal from "../vendor/reveal/reveal.js";
import { followClicker, isTyping } from "./deck/clicker.js";
import { shareControls } from "./deck/controls.js";
import { Desk } from "./deck/desk.js";
import { SharedState } from "./deck/state.js";
import { markSteps } from "./deck/steps.js";

const PHONE = "(width < 700px), (height < 450px) and (pointer: coarse)";
const VIEWS = ["slides", "overview", "sheets", "handout"];
const NO_STEP = -1;
const REVEAL = {
  width: 1280,
  height: 720,
  margin: 0,
  minScale: 0.05,
  maxScale: 10,
  center: false,
  controls: false,
  display: "flex",
  embedded: true,
  navigationMode: "linear",
  overview: false,
  postMessage: false,
  respondToHashChanges: false,
  scrollActivationWidth: null,
  transition: "none",
  // Space presses the button, or opens the answer, that has the focus.
  keyboardCondition: (event) =>
    !(isTyping(event) || (event.key === " " && event.target.closest("button, summary"))),
};

class CourseDeck extends HTMLElement {
  #slides;
  #reveal;
  #shared;
  #desk;
  #place = { slide: 0, step: NO_STEP };

  async connectedCallback() {
    this.#slides = [...this.querySelectorAll(".slides > .slide")];
    this.querySelectorAll(".slide section").forEach(makePlain);
    for (const image of this.querySelectorAll("img")) image.loading = "eager";
    this.#slides.forEach(markSteps);

    const query = new URLSearchParams(location.search);
    this.#shared = new SharedState(query.has("presenter"));
    if (query.has("presenter")) this.#desk = new Desk(this, this.#shared);
    const usual = matchMedia(PHONE).matches && !this.#desk ? "handout" : "slides";
    const step = history.state?.step ?? Number(query.get("step") ?? NO_STEP);
    this.#place = { slide: this.#linkedSlide() ?? 0, step };
    await this.#show(VIEWS.includes(query.get("view")) ? query.get("view") : usual);
    this.#listen();
    this.#share();
    this.setAttribute("ready", "");
  }

  #listen() {
    const actions = {
      previous: () => this.#reveal.prev(),
      next: () => this.#reveal.next(),
      slides: () => this.#choose("slides"),
      overview: () => this.#choose(this.dataset.view === "overview" ? "slides" : "overview"),
      handout: () => this.#choose("handout"),
      presenter: () => this.#openPresenter(),
      fullscreen: () => this.querySelector(".deck-stage").requestFullscreen?.(),
    };
    const keys = { o: actions.overview, escape: actions.overview, s: actions.presenter };

    this.addEventListener("click", (event) => {
      const button = event.target.closest("[data-action]");
      actions[button?.dataset.action]?.();
      const slide = event.target.closest(".slides > .slide");
      if (slide && this.dataset.view === "overview") {
        this.#place = { slide: this.#slides.indexOf(slide), step: NO_STEP };
        this.#choose("slides");
      }
    });
    addEventListener(
      "keydown",
      (event) => {
        const isModified = event.ctrlKey || event.metaKey || event.altKey;
        const isCovered = this.#reveal?.isOverlayOpen();
        if (isTyping(event) || isModified || isCovered || this.dataset.view === "handout") return;
        keys[event.key.toLowerCase()]?.();
        if (this.dataset.view === "overview") this.#browse(event);
      },
      true,
    );
    followClicker(this, () => this.#reveal);
    for (const name of ["slidechanged", "fragmentshown", "fragmenthidden"]) {
      this.addEventListener(name, () => this.#reveal && this.#moved());
    }
    this.addEventListener("click", (event) => this.#prepareForBack(event), true);
    addEventListener("popstate", () => {
      const slide = this.#linkedSlide();
      if (slide !== undefined) this.#go({ slide, step: history.state?.step ?? NO_STEP });
    });
    addEventListener("beforeprint", () => {
      const { view } = this.dataset;
      if (view === "handout" || view === "sheets") return;
      this.#show("sheets");
      addEventListener("afterprint", () => this.#show(view), { once: true });
    });
  }

  #prepareForBack(event) {
    if (!event.target.closest("a[href^='#']")) return;
    // reveal.js would follow the link itself, and leave nothing to go back to.
    if (this.#reveal) event.stopPropagation();
    // Chromium goes back to an anchor, if there is one, and not to where the reader had scrolled.
    else history.replaceState(null, "", location.pathname + location.search);
  }

  #share() {
    const shared = this.#shared;
    shared.on("place", (place) => this.#go(place));
    shared.on("isBlack", (isBlack) => this.#reveal?.togglePause(isBlack));
    for (const name of ["paused", "resumed"]) {
      this.addEventListener(name, () => shared.set("isBlack", name === "paused"));
    }
    shareControls(this.querySelector(".slides"), shared);
    shared.join(this.#place);
  }

  #browse(event) {
    const top = this.#slides[0].offsetTop;
    const row = this.#slides.filter((slide) => slide.offsetTop === top).length;
    const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -row, ArrowDown: row }[event.key];
    if (event.key === "Enter" && !event.target.closest("a, button")) this.#choose("slides");
    if (!this.#slides[this.#place.slide + by]) return;
    event.preventDefault();
    this.#go({ slide: this.#place.slide + by, step: NO_STEP });
  }

  async #choose(view) {
    if (this.dataset.view === "handout") {
      const isRead = (slide) => slide.getBoundingClientRect().bottom > innerHeight / 8;
      this.#place = { slide: Math.max(0, this.#slides.findIndex(isRead)), step: NO_STEP };
    }
    const url = new URL(location);
    url.searchParams.set("view", view);
    history.replaceState(history.state, "", url);
    await this.#show(view);
    if (this.#reveal) this.#moved();
    // Only now: on loading and on Back, the browser knows better where the reader was.
    if (view === "handout" && this.#place.slide) this.#slides[this.#place.slide].scrollIntoView();
  }

  async #show(view) {
    const stage = this.querySelector(".deck-stage");
    const place = this.#place;
    this.#reveal?.destroy();
    this.#reveal = undefined;
    this.dataset.view = view;
    stage.classList.toggle("reveal", view === "slides");
    for (const button of this.querySelectorAll("[data-action]")) {
      if (VIEWS.includes(button.dataset.action))
        button.ariaPressed = button.dataset.action === view;
    }
    if (view === "slides") {
      const reveal = new Reveal(stage, REVEAL);
      await reveal.initialize();
      if (this.dataset.view !== view) return reveal.destroy(); // the view changed meanwhile
      this.#reveal = reveal;
      reveal.togglePause(Boolean(this.#shared.get("isBlack")));
      reveal.registerKeyboardShortcut(
        "O",
        this.querySelector("[data-action=overview]").textContent,
      );
      reveal.registerKeyboardShortcut("S", this.querySelector("[data-action=presenter]").ariaLabel);
    }
    for (const part of this.querySelectorAll(".slides :is(.slide-content, .slide-asides)")) {
      part.inert = view === "overview"; // a thumbnail's links are too small to use
    }
    this.#go(place);
  }

  #go(place) {
    const slide = this.#slides[place.slide];
    if (!slide) return;
    this.#reveal?.slide(place.slide, 0, place.step);
    this.#note(place);
    if (this.dataset.view === "overview") slide.scrollIntoView({ block: "nearest" });
  }

  #moved() {
    const { h: slide, f: step = NO_STEP } = this.#reveal.getIndices();
    this.#note({ slide, step });
    this.#shared.set("place", this.#place);
  }

  // The URL's hash holds the slide and the history entry holds the step, to survive a reload.
  #note(place) {
    const slide = this.#slides[place.slide];
    this.#place = place;
    for (const each of this.#slides) each.ariaCurrent = each === slide ? "true" : null;
    this.#desk?.show(this.#slides, place);
    if (this.dataset.view === "handout") return;
    const anchor = encodeURIComponent(slide.querySelector("[id]")?.id ?? "");
    history.replaceState({ step: place.step }, "", `#${anchor}`);
  }

  #linkedSlide() {
    const hash = location.hash.slice(1);
    const named = [...this.querySelectorAll(".slides [id]")];
    const target = named.find(({ id }) => id === hash || encodeURIComponent(id) === hash);
    return target && this.#slides.indexOf(target.closest(".slide"));
  }

  #openPresenter() {
    const url = new URL(location);
    url.search = "presenter";
    url.searchParams.set("step", this.#place.step);
    window.open(url, "presenter", "popup,width=1200,height=700");
  }
}

// reveal.js would take a section inside a slide for another slide.
function makePlain(section) {
  const plain = document.createElement("div");
  for (const { name, value } of section.attributes) plain.setAttribute(name, value);
  plain.append(...section.childNodes);
  section.replaceWith(plain);
}

customElements.define("course-deck", CourseDeck);
