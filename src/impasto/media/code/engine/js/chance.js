// Randomness and time. Both are simulated, and both follow from the render's variation.

import { report, unsupported } from "./report.js";

const FIRST_INSTANT = Date.UTC(2024, 0, 1, 12);
const YEAR = 365 * 86400e3;

/** A SplitMix generator of numbers in [0, 1). @param {number} seed */
function generator(seed) {
  return () => {
    let z = (seed = (seed + 0x9e3779b9) | 0);
    z = Math.imul(z ^ (z >>> 16), 0x21f0aaad);
    z = Math.imul(z ^ (z >>> 15), 0x735a2d97);
    return ((z ^ (z >>> 15)) >>> 0) / 2 ** 32;
  };
}

let next = generator(0);
let waited = () => 0;
let [origin, tick, ticks] = [0, 0, 0];

/** @param {number} variation @param {() => number} inTimers Milliseconds spent waiting. */
export function vary(variation, inTimers) {
  next = generator(Math.imul(variation + 1, 0x85ebca6b));
  origin = FIRST_INSTANT + Math.floor(variation * 1.37 * YEAR + (next() * YEAR) / 4);
  // Every reading moves the clock on, so a loop that waits for it ends.
  tick = 0.01 + next() * 0.04;
  ticks = next() * 4000;
  waited = inTimers;
}

function random() {
  report.used_random = true;
  return next();
}

export function now() {
  report.used_clock = true;
  return waited() + (ticks += tick);
}

const instant = () => Math.floor(origin + now());

export function chanceGlobals() {
  /** @param {unknown[]} args */
  function SimulatedDate(...args) {
    if (!new.target) return new Date(instant()).toString();
    return Reflect.construct(Date, args.length > 0 ? args : [instant()], new.target);
  }
  Object.assign(SimulatedDate, { now: instant, parse: Date.parse, UTC: Date.UTC });
  SimulatedDate.prototype = Date.prototype;
  globalThis.Math.random = random;
  Date.prototype.constructor = SimulatedDate;
  Intl.DateTimeFormat = /** @type {any} */ (
    function () {
      throw unsupported("Intl.DateTimeFormat");
    }
  );

  return {
    Date: SimulatedDate,
    performance: {
      now,
      get timeOrigin() {
        report.used_clock = true;
        return origin;
      },
    },
    crypto: {
      /** @param {ArrayBufferView} array */
      getRandomValues(array) {
        const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
        for (let i = 0; i < bytes.length; i++) bytes[i] = random() * 256;
        return array;
      },
    },
  };
}
