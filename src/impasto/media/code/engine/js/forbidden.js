// Names that lead out of the sandbox. Nothing stands behind them: they only record the attempt.

import { quote, violation } from "./report.js";
import { callSites } from "./stack.js";

const NETWORK = [
  ...["WebSocket", "WebTransport", "EventSource", "RTCPeerConnection"],
  ...["Worker", "SharedWorker"],
];
const HOST = [
  ...["require", "module", "exports", "process", "global", "__dirname", "__filename"],
  ...["Deno", "Bun", "localStorage", "sessionStorage", "indexedDB", "caches"],
];

export const program = { source: "" };

/** The violation of loading from an address, by what it would give. */
export function loading(
  /** @type {string} */ loader,
  /** @type {any} */ given,
  local = "no-reference",
) {
  const address = String(given).trim();
  let invariant = local;
  if (/^data:image\/svg|<svg/i.test(address)) invariant = "no-svg";
  else if (/^(data|blob):/i.test(address)) invariant = "no-raster";
  else if (/^file:/i.test(address)) invariant = "no-reference";
  else if (/^([a-z]{2,}:|\/\/)/i.test(address)) invariant = "offline";
  return violation(invariant, `${loader} tried to load ${quote(address)}.`);
}

/** Refuse markup that holds a picture or loads something. @param {string} markup */
export function checkMarkup(markup) {
  if (/<svg/i.test(markup)) throw violation("no-svg", "The program built an SVG document.");
  const match = /(?:\bsrc\s*=\s*|url\(\s*)["']?([^"')>\s]+)/i.exec(markup);
  if (match) throw loading("The page", match[1]);
}

/** @type {(invariant: string, message: string) => () => never} */
const refusal = (invariant, message) =>
  function () {
    throw violation(invariant, message);
  };

/** An element, such as an image, that does no harm until it is given an address. */
export function loader(/** @type {string} */ name) {
  const refuse = (/** @type {unknown} */ address) => {
    throw loading(name, address);
  };
  const element = {
    style: {},
    addEventListener() {},
    setAttribute(/** @type {string} */ key, /** @type {unknown} */ value) {
      if (/^(src|href)/i.test(key)) refuse(value);
    },
  };
  const address = { set: refuse };
  return Object.defineProperties(element, { src: address, srcset: address, href: address });
}

/** @type {WeakSet<object>} Images with no address, which a browser lets a program draw. */
export const unloadedImages = new WeakSet();

/** @param {string} name */
export function image(name) {
  const element = loader(name);
  unloadedImages.add(element);
  return element;
}

export const forbiddenGlobals = () => ({
  ...Object.fromEntries(
    NETWORK.map((name) => [name, refusal("offline", `The program tried to open a ${name}.`)]),
  ),
  fetch(/** @type {unknown} */ address) {
    throw loading("fetch", address, "offline");
  },
  importScripts(/** @type {unknown} */ address) {
    throw loading("importScripts", address);
  },
  XMLHttpRequest: refusal("offline", "The program tried to make an XMLHttpRequest."),
  FileReader: refusal("no-reference", "The program tried to read a file."),
  ImageDecoder: refusal("no-raster", "The program tried to decode an image."),
  VideoDecoder: refusal("no-raster", "The program tried to decode a video."),
  DOMParser: refusal("no-svg", "The program tried to parse a document."),
  open: refusal("offline", "The program tried to open a window."),
  location: Object.assign(loader("The page"), {
    assign: refusal("offline", "The program tried to leave the page."),
    replace: refusal("offline", "The program tried to leave the page."),
  }),
  navigator: {
    userAgent: "Impasto",
    sendBeacon: refusal("offline", "The program tried to send a beacon."),
  },
  Image: function () {
    return image("An image");
  },
  FontFace: function (/** @type {unknown} */ _, /** @type {unknown} */ source) {
    checkMarkup(String(source));
    throw violation("no-reference", "The program tried to load a font.");
  },
  Blob: function (/** @type {unknown} */ parts, /** @type {any} */ options) {
    const isSvg = /svg/i.test(options?.type) || /<svg/i.test(String(parts));
    throw violation(isSvg ? "no-svg" : "no-raster", "The program built a Blob to decode.");
  },
});

/**
 * Node's names are undefined to `typeof`, so that guards take the browser's branch. A getter
 * cannot see `typeof`, so it looks at the program's text from the place where V8 says it is.
 */
export function trapHostNames() {
  for (const name of HOST) {
    const nextUse = new RegExp(`(typeof[\\s(]*(?:\\w+\\.)?)?\\b${name}\\b`, "g");
    Object.defineProperty(globalThis, name, {
      configurable: true,
      get() {
        const { source } = program;
        nextUse.lastIndex = callSites().at(0)?.getPosition() ?? source.length;
        const use = nextUse.exec(source);
        const before = source.slice(Math.max(0, (use?.index ?? 0) - 24), use?.index);
        if (use && (use[1] || /typeof[\s(]*\w*\.?$/.test(before))) return undefined;
        throw violation("no-reference", `The program reached for the host's ${name}.`);
      },
      set(value) {
        Object.defineProperty(globalThis, name, { value, writable: true });
      },
    });
  }
}
