/** What the presenter's window and the room's have in common. It outlasts a reload of either. */
export class SharedState {
  #name = `mkcourse deck ${location.pathname}`;
  #channel = new BroadcastChannel(this.#name);
  #isPresenter;
  #isReturning = history.state !== null; // by a reload, or by Back
  #values = {};
  #listeners = new Map();
  #isFollowing = false;

  constructor(isPresenter) {
    this.#isPresenter = isPresenter;
  }

  /** Takes up what was stored, and then what the other window has. */
  join(place) {
    try {
      if (this.#isReturning)
        this.#follow({ ...JSON.parse(sessionStorage.getItem(this.#name)), place });
      addEventListener("pagehide", () =>
        sessionStorage.setItem(this.#name, JSON.stringify(this.#values)),
      );
    } catch {
      // The browser forbids storage, so only the other window can say how things stood.
    }
    this.#values.place = place;
    this.#channel.onmessage = ({ data }) => {
      if (data.isPresenter === this.#isPresenter) return; // two ordinary tabs stay independent
      this.#follow({ ...data.values, ...(data.isJoining && this.#values) });
      if (data.isJoining) this.#post({ values: this.#values });
    };
    // A link that opens the deck afresh goes to its own slide.
    if (this.#isPresenter || this.#isReturning)
      this.#post({ values: this.#values, isJoining: true });
  }

  get(key) {
    return this.#values[key];
  }

  set(key, value) {
    if (this.#isFollowing || JSON.stringify(value) === JSON.stringify(this.#values[key])) return;
    this.#values[key] = value;
    this.#post({ values: { [key]: value } });
  }

  /** Calls `listener` with each value of `key` that this window did not set. */
  on(key, listener, initial) {
    if (initial !== undefined) this.#values[key] = initial;
    this.#listeners.set(key, listener);
  }

  #follow(values) {
    Object.assign(this.#values, values);
    this.#isFollowing = true;
    for (const [key, value] of Object.entries(values)) this.#listeners.get(key)?.(value);
    this.#isFollowing = false;
  }

  #post(message) {
    this.#channel.postMessage({ isPresenter: this.#isPresenter, ...message });
  }
}
