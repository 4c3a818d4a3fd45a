// <course-previews>: a card beside a term, reference or citation, on hover, focus or a first tap.

const LINKS = "a.course-term, a[data-preview-title], .course-citation a";
const DELAY = 200;
const GAP = 8;

// A link that spells out its page's title, as in a list, is followed at once.
const spellsTitle = ({ dataset, textContent }) =>
  !("target" in dataset) && /\D/.test(textContent) && dataset.previewTitle?.endsWith(textContent);

class Previews {
  #card = Object.assign(document.createElement("div"), { id: "course-preview", popover: "manual" });
  #link;
  #timer;
  #isFirstTap = false;

  listen() {
    this.#card.className = "course-preview md-typeset";
    this.#card.setAttribute("role", "tooltip");
    document.body.append(this.#card);
    const on = (type, act) =>
      document.addEventListener(type, (event) => act(event, event.target.closest?.(LINKS)), true);

    on("pointerover", (event, link) => {
      if (event.pointerType === "touch") return;
      clearTimeout(this.#timer);
      const stays = this.#holds(event) || (!link && this.#link?.matches(":focus-visible"));
      if (!stays) this.#timer = setTimeout(() => this.#show(link), DELAY);
    });
    on("focusin", (event, link) => {
      if (event.target.matches(":focus-visible") && !this.#holds(event)) this.#show(link);
    });
    on("pointerdown", (event, link) => {
      this.#isFirstTap = event.pointerType === "touch" && link !== this.#link;
      if (link !== this.#link && !this.#holds(event)) this.#show(null);
    });
    on("click", (event, link) => {
      if (this.#isFirstTap && link && !this.#holds(event) && !spellsTitle(link)) {
        event.preventDefault();
        this.#show(link);
      } else if (!this.#holds(event) || event.target.closest("a")) this.#show(null);
      this.#isFirstTap = false;
    });
    on("keydown", (event) => event.key === "Escape" && this.#show(null));
    on("slidechanged", () => this.#show(null));
    on("scroll", () => this.#place());
    new ResizeObserver(() => this.#place()).observe(this.#card);
  }

  #holds(event) {
    return this.#card.contains(event.target);
  }

  async #show(link) {
    clearTimeout(this.#timer);
    if (link && link === this.#link) return;
    this.#link?.removeAttribute("aria-describedby");
    this.#card.togglePopover(false);
    this.#link = link;
    if (!link?.isConnected) return;
    const content = await (await import("./previews/content.js")).contentOf(link);
    if (link !== this.#link || !content.length) return;
    this.#card.replaceChildren(...content);
    this.#card.togglePopover(true);
    link.setAttribute("aria-describedby", this.#card.id);
    this.#place();
  }

  // Below the link, or above it where there is more room; never past the window's sides.
  #place() {
    if (!this.#link) return;
    const link = this.#link.getBoundingClientRect();
    const { width, height } = this.#card.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    const below = clientHeight - link.bottom;
    const isAbove = below < height + GAP && link.top > below;
    this.#card.style.top = `${isAbove ? link.top - height - GAP : link.bottom + GAP}px`;
    this.#card.style.left = `${Math.max(GAP, Math.min(link.left, clientWidth - width - GAP))}px`;
  }
}

new Previews().listen();
