// <course-continue>: leads to the step last worked on or, if that is done, the next that is not.
// A step is a lesson, or a module's own practice.

import { fill, store } from "./progress/course.js";

const isDone = ({ key }) => store.latest("done", key) === true;

// Looking back at a finished step is not a return to it.
const timeOf = (step) => store.time(isDone(step) ? "done" : "worked", step.key);

function show(panel, steps) {
  // Until its last lesson is reached, work on a module's page is a warm-up and not its practice.
  const times = steps.map((step, n) =>
    step.isPractice && !timeOf(steps[n - 1]) ? 0 : timeOf(step),
  );
  const from = times.indexOf(Math.max(...times));
  const next = [...steps.slice(from), ...steps].find((step) => !isDone(step));
  const lessons = steps.filter((step) => !step.isPractice);
  const done = lessons.filter(isDone).length;

  panel.hidden = !done && !steps.some(timeOf);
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
    const rows = JSON.parse(this.dataset.steps);
    const steps = rows.map(([key, href, title, isPractice]) => ({ key, href, title, isPractice }));
    store.watch(() => show(this, steps));
  }
}

customElements.define("course-continue", CourseContinue);
