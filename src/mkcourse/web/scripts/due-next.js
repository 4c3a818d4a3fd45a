// <course-due-next>: shows the next deadline, and any others on its day.

import { everyMinute } from "./schedule/clock.js";

class CourseDueNext extends HTMLElement {
  connectedCallback() {
    const rows = [...this.querySelectorAll("[data-until]")];
    everyMinute(() => {
      const coming = rows.filter((row) => Number(row.dataset.until) > Date.now());
      const next = coming.filter((row) => row.dataset.day === coming[0].dataset.day);
      for (const row of rows) row.hidden = !next.includes(row);
      this.hidden = !next.length;
    });
  }
}

customElements.define("course-due-next", CourseDueNext);
