// <course-continue>: leads to the lesson last worked on or, if that is done, the next that is not.

import { fill, store } from "./progress/course.js";

function show(panel, lessons) {
  const isDone = ({ key }) => store.latest("done", key) === true;
  const times = lessons.map(({ key }) => store.time("worked", key));
  const latest = Math.max(...times);
  const from = times.indexOf(latest);
  const next = [...lessons.slice(from), ...lessons].find((lesson) => !isDone(lesson));
  const done = lessons.filter(isDone).length;

  panel.hidden = !latest && !done;
  const link = panel.querySelector(".course-continue-next a");
  link.parentElement.hidden = !next;
  if (next) Object.assign(link, { href: next.href, textContent: next.title });
  panel.querySelector("progress").value = done;
  panel.querySelector("progress + span").textContent = fill(panel.dataset.count, {
    done,
    count: lessons.length,
  });
}

class CourseContinue extends HTMLElement {
  connectedCallback() {
    const rows = JSON.parse(this.dataset.lessons);
    const lessons = rows.map(([key, href, title]) => ({ key, href, title }));
    store.watch(() => show(this, lessons));
  }
}

customElements.define("course-continue", CourseContinue);
