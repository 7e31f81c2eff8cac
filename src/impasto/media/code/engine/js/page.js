// Just enough of a web page for a program to find its canvas and to wait for loading.

import { HTMLCanvasElement, createCanvasElement } from "./canvas.js";
import { BLACK, parseColour } from "./colour.js";
import { schedule } from "./events.js";
import { watch } from "./promises.js";
import { checkMarkup, image, loader } from "./forbidden.js";
import { quote, unsupported, violation, warn } from "./report.js";

/** @typedef {import("./bitmap.js").Bitmap} Bitmap */

const LOADERS = ["video", "audio", "script", "link", "iframe", "embed", "object"];
const VISIBLE_STYLES = /^(background|filter|opacity|transform|mix-?blend|clip-?path)/i;

/** @type {Bitmap[]} The canvases on the page: the given one, and any that the program adds. */
export const attached = [];

/** @param {boolean} ofCanvas */
function makeStyle(ofCanvas) {
  const set = (/** @type {any} */ style, /** @type {any} */ name, /** @type {unknown} */ value) => {
    checkMarkup(String(value));
    if (ofCanvas && VISIBLE_STYLES.test(name)) {
      warn(`The canvas's CSS ${name} is no part of the picture; paint it instead.`);
    }
    if (name === "cssText") style.color = /(?:^|;)\s*color\s*:([^;]*)/i.exec(String(value))?.[1];
    return Reflect.set(style, name, value);
  };
  /** @type {any} */
  const style = {
    setProperty: (/** @type {string} */ name, value = "") => set(style, name, value),
  };
  return new Proxy(style, { set });
}

/** @type {WeakMap<object, object>} */
const parents = new WeakMap();

/** @this {object} @param {any} child */
function attach(child) {
  const canvas = HTMLCanvasElement.find(child);
  if (canvas) attached.push(canvas.context.bitmap);
  if (Object(child) === child) parents.set(child, this);
  return child;
}

/** As in Chromium, only a canvas's own style counts, and only on the page. @param {any} canvas */
const colourOf = (canvas) =>
  (parents.has(canvas) && parseColour(String(canvas.style?.color))) || BLACK;

/**
 * Give an object the members of an element. No event ever reaches it.
 * @param {any} element
 * @param {() => { width: number, height: number }} measure
 */
function furnish(element, measure) {
  const isCanvas = Boolean(HTMLCanvasElement.find(element));
  const ignore = () => {};
  const width = { get: () => measure().width };
  const height = { get: () => measure().height };
  const parent = { get: () => parents.get(element) ?? null };
  Object.defineProperties(element, {
    parentNode: parent,
    parentElement: parent,
    clientWidth: width,
    offsetWidth: width,
    clientHeight: height,
    offsetHeight: height,
    innerHTML: {
      get: () => "",
      set(markup) {
        checkMarkup(String(markup));
      },
    },
  });
  return Object.assign(element, {
    style: makeStyle(isCanvas),
    dataset: {},
    classList: { add: ignore, remove: ignore },
    addEventListener: ignore,
    removeEventListener: ignore,
    remove: ignore,
    appendChild: attach,
    append: attach,
    prepend: attach,
    insertBefore: attach,
    replaceChildren: attach,
    getAttribute: (/** @type {string} */ name) => element[name]?.toString() ?? null,
    setAttribute(/** @type {string} */ name, /** @type {unknown} */ value) {
      if (name === "style") element.style.cssText = value;
      else element[name] = value;
    },
    removeAttribute(/** @type {string} */ name) {
      if (name === "style") element.style.cssText = "";
    },
    getBoundingClientRect() {
      const { width, height } = measure();
      return { x: 0, y: 0, left: 0, top: 0, right: width, bottom: height, width, height };
    },
  });
}

/** @param {number} width @param {number} height */
function canvasElement(width, height) {
  const element = createCanvasElement(width, height);
  HTMLCanvasElement.unwrap(element).context.currentColour = () => colourOf(element);
  return furnish(Object.assign(element, { tagName: "CANVAS" }), () => element);
}

/** @type {Map<string, Set<any>>} */
const listeners = new Map([
  ["DOMContentLoaded", new Set()],
  ["load", new Set()],
]);
const eventTarget = {
  addEventListener: (/** @type {string} */ type, /** @type {unknown} */ listener) =>
    void listeners.get(type)?.add(listener),
  removeEventListener: (/** @type {string} */ type, /** @type {unknown} */ listener) =>
    void listeners.get(type)?.delete(listener),
};

/** @param {any} document */
function scheduleLoading(document) {
  const window = /** @type {any} */ (globalThis);
  const dispatch = (/** @type {string} */ type, /** @type {any} */ listener) =>
    watch(listener?.call(window, { type, target: document }));
  schedule(() => {
    document.readyState = "interactive";
    listeners
      .get("DOMContentLoaded")
      ?.forEach((listener) => dispatch("DOMContentLoaded", listener));
  });
  schedule(() => {
    document.readyState = "complete";
    listeners.get("load")?.forEach((listener) => dispatch("load", listener));
    dispatch("load", window.onload ?? document.body.onload);
  });
}

/** @param {number} width @param {number} height */
export function pageGlobals(width, height) {
  const block = () => furnish({}, () => ({ width, height }));
  const canvas = canvasElement(width, height);
  const [root, body] = [block(), block()];
  root.append(body);
  body.append(Object.assign(canvas, { id: "canvas" }));

  /** Whatever the program calls its canvas, it finds it. @param {unknown} selector */
  function find(selector) {
    const name = String(selector).toLowerCase();
    if (/\b(img|video)\b|target|reference/.test(name) && !name.includes("canvas")) {
      throw violation("no-reference", `The program searched the page for ${quote(selector)}.`);
    }
    return ["body", "html", "head"].includes(name) ? body : canvas;
  }
  /** @param {unknown} tag */
  function createElement(tag) {
    const name = String(tag).toLowerCase();
    if (name === "canvas") return canvasElement(300, 150);
    if (name === "svg") throw violation("no-svg", "The program built an SVG document.");
    if (name === "img" || name === "image") return image(`A <${name}> element`);
    if (LOADERS.includes(name)) return loader(`A <${name}> element`);
    if (["div", "main", "style"].includes(name)) return block();
    throw unsupported(`The element <${name}>`);
  }
  const findAll = (/** @type {unknown} */ selector) => [find(selector)];
  const document = {
    ...eventTarget,
    readyState: "loading",
    body,
    head: body,
    documentElement: root,
    fonts: { ready: Promise.resolve(), load: async () => [], check: () => true },
    getElementById: find,
    querySelector: find,
    querySelectorAll: findAll,
    getElementsByTagName: findAll,
    getElementsByClassName: findAll,
    createElement,
    createElementNS: (/** @type {unknown} */ space, /** @type {unknown} */ tag) =>
      createElement(/svg/i.test(String(space)) && tag !== "image" ? "svg" : tag),
    write: (/** @type {unknown} */ markup) => checkMarkup(String(markup)),
    get images() {
      return findAll("img");
    },
  };
  scheduleLoading(document);
  return {
    ...eventTarget,
    window: globalThis,
    self: globalThis,
    document,
    canvas,
    ctx: canvas.getContext("2d"),
    onload: null,
    innerWidth: width,
    innerHeight: height,
    devicePixelRatio: 1,
  };
}
