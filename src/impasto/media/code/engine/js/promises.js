// Finding rejections that nothing handles, of which the embedded V8 tells us nothing.
// Every promise that the program makes is watched: here, or by way of async_functions.py.

const { then } = Promise.prototype;
const MAKERS = ["resolve", "reject", "all", "allSettled", "any", "race", "try", "withResolvers"];

/** @type {WeakMap<object, { handled: boolean }>} */
const watched = new WeakMap();
/** @type {{ state: { handled: boolean }, error: unknown }[]} */
const rejections = [];
/** Our own handler makes a promise too, which must not be watched in turn. */
let attaching = false;

/** @template T @param {T} result */
export function watch(result) {
  if (attaching || !(result instanceof Promise) || watched.has(result)) return result;
  const state = { handled: false };
  attaching = true;
  try {
    then.call(result, undefined, (error) => rejections.push({ state, error }));
  } finally {
    attaching = false;
  }
  watched.set(result, state);
  return result;
}

/** @param {any} promise */
function noteHandler(promise) {
  const state = watched.get(promise);
  if (state) state.handled = true;
}

/** The first rejection that still has no handler. */
export const unhandledRejection = () => rejections.find(({ state }) => !state.handled);

/** @type {(owner: any, name: string) => void} */
function watchResults(owner, name) {
  const make = owner[name];
  owner[name] = /** @this {unknown} */ function (/** @type {unknown[]} */ ...args) {
    const self = this === WatchedPromise ? Promise : this;
    // This hands back the same promise, and reads its `constructor` without handling it.
    if (name === "resolve" && self === Promise && args[0] instanceof Promise) return args[0];
    if (name === "then") noteHandler(self);
    const result = make.apply(self, args);
    watch(name === "withResolvers" ? result.promise : result);
    return result;
  };
}

const WatchedPromise = new Proxy(Promise, {
  construct: (_, args, kind) => watch(Reflect.construct(Promise, args, kind)),
});

export function promiseGlobals() {
  // `await` does not call `then`, but it reads this.
  Object.defineProperty(Promise.prototype, "constructor", {
    get() {
      noteHandler(this);
      return Promise;
    },
  });
  watchResults(Promise.prototype, "then");
  for (const name of MAKERS) watchResults(Promise, name);
  watchResults(Array, "fromAsync");
  const asyncGenerators = Object.getPrototypeOf(async function* () {}).prototype;
  for (const name of ["next", "return", "throw"]) watchResults(asyncGenerators, name);
  Object.defineProperty(globalThis, "__watch", { value: watch });
  return { Promise: WatchedPromise };
}
