// The program holds empty shells. What stands behind each one is kept here, out of its reach.

import { warn } from "./report.js";

/** @template {object} Inner */
export class Interface {
  /** @type {WeakMap<object, Inner>} */
  #inners = new WeakMap();

  /**
   * @param {string} name
   * @param {(shell: object, ...args: any[]) => Inner} [construct] Present if the program may use `new`.
   */
  constructor(name, construct) {
    const inners = this.#inners;
    this.name = name;
    this.Shell = class {
      constructor(/** @type {unknown[]} */ ...args) {
        if (!construct) throw new TypeError(`${name} cannot be made with "new".`);
        inners.set(this, construct(this, ...args));
      }
    };
    Object.defineProperty(this.Shell, "name", { value: name });
    Object.defineProperty(this.Shell.prototype, Symbol.toStringTag, { value: name });
  }

  /** @param {(shell: object) => Inner} construct @returns {any} */
  make(construct) {
    const shell = Object.create(this.Shell.prototype);
    this.#inners.set(shell, construct(shell));
    return shell;
  }

  /** @param {Inner} inner */
  wrap(inner) {
    return this.make(() => inner);
  }

  /** @param {any} shell */
  find(shell) {
    return this.#inners.get(shell);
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
    this.#define(methods, (name, method, inner, args) => method(inner, ...args));
  }

  /**
   * Methods whose required arguments are numbers, and which do nothing unless all are finite.
   * @param {Record<string, (inner: Inner, ...args: any[]) => unknown>} methods
   */
  numericMethods(methods) {
    this.#define(methods, (name, method, inner, args) =>
      toFinite(name, args, method.length - 1) ? method(inner, ...args) : undefined,
    );
  }

  /**
   * @param {Record<string, Function>} methods
   * @param {(name: string, method: Function, inner: Inner, args: unknown[]) => unknown} call
   */
  #define(methods, call) {
    const unwrap = this.unwrap.bind(this);
    for (const [name, method] of Object.entries(methods)) {
      const needed = method.length - 1;
      const value = /** @this {unknown} */ function (/** @type {unknown[]} */ ...args) {
        if (args.length < needed) {
          throw new TypeError(`${name} needs ${needed} arguments but was given ${args.length}.`);
        }
        return call(name, method, unwrap(this), args);
      };
      Object.defineProperty(this.Shell.prototype, name, { ...OPEN, writable: true, value });
    }
  }

  /** @param {Record<string, Property<Inner>>} properties */
  properties(properties) {
    const unwrap = this.unwrap.bind(this);
    for (const [name, { get, set }] of Object.entries(properties)) {
      Object.defineProperty(this.Shell.prototype, name, {
        ...OPEN,
        get() {
          return get(unwrap(this));
        },
        set(value) {
          set?.(unwrap(this), value);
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

/**
 * Turn the first `count` arguments into numbers, in place, and say whether all are finite.
 * @param {string} method
 * @param {any[]} args
 */
export function toFinite(method, args, count = args.length) {
  let finite = true;
  for (let i = 0; i < count; i++) finite = Number.isFinite((args[i] = +args[i])) && finite;
  if (!finite) warn(`${method} did nothing: an argument is not a finite number.`);
  return finite;
}
