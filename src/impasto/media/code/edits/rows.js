// Put before a copy of a program, to report in its trace which row of which table is being read.
// A report is a rectangle on a canvas of its own: x is the row, and the sides are the page's scale.
const impastoRow = ((page) => {
  const reports = new OffscreenCanvas(7, 13).getContext("2d");
  const readers = new WeakMap();
  const tables = [];

  function reader(table, row) {
    const state = (tables[table] ??= { row: -1, reads: [] });
    return () => {
      if (state.row === row) return;
      state.row = row;
      // A palette is read for every dab, and is no table of things.
      if ((state.reads[row] = (state.reads[row] ?? 0) + 1) > 40) return;
      const { a, d } = page.getTransform();
      reports.fillRect(row, 0, Math.abs(a) || 1, Math.abs(d) || 1);
    };
  }

  function watched(value, read) {
    if (typeof value === "function") {
      return new Proxy(value, { apply: (...call) => (read(), Reflect.apply(...call)) });
    }
    if (typeof value !== "object" || !value || ArrayBuffer.isView(value)) return value;
    readers.set(value, read);
    const isPlain = Array.isArray(value) || value.constructor === Object;
    for (const holder of isPlain ? [value] : [Object.getPrototypeOf(value) ?? {}, value]) {
      for (const [key, property] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
        if (!property.writable || !property.configurable) continue;
        let held = property.value;
        Reflect.defineProperty(value, key, {
          configurable: true,
          enumerable: property.enumerable,
          get: () => (read(), held),
          set: (next) => void (held = next),
        });
      }
    }
    return value;
  }

  // What is made from a row, one for one, is that row still.
  const { map } = Array.prototype;
  Array.prototype.map = function (...args) {
    const made = map.apply(this, args);
    if (!readers.has(this[0])) return made;
    return map.call(made, (value, i) =>
      readers.has(this[i]) ? watched(value, readers.get(this[i])) : value,
    );
  };

  return (table, row, value) => watched(value, reader(table, row));
})(globalThis.ctx);
