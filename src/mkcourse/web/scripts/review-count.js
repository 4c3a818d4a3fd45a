// <course-review-count>: how many questions wait on the review page.

import { fill, store } from "./progress/course.js";

class CourseReviewCount extends HTMLElement {
  #catalogue;
  #turn = 0;

  connectedCallback() {
    store.watch(() => this.#update());
    document.addEventListener("visibilitychange", () => document.hidden || this.#update());
  }

  async #update() {
    const turn = ++this.#turn;
    // The scheduler and the index load only for a learner who has answered something.
    const count = store.ids("answer").length ? await this.#count().catch(() => 0) : 0;
    if (turn !== this.#turn) return;
    const word = count === 1 ? this.dataset.one : this.dataset.many;
    this.querySelector("a").textContent = fill(word, { count });
    this.hidden = !count;
  }

  async #count() {
    const [{ Catalogue }, { isDue, scheduled }] = await Promise.all([
      import("./review/catalogue.js"),
      import("./review/schedule.js"),
    ]);
    this.#catalogue ??= new Catalogue(this.dataset.index, Number(this.dataset.pieces));
    return (await scheduled(this.#catalogue)).filter(isDue).length;
  }
}

customElements.define("course-review-count", CourseReviewCount);
