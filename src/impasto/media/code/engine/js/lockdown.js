// The program shares its built-ins with the engine, so they are frozen before it starts.

/** They read the real clock, the garbage collector or other threads, or run machine code. */
const REMOVED = [
  ...["WebAssembly", "Temporal", "WeakRef", "FinalizationRegistry", "Atomics"],
  ...["SharedArrayBuffer", "__timer_manager"],
];

/** A frozen property blocks assignment on all that inherits it. These must stay assignable. */
const INHERITED = ["constructor", "toString", "toLocaleString", "valueOf", "name", "message"];

/** @param {any} prototype @param {string} name */
function allowOverride(prototype, name) {
  const value = prototype[name];
  Object.defineProperty(prototype, name, {
    get: () => value,
    set(own) {
      const plain = { value: own, writable: true, enumerable: true, configurable: true };
      if (this !== prototype) Reflect.defineProperty(this, name, plain);
    },
  });
}

/** Leave room for helpers such as `Array.prototype.pick`. @param {string} source */
function allowAdditions(source) {
  for (const match of source.matchAll(
    /\b(Array|String|Number)(\.prototype)?\.([a-z]\w*)\s*=(?!=)/g,
  )) {
    const owner = /** @type {any} */ (globalThis)[match[1]];
    const [target, name] = [match[2] ? owner.prototype : owner, match[3]];
    if (name in target || name === "toJSON" || name === "then") continue;
    /** @type {unknown} */
    let value;
    Object.defineProperty(target, name, {
      get: () => value,
      set(to) {
        value = to;
      },
    });
  }
}

/** @param {string} source */
export function lockDown(source) {
  const scope = /** @type {any} */ (globalThis);
  for (const name of REMOVED) if (!Reflect.deleteProperty(scope, name)) scope[name] = undefined;
  allowAdditions(source);
  // Comments and names would otherwise be a place to hide data.
  Function.prototype.toString = () => "function () { [native code] }";
  const errors = [Error, TypeError, RangeError].map((kind) => kind.prototype);
  for (const prototype of [Object.prototype, Function.prototype, ...errors]) {
    for (const name of INHERITED)
      if (Object.hasOwn(prototype, name)) allowOverride(prototype, name);
  }
  const iterators = [[], "", new Map(), new Set()].map((value) => value[Symbol.iterator]());
  const shared = [
    ...[Object, Function, Array, String, Number, Boolean, Symbol, RegExp, Promise, Reflect, JSON],
    ...[Map, Set, WeakMap, Error, TypeError, RangeError, ArrayBuffer, Uint8Array, Uint16Array],
    ...[Int8Array, Int16Array, Int32Array, Uint32Array, Uint8ClampedArray, Float32Array],
    ...[Float64Array, ...iterators, "".matchAll(/x/g)],
  ];
  for (const root of shared) {
    for (const start of [root, /** @type {any} */ (root).prototype]) {
      for (let object = start; object; object = Object.getPrototypeOf(object))
        Object.freeze(object);
    }
  }
}
