// <course-review>: the questions that are due, one at a time, the most overdue first.

import { fill, store } from "./progress/course.js";
import { addGrading } from "./progress/grading.js";
import { Catalogue, fetchQuestion } from "./review/catalogue.js";
import { dueTime, endOfToday } from "./review/schedule.js";

class CourseReview extends HTMLElement {
  #catalogue = new Catalogue(this.dataset.index, Number(this.dataset.pieces));
  #status = this.querySelector("[role=status]");
  #skip = this.querySelector("button");
  #form = this.querySelector("form");
  #source = this.querySelector(".course-review-source");
  #skipped = new Set();
  #shown;
  #turn = 0;

  connectedCallback() {
    this.#skip.addEventListener("click", () => {
      this.#skipped.add(this.#shown.key);
      this.#moveOn();
    });
    store.watch(() => this.#update());
  }

  #moveOn() {
    this.#shown = undefined;
    this.#form.inert = true; // a double click grades once
    this.#status.focus();
    this.#update();
  }

  async #update() {
    const turn = ++this.#turn;
    try {
      const cards = await this.#cards();
      if (turn !== this.#turn) return;
      const due = cards.filter(({ key, time }) => time < endOfToday() && !this.#skipped.has(key));
      // After a change in another tab, keep the current question if it is still due.
      if (!due.some(({ key }) => key === this.#shown?.key)) {
        const parts = due.length ? await fetchQuestion(due[0]).catch(() => []) : [];
        if (turn !== this.#turn) return;
        this.#show(due[0], parts);
      }
      this.#status.textContent = this.#summary(cards, due);
    } catch {
      this.#show(undefined, []);
      this.#status.textContent = this.dataset.failed;
    }
  }

  async #cards() {
    const cards = await this.#catalogue.near(store.ids("answer"));
    return cards
      .map((card) => ({ ...card, history: store.history("answer", card.key) }))
      .filter(({ history }) => history.length)
      .map((card) => ({ ...card, time: dueTime(card.history) }))
      .sort((a, b) => a.time - b.time);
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
    const day = new Date(Math.max(cards[0].time, Date.now()));
    const date = day.toLocaleDateString(document.documentElement.lang || [], { dateStyle: "full" });
    return fill(this.dataset.finished, { date });
  }
}

customElements.define("course-review", CourseReview);
