// The program holds empty shells. What stands behind each one is kept here, out of its reach.

import { blame, warn } from "./report.js";
import { Operation, noteCaller, trace } from "./trace.js";

/** Its constructor returns the shell, so that a subclass's private fields are put on that. */
class Borrowed {
  /** @param {object} shell */
  constructor(shell) {
    return shell;
  }
}

class Link extends Borrowed {
  #kind;
  #inner;

  /** @param {object} shell @param {object} kind @param {object} inner */
  constructor(shell, kind, inner) {
    super(shell);
    this.#kind = kind;
    this.#inner = inner;
  }

  /** @param {unknown} shell @param {object} kind */
  static follow(shell, kind) {
    const linked = typeof shell === "object" && shell !== null && #kind in shell;
    return linked && shell.#kind === kind ? shell.#inner : undefined;
  }
}

/** @template {object} Inner */
export class Interface {
  /**
   * @param {string} name
   * @param {(shell: object, ...args: any[]) => Inner} [construct] Present if the program may use `new`.
   */
  constructor(name, construct) {
    const kind = this;
    this.name = name;
    this.Shell = class {
      constructor(/** @type {unknown[]} */ ...args) {
        if (!construct) throw new TypeError(`${name} cannot be made with "new".`);
        new Link(this, kind, construct(this, ...args));
      }
    };
    Object.defineProperty(this.Shell, "name", { value: name });
    Object.defineProperty(this.Shell.prototype, Symbol.toStringTag, { value: name });
  }

  /** @param {(shell: object) => Inner} construct @returns {any} */
  make(construct) {
    const shell = Object.create(this.Shell.prototype);
    return new Link(shell, this, construct(shell));
  }

  /** @param {Inner} inner */
  wrap(inner) {
    return this.make(() => inner);
  }

  /** @param {any} shell */
  find(shell) {
    return /** @type {Inner | undefined} */ (Link.follow(shell, this));
  }

  /** @param {unknown} shell */
  unwrap(shell) {
    const inner = this.find(shell);
    if (!inner) throw new TypeError(`A ${this.name} is needed here.`);
    return inner;
  }

  /**
   * Each method takes the inner object first. Its parameters without defaults are required.
   * @param {Record<string, (inner: Inner, ...args: any[]) => unknown>} methods
   */
  methods(methods) {
    const kind = this;
    for (const [name, method] of Object.entries(methods)) {
      const needed = method.length - 1;
      const paints = Object.hasOwn(Operation, name);
      const value = /** @this {unknown} */ function (/** @type {unknown[]} */ ...args) {
        const inner = kind.unwrap(this);
        if (args.length < needed) throw tooFew(name, needed, args.length);
        if (paints && trace.enabled) noteCaller(value);
        try {
          return method(inner, ...args);
        } catch (error) {
          throw blame(error);
        }
      };
      this.#define(name, value);
    }
  }

  /**
   * Methods that do nothing unless their required arguments are all finite numbers.
   * They are the commonest calls, so their arguments are not put in a list.
   * @param {Record<string, (inner: Inner, ...args: any[]) => unknown>} methods
   */
  numericMethods(methods) {
    const kind = this;
    for (const [name, method] of Object.entries(methods)) {
      const needed = method.length - 1;
      const paints = Object.hasOwn(Operation, name);
      /** @type {(this: unknown, ...args: any[]) => void} */
      const value = function (a, b, c, d, e, f, g, h) {
        const inner = kind.unwrap(this);
        if (arguments.length < needed) throw tooFew(name, needed, arguments.length);
        let zero = 0;
        if (needed > 0) zero += (a = +a) * 0;
        if (needed > 1) zero += (b = +b) * 0;
        if (needed > 2) zero += (c = +c) * 0;
        if (needed > 3) zero += (d = +d) * 0;
        if (needed > 4) zero += (e = +e) * 0;
        if (needed > 5) zero += (f = +f) * 0;
        if (needed > 6) zero += (g = +g) * 0;
        if (zero !== 0) return warnOfNumbers(name);
        if (paints && trace.enabled) noteCaller(value);
        try {
          method(inner, a, b, c, d, e, f, g, h);
        } catch (error) {
          throw blame(error);
        }
      };
      this.#define(name, value);
    }
  }

  /** @param {string} name @param {Function} value */
  #define(name, value) {
    Object.defineProperty(this.Shell.prototype, name, { ...OPEN, writable: true, value });
  }

  /** @param {Record<string, Property<Inner>>} properties */
  properties(properties) {
    const kind = this;
    for (const [name, { get, set }] of Object.entries(properties)) {
      Object.defineProperty(this.Shell.prototype, name, {
        ...OPEN,
        get() {
          return get(kind.unwrap(this));
        },
        set(value) {
          set?.(kind.unwrap(this), value);
        },
      });
    }
  }
}

/**
 * @template Inner
 * @typedef {{ get(inner: Inner): unknown, set?(inner: Inner, value: any): void }} Property
 */

const OPEN = { configurable: true, enumerable: true };

/** @type {(method: string, needed: number, given: number) => TypeError} */
const tooFew = (method, needed, given) =>
  new TypeError(`${method} needs ${needed} arguments but was given ${given}.`);

/** @param {string} method */
const warnOfNumbers = (method) =>
  warn(`${method} did nothing: an argument is not a finite number.`);

/**
 * Turn the arguments into numbers, in place, and say whether all are finite.
 * @param {string} method
 * @param {any[]} args
 */
export function toFinite(method, args) {
  let finite = true;
  for (let i = 0; i < args.length; i++) {
    if (typeof args[i] !== "number") args[i] = +args[i];
    if (args[i] - args[i] !== 0) finite = false;
  }
  if (!finite) warnOfNumbers(method);
  return finite;
}
