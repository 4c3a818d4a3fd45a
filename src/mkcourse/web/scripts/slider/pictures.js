// A slider's frames as pictures, which its <link> children list, and an animation's buttons.

export function readPictures(slider) {
  const links = [...slider.querySelectorAll("link[itemprop=frame]")];
  const frames = links.map(({ href, dataset }) => ({ href, ...dataset }));
  return { frames, start: Number(slider.dataset.start) };
}

export class Pictures {
  #image;
  #fetched;

  /** Fetches the other frames when the slider is about to be seen. */
  constructor(image, { frames }) {
    this.#image = image;
    const fetchAll = (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      this.#fetched ??= frames.map(({ href }) => Object.assign(new Image(), { src: href }));
    };
    new IntersectionObserver(fetchAll, { rootMargin: "25% 0px" }).observe(image);
  }

  layOut() {}

  show({ href }) {
    this.#image.src = href;
  }
}

/** Makes an animation's buttons move its range input. */
export function addPlayer(slider, input) {
  const { interval, mode } = slider.dataset;
  const play = slider.querySelector("[value=play]");
  const words = [play.textContent, play.dataset.pause];
  const last = Number(input.max);
  let timer;
  let direction = 1;

  const go = (frame) => {
    input.value = frame;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const setPlaying = (isOn) => {
    clearInterval(timer);
    timer = isOn ? setInterval(advance, Number(interval)) : undefined;
    play.textContent = words[Number(isOn)];
  };
  const advance = () => {
    const next = input.valueAsNumber + direction;
    const isOver = next < 0 || next > last;
    if (!slider.checkVisibility() || (isOver && mode === "once")) return setPlaying(false);
    if (isOver && mode === "reflect") direction = -direction;
    go((input.valueAsNumber + direction) % (last + 1));
  };

  for (const button of slider.querySelectorAll("button[value]")) {
    button.addEventListener("click", () => {
      setPlaying(button === play && !timer);
      if (button !== play) go(input.valueAsNumber + Number(button.value));
      else if (timer && mode === "once" && input.valueAsNumber === last) go(0);
    });
  }
  input.addEventListener("input", ({ isTrusted }) => isTrusted && setPlaying(false));
}
