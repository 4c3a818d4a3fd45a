import { recolouring } from "./palette.js";

const LONGEST_WAIT = 5000; // milliseconds

export async function drawBokeh(window, holder, room) {
  const { Bokeh } = window;
  const document = Bokeh.require("document").Document.from_json(window.JSON.parse(window.chart));
  const models = [...document.all_models];
  const background = models.find((model) => model.border_fill_color)?.border_fill_color;
  // Its tooltips, inputs and tables are white in any theme, so a chart with widgets stays on white.
  const staysWhite = Boolean(Bokeh.Widgets) && room.palette.isDark;
  Object.assign(holder.style, { color: "black", colorScheme: "light" });
  if (staysWhite) holder.style.background = "white";
  const change = staysWhite ? (colour) => colour : recolouring(room.palette, background);
  for (const model of models) {
    for (const { attr } of Object.values(model.properties)) {
      const colour = attr.endsWith("_color") ? model[attr] : undefined;
      if (typeof colour === "string") model[attr] = change(colour);
      else if (typeof colour?.value === "string") {
        // Bokeh takes only the objects of its own window for plain ones.
        model[attr] = Object.assign(new window.Object(), colour, { value: change(colour.value) });
      }
    }
  }

  const [root] = document.roots();
  if (/both|height/.test(root.sizing_mode)) holder.style.height = `${room.height ?? 450}px`;
  if (root instanceof Bokeh.require("models/plots/plot").Plot && root.width && root.height) {
    const width = room.height ? room.width : Math.min(root.width, room.width);
    const scaled = Math.round((root.height * width) / root.width);
    root.height = room.height ?? Math.max(Math.min(root.height, 320), scaled);
    root.width = width;
  }
  for (const model of models) {
    if (model.type === "Toolbar") {
      model.logo = null;
      if (matchMedia("(pointer: coarse)").matches) model.active_drag = null; // a finger scrolls
    }
    if (room.isStill && "toolbar_location" in model) model.toolbar_location = null;
  }

  const views = await Bokeh.embed.add_document_standalone(document, holder);
  if (room.isStill && !room.isPrinting && !document.is_idle) {
    // Its formulas and pictures come later.
    await new Promise((resolve) => {
      document.idle.connect(resolve);
      setTimeout(resolve, LONGEST_WAIT);
    });
  }
  // Bokeh would lay out and paint in a later frame, for which printing does not wait.
  for (const view of views.roots) view.compute_layout?.();
  for (const view of views.all_views()) if (view.model.toolbar && view.canvas_view) view.paint();
  return { element: views.get_one(root).el, erase: () => views.clear() };
}
