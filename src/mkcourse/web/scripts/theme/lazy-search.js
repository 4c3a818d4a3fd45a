// Material fetches and builds its search index as each page loads, unless the page has no form
// named "search". So the form has no name while Material starts, and `search-worker.js` stands in
// for its worker and fetches the index once the reader turns to search.
{
  const form = document.forms.search;
  const element = document.getElementById("__config");
  const config = JSON.parse(element.textContent);
  const has = (feature) => config.features.includes(feature);
  // Highlighting needs the index in the page, and instant navigation may turn it on at any time.
  const isNeeded =
    /[?&][qh]=/.test(location.search) || (has("search.highlight") && has("navigation.instant"));

  if (form && !isNeeded && location.protocol !== "file:") {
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
    form.removeAttribute("name");
    addEventListener("DOMContentLoaded", () => form.setAttribute("name", "search"));
  }
}
