// <course-schedule>: marks this week and today, so that the site needs no daily rebuild.

import { everyMinute } from "./schedule/clock.js";

function mark(rows) {
  const now = new Date();
  let isThisWeek = false;
  for (const row of rows) {
    const isNow = new Date(row.dataset.from) <= now && now < new Date(row.dataset.until);
    if (row.dataset.start) isThisWeek = isNow; // a week's days follow its own row
    row.toggleAttribute("data-this-week", isThisWeek);
    if (isNow) row.setAttribute("aria-current", "date");
    else row.removeAttribute("aria-current");
    row.querySelector(".course-schedule-now").hidden = !isNow;
  }
}

class CourseSchedule extends HTMLElement {
  connectedCallback() {
    everyMinute(() => mark(this.querySelectorAll("[data-from]")));
  }
}

customElements.define("course-schedule", CourseSchedule);
