// The presenter's window is the same page, with a panel of notes beside the slide.

/** Keeps a presenter's window and the audience's on one step, with their sliders alike. */
export class Twins {
  #channel = new BroadcastChannel(`deck ${location.pathname}`);
  #isFollowing = false;
  #send;

  constructor(deck, go) {
    const sliders = [...deck.querySelectorAll("[type=range]")];
    const isPresenter = new URLSearchParams(location.search).has("presenter");
    this.#send = (news) => this.#isFollowing || this.#channel.postMessage({ isPresenter, ...news });
    this.#channel.onmessage = ({ data }) => {
      if (data.isPresenter === isPresenter) return; // two ordinary tabs stay independent
      this.#isFollowing = true;
      if (data.place) {
        go(data.place);
      } else {
        sliders[data.slider].value = data.value;
        sliders[data.slider].dispatchEvent(new Event("input"));
      }
      this.#isFollowing = false;
    };
    sliders.forEach((input, slider) => {
      input.addEventListener("input", () => this.#send({ slider, value: input.value }));
    });
  }

  tell(place) {
    this.#send({ place });
  }
}

/** The time spent, the next slide, and the notes. */
export class Desk {
  #upcoming;
  #notes;

  constructor(desk) {
    desk.hidden = false;
    this.#upcoming = desk.querySelector(".deck-upcoming");
    this.#notes = desk.querySelector(".deck-notes");
    const timer = desk.querySelector(".deck-timer");
    let start = Date.now();
    const tick = () => {
      const seconds = Math.floor((Date.now() - start) / 1000);
      timer.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    };
    timer.addEventListener("click", () => {
      start = Date.now();
      tick();
      timer.blur();
    });
    setInterval(tick, 500);
  }

  show(slide) {
    this.#notes.innerHTML = slide.querySelector(".slide-notes")?.innerHTML ?? "";
    const next = slide.nextElementSibling?.cloneNode(true);
    next?.removeAttribute("hidden");
    next?.style.removeProperty("display");
    for (const slider of next?.querySelectorAll("course-slider") ?? []) {
      slider.replaceWith(slider.querySelector(".slider-still"));
    }
    for (const named of next?.querySelectorAll("[id]") ?? []) named.removeAttribute("id");
    this.#upcoming.replaceChildren(next ?? "");
  }
}
