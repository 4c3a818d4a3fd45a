/** The presenter's panel: the time spent, the steps to come, the next slide, and the notes. */
export class Desk {
  #desk;

  constructor(deck, shared) {
    this.#desk = deck.querySelector(".deck-desk");
    this.#desk.hidden = false;
    const timer = this.#desk.querySelector(".deck-timer");
    const tick = () => {
      const seconds = Math.floor((Date.now() - shared.get("start")) / 1000);
      timer.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    };
    shared.on("start", tick, Date.now());
    timer.addEventListener("click", () => {
      shared.set("start", Date.now());
      tick();
    });
    setInterval(tick, 500);
  }

  show(slides, place) {
    const slide = slides[place.slide];
    const steps = new Set(
      [...slide.querySelectorAll(".fragment")].map((each) => each.dataset.fragmentIndex),
    );
    const figures = {
      slide: place.slide + 1,
      slides: slides.length,
      steps: steps.size - place.step - 1,
    };
    const status = this.#desk.querySelector(".deck-place");
    status.textContent = [status.dataset.slide, figures.steps > 0 && status.dataset.steps]
      .filter(Boolean)
      .join(" · ")
      .replace(/\{(\w+)\}/g, (_, name) => figures[name]);
    const notes = this.#desk.querySelector(".deck-notes");
    notes.innerHTML = slide.querySelector(".slide-notes")?.innerHTML ?? "";
    const next = slides[place.slide + 1];
    this.#desk.querySelector(".deck-upcoming").replaceChildren(next ? stillOf(next) : "");
  }
}

function stillOf(slide) {
  const still = slide.cloneNode(true);
  still.removeAttribute("hidden");
  still.style.removeProperty("display");
  for (const slider of still.querySelectorAll("course-slider")) {
    slider.replaceWith(slider.querySelector(".slider-still"));
  }
  for (const named of still.querySelectorAll("[id], [name]")) {
    named.removeAttribute("id");
    named.removeAttribute("name");
  }
  return still;
}
