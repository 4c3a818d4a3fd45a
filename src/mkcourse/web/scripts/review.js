// <course-review>: the questions that are due, one at a time, the most overdue first.

import { fill, store } from "./progress/course.js";
import { addGrading } from "./progress/grading.js";
import { Catalogue, fetchQuestion } from "./review/catalogue.js";
import { isDue, scheduled } from "./review/schedule.js";

// The second click of a double click would land on whatever has taken the button's place.
function ignoreSecondClick() {
  const ignore = (event) => {
    if (event.detail < 2) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ignore, { capture: true, once: true });
}

class CourseReview extends HTMLElement {
  #status = this.querySelector("[role=status]");
  #skip = this.querySelector("[name=skip]");
  #again = this.querySelector("[name=again]");
  #form = this.querySelector("form");
  #source = this.querySelector(".course-review-source");
  #skipped = new Set();
  #catalogue;
  #day;
  #shown;
  #turn = 0;

  connectedCallback() {
    this.#skip.addEventListener("click", () => {
      if (this.#shown) this.#skipped.add(this.#shown.key);
      this.#moveOn();
    });
    this.#again.addEventListener("click", () => {
      this.#skipped.clear();
      this.#moveOn();
    });
    store.addEventListener("change", () => this.#update());
    document.addEventListener("visibilitychange", () => this.#followDay());
    setInterval(() => this.#followDay(), 60_000);
    this.#followDay();
  }

  // Each day starts afresh, in a tab that was left open too.
  #followDay() {
    const day = new Date().toDateString();
    if (day === this.#day) return;
    this.#day = day;
    this.#catalogue = new Catalogue(this.dataset.index, Number(this.dataset.pieces));
    this.#skipped.clear();
    this.#update();
  }

  #moveOn() {
    this.#shown = undefined;
    this.#form.inert = true; // until the next question has loaded
    ignoreSecondClick();
    this.#status.focus();
    this.#update();
  }

  async #update() {
    const turn = ++this.#turn;
    try {
      const cards = await scheduled(this.#catalogue);
      if (turn !== this.#turn) return;
      const due = cards.filter((card) => isDue(card) && !this.#skipped.has(card.key));
      // After a change in another tab, keep the current question if it is still due.
      if (!due.some(({ key }) => key === this.#shown?.key)) {
        const parts = due.length ? await fetchQuestion(due[0]).catch(() => []) : [];
        if (turn !== this.#turn) return;
        this.#show(due[0], parts);
      }
      this.#again.hidden = due.length > 0 || !cards.some(isDue);
      this.#status.textContent = this.#summary(cards, due);
    } catch {
      this.#day = undefined; // so that it is tried again, as when a laptop wakes before its network
      this.#show(undefined, []);
      this.#status.textContent = this.dataset.failed;
    }
  }

  #show(card, parts) {
    this.#shown = card;
    this.#form.replaceChildren(...parts);
    this.#form.inert = false;
    this.#skip.hidden = this.#source.hidden = !card;
    if (card) Object.assign(this.#source.lastChild, { href: card.url, textContent: card.title });
    if (!parts.length) return;
    parts[0].querySelector(":scope > details").open = false;
    addGrading(parts[0], () => this.#moveOn());
  }

  #summary(cards, due) {
    if (!cards.length) return this.dataset.empty;
    if (due.length && !this.#form.firstChild) return this.dataset.failed;
    if (due.length) return fill(this.dataset.due, { count: due.length });
    const skipped = cards.filter(isDue).length;
    if (skipped) return fill(this.dataset.skipped, { count: skipped });
    const day = new Date(cards[0].time);
    const date = day.toLocaleDateString(document.documentElement.lang || [], { dateStyle: "full" });
    return fill(this.dataset.finished, { date });
  }
}

customElements.define("course-review", CourseReview);
