// Calls `show` now and as each minute begins. One long timer would stand still while a laptop sleeps.

const MINUTE = 60_000;

export function everyMinute(show) {
  const tick = () => {
    show();
    setTimeout(tick, MINUTE - (Date.now() % MINUTE));
  };
  document.addEventListener("visibilitychange", show);
  tick();
}
