// A browser moves a range input as soon as a finger lands on it, though the finger may be about
// to scroll. Here the move waits until the touch turns out to be a tap, or a drag sideways.

const SLOP = 8; // pixels that a finger may wander before it has a direction

export function letFingersScrollPast(input) {
  let touch; // while it is undecided, or has become a scroll

  const accept = () => {
    const { wanted } = touch;
    touch = undefined;
    if (wanted === undefined) return;
    input.value = wanted;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const on = (type, act) =>
    input.parentNode.addEventListener(type, act, { capture: true, passive: true });

  on("pointerdown", ({ pointerType, clientX: x, clientY: y }) => {
    touch = pointerType === "touch" ? { x, y, value: input.value } : undefined;
  });
  on("input", (event) => {
    if (!touch || !event.isTrusted) return;
    event.stopPropagation();
    touch.wanted = input.value;
    input.value = touch.value;
  });
  on("pointermove", ({ clientX: x, clientY: y }) => {
    if (touch && Math.abs(x - touch.x) > Math.max(SLOP, Math.abs(y - touch.y))) accept();
  });
  on("pointerup", ({ clientY: y }) => touch && Math.abs(y - touch.y) < 2 * SLOP && accept());
  for (const type of ["touchend", "touchcancel"]) {
    on(type, () => {
      touch = undefined;
    });
  }
}
