// A clicker is a keyboard whose owner cannot see the focus, so no control may keep its keys.

const TEXT_FIELD = `textarea, select, [contenteditable],
  input:not([type=range], [type=radio], [type=checkbox])`;
const TURNS = { PageDown: "next", PageUp: "prev" };
const WAKING = [" ", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", ...Object.keys(TURNS)];

export const isTyping = (event) => Boolean(event.composedPath()[0].closest?.(TEXT_FIELD));

/** `presentation()` gives reveal.js while it shows the slides. */
export function followClicker(deck, presentation) {
  const press = (event) => {
    const reveal = presentation();
    if (!reveal || event.ctrlKey || event.metaKey || event.altKey || reveal.isOverlayOpen()) return;
    const isSlider = event.target.matches("[type=range]");
    const turn = TURNS[event.key] ?? (isSlider && event.key === " " && "next");
    if (reveal.isPaused() && WAKING.includes(event.key)) {
      reveal.togglePause(false);
    } else if (turn) {
      event.target.blur();
      reveal[turn]();
    } else {
      // reveal.js ignores keys while an input has the focus.
      if (!isTyping(event) && /^[b.]$/i.test(event.key)) event.target.blur();
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("keydown", press, true);

  // What was clicked or dragged gives up the focus, and with it Space and the arrows.
  const release = (event) => {
    const isKeyboard = event.type === "click" && !event.detail;
    if (isKeyboard || isTyping(event)) return;
    setTimeout(() => {
      const focused = document.activeElement;
      if (presentation() && deck.contains(focused) && !focused.matches(TEXT_FIELD)) focused.blur();
    });
  };
  deck.addEventListener("click", release);
  deck.addEventListener("pointerup", release);
  // So does a frame, once the pointer has left it.
  deck.addEventListener("pointermove", () => {
    if (presentation() && document.activeElement.matches("iframe")) document.activeElement.blur();
  });
}
