// Material fetches and builds its search index as each page loads, unless the page has no form
// named "search". So the form has no name while Material starts, and `search-worker.js` stands in
// for its worker and fetches the index once the reader turns to search.
{
  const form = document.forms.search;
  const element = document.getElementById("__config");
  const config = JSON.parse(element.textContent);
  const has = (feature) => config.features.includes(feature);

  if (form && location.protocol !== "file:") {
    const channel = new BroadcastChannel(String(Math.random()));
    const setup = {
      worker: new URL(config.search, location).href,
      index: new URL(`${config.base.replace(/\/$/, "")}/search/search_index.json`, location).href,
      suggest: has("search.suggest"),
    };
    const wanted = new Promise((resolve) => {
      form.addEventListener("focusin", resolve);
      document.getElementById("__search")?.addEventListener("change", resolve);
    });
    channel.onmessage = () => wanted.then(() => channel.postMessage(setup));

    config.search = new URL(`search-worker.js#${channel.name}`, document.currentScript.src).href;
    element.textContent = JSON.stringify(config);
    // Highlighting needs the index in the page, and instant navigation may turn it on at any time.
    const highlights =
      /[?&]h=/.test(location.search) || (has("search.highlight") && has("navigation.instant"));
    if (!highlights) form.removeAttribute("name");
    addEventListener("DOMContentLoaded", () => form.setAttribute("name", "search"));
  }

  // On a phone, Material pins the page while search is open, and scrolls back a moment after it
  // closes. That would undo the jump to a result on this page, so the page is let go first.
  form?.parentElement.addEventListener("click", ({ target }) => {
    const { body } = document;
    if (!target.closest("a") || !body.hasAttribute("data-md-scrolllock")) return;
    const place = -Number.parseFloat(body.style.top);
    body.removeAttribute("data-md-scrolllock");
    body.style.top = "";
    scrollTo(0, place);
  });
}
