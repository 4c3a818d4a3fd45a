// The page's colours, and what a chart's own become among them.

const FOR_PAPER = { ink: "#000000", paper: "#ffffff", isDark: false };
const GREY = 0.25; // the widest spread of red, green and blue that a grey may have
const DIM = 0.3; // a colour darker than this is hard to see on a dark page
const DATA = ["datasets", "values", "transform", "params", "customdata"]; // "white" is a word there
const pen = document.createElement("canvas").getContext("2d");

export function paletteOf(element, isForPaper) {
  if (isForPaper) return FOR_PAPER;
  const style = getComputedStyle(element);
  const [ink, paper] = ["ink", "paper"].map((name) => style.getPropertyValue(`--course-${name}`));
  return { ink, paper, isDark: brightness(parse(paper) ?? [1, 1, 1]) < 0.5 };
}

/**
 * A function from a chart's colour to the one that it has here. White becomes the paper. On a dark
 * page greys are mirrored and dim colours lightened. A chart with a dark `background` is left alone.
 */
export function recolouring(palette, background) {
  const [ink, paper, own] = [palette.ink, palette.paper, background].map(parse);
  if (own?.[3] && brightness(own) < 0.5) return (colour) => colour;
  return (colour) => {
    const rgb = parse(colour);
    if (!rgb || !ink || !paper) return colour;
    const [light, channels] = [brightness(rgb), rgb.slice(0, 3)];
    const made = (channel) => {
      const [red, green, blue] = channels
        .map(channel)
        .map((n) => Math.min(Math.max(n, 0), 1) * 255);
      return `rgba(${[red, green, blue].map(Math.round)},${rgb[3]})`;
    };
    if (!palette.isDark) return Math.min(...channels) === 1 ? made((_, i) => paper[i]) : colour;
    if (Math.max(...channels) - Math.min(...channels) < GREY) {
      return made((value, i) => ink[i] + (paper[i] - ink[i]) * light + (value - light) / 2);
    }
    return light < DIM ? made((value) => value + (1 - value) * 1.4 * (DIM + 0.1 - light)) : colour;
  };
}

/** Replaces, in place, each string whose key and holder `isColour` accepts. */
export function recolour(holder, isColour, change, key = "") {
  for (const [name, value] of Object.entries(holder)) {
    if (DATA.includes(name)) continue;
    const own = Array.isArray(holder) ? key : name;
    if (typeof value === "string" && isColour(own, holder, key)) holder[name] = change(value);
    else if (value && typeof value === "object" && !Number.isFinite(value[0])) {
      recolour(value, isColour, change, own);
    }
  }
}

// Red, green, blue and opacity from 0 to 1, or nothing if it is no colour.
function parse(colour) {
  if (typeof colour !== "string" || !CSS.supports("color", colour)) return undefined;
  pen.fillStyle = colour;
  const text = pen.fillStyle;
  if (text.startsWith("#")) return [...text.match(/\w\w/g).map((n) => Number(`0x${n}`) / 255), 1];
  const numbers = text.startsWith("rgba") ? text.match(/[\d.]+/g).map(Number) : undefined;
  return numbers?.map((number, index) => (index < 3 ? number / 255 : number));
}

function brightness([red, green, blue]) {
  return 0.299 * red + 0.587 * green + 0.114 * blue;
}
