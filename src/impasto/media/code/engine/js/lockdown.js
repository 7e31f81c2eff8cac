// The program shares its built-ins with the engine, so it may not change the members that they have.
// It may add new ones, in a realm that is made for it.

import { mentions } from "./host.js";
import { warn } from "./report.js";

/** They read the real clock, the garbage collector or other threads, or run machine code. */
const REMOVED = [
  ...["WebAssembly", "Temporal", "WeakRef", "FinalizationRegistry", "Atomics"],
  "SharedArrayBuffer",
];

/** A frozen property blocks assignment on all that inherits it. These must stay assignable. */
const INHERITED = ["constructor", "toString", "toLocaleString", "valueOf", "name", "message"];

/** Optional members that the language itself looks for on the engine's objects. */
const HOOKS = ["toJSON", "then", "return", "get", "set", "value", "writable", "enumerable"];

/** @typedef {{ objects: string[], arrays: string[] | null, statics: string[] }} Additions See built_ins.py. */

/**
 * Make a member that can be assigned on objects that inherit it, even after its owner is frozen.
 * @param {any} owner @param {string} name @param {boolean} isNew Then the owner's can be set too.
 */
function allowAssignment(owner, name, isNew = false) {
  let value = owner[name];
  Object.defineProperty(owner, name, {
    get: () => value,
    set(own) {
      const plain = { value: own, writable: true, enumerable: true, configurable: true };
      if (this !== owner) Reflect.defineProperty(this, name, plain);
      else if (isNew) value = own;
    },
  });
}

/** The built-ins that the engine uses, with all that they inherit from. @returns {Set<object>} */
function sharedObjects() {
  const iterators = [[], "", new Map(), new Set()].map((value) => value[Symbol.iterator]());
  const roots = [
    ...[Object, Function, Array, String, Number, Boolean, Symbol, RegExp, Promise, Reflect, JSON],
    ...[
      Map,
      Set,
      WeakMap,
      WeakSet,
      Error,
      TypeError,
      RangeError,
      ArrayBuffer,
      Uint8Array,
      Uint16Array,
    ],
    ...[Int8Array, Int16Array, Int32Array, Uint32Array, Uint8ClampedArray, Float32Array],
    ...[Float64Array, ...iterators, "".matchAll(/x/g)],
  ];
  const shared = new Set();
  for (const root of roots) {
    for (const start of [root, /** @type {any} */ (root).prototype]) {
      for (let object = start; object; object = Object.getPrototypeOf(object)) shared.add(object);
    }
  }
  return shared;
}

/** Fix each member, and each inherited one so that nothing can hide it. @param {object} object */
function lockMembers(object) {
  let from = object;
  do {
    for (const key of Reflect.ownKeys(from)) {
      if (from !== object && Object.hasOwn(object, key)) continue;
      const member = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(from, key));
      const fixed = "value" in member ? { writable: false } : {};
      Object.defineProperty(object, key, { ...member, ...fixed, configurable: false });
    }
    from = Object.getPrototypeOf(from);
  } while (from && from !== Object.prototype);
}

/** An object that can be extended can also be given another prototype. Undo that at once.
 * @param {Set<object>} shared */
function keepPrototypes(shared) {
  const { setPrototypeOf } = Reflect;
  const parents = [...shared].map((object) => [object, Object.getPrototypeOf(object)]);
  /** @param {Function} change */
  const guarded = (change) =>
    /** @this {unknown} */ function (/** @type {unknown[]} */ ...args) {
      // A proxy can hide which object is changed, so all are looked at.
      const result = Reflect.apply(change, this, args);
      for (let i = 0; i < parents.length; i++) {
        if (Object.getPrototypeOf(parents[i][0]) === parents[i][1]) continue;
        setPrototypeOf(parents[i][0], parents[i][1]);
        throw new TypeError("A built-in cannot be given another prototype.");
      }
      return result;
    };
  const member = Object.getOwnPropertyDescriptor(Object.prototype, "__proto__");
  const set = guarded(/** @type {Function} */ (member?.set));
  Object.defineProperty(Object.prototype, "__proto__", { set });
  Object.assign(Object, { setPrototypeOf: guarded(Object.setPrototypeOf) });
  Object.assign(Reflect, { setPrototypeOf: guarded(setPrototypeOf) });
}

/** Every object of the engine's would inherit an addition to `Object.prototype`. So there is room
 * only for names that the program spells out and the engine never reads. @param {string[]} names */
function makeRoomInObject(names) {
  for (const name of names) {
    if (name in Object.prototype) continue;
    if (HOOKS.includes(name) || /^\d/.test(name) || mentions(name)) {
      warn(`Object.prototype.${name} cannot be added; choose another name.`);
    } else Object.defineProperty(Object.prototype, name, { writable: true, configurable: true });
  }
  Object.preventExtensions(Object.prototype);
}

/** @param {object} owner @param {string[]} names */
function freezeWithRoom(owner, names) {
  for (const name of names) {
    if (!(name in owner) && !/^\d/.test(name)) allowAssignment(owner, name, true);
  }
  Object.freeze(owner);
}

/** @param {Additions | null} additions */
export function lockDown(additions) {
  for (const name of REMOVED) Reflect.deleteProperty(globalThis, name);
  // Comments and names would otherwise be a place to hide data.
  Function.prototype.toString = () => "function () { [native code] }";
  const errors = [Error, TypeError, RangeError].map((kind) => kind.prototype);
  for (const prototype of [Object.prototype, Function.prototype, ...errors]) {
    for (const name of INHERITED)
      if (Object.hasOwn(prototype, name)) allowAssignment(prototype, name);
  }
  const shared = sharedObjects();
  if (!additions) return shared.forEach(Object.freeze);
  keepPrototypes(shared);
  // `toJSON` and `return` would be called with the engine's own lists. `_ck` misleads CanvasKit.
  const { getPrototypeOf } = Object;
  for (const prototype of [Array.prototype, getPrototypeOf(Uint8Array.prototype)]) {
    Object.defineProperties(prototype, { toJSON: {}, _ck: {} });
  }
  const iterators = getPrototypeOf(getPrototypeOf([].values()));
  if (additions.arrays) {
    // Fixing their members one by one makes `map`, `slice` and spreading several times slower.
    freezeWithRoom(Array.prototype, additions.arrays);
    freezeWithRoom(Array, additions.statics);
    Object.freeze(iterators);
    for (const object of shared) if (object instanceof Iterator) Object.freeze(object);
  } else Object.defineProperty(iterators, "return", {});
  for (const object of shared) if (!Object.isFrozen(object)) lockMembers(object);
  makeRoomInObject(additions.objects);
}
