// Put before a copy of a program, to report in its trace which row of which table is being read.
// A report is a rectangle on a canvas of its own: x is the row, and the sides are the page's scale.
const { impastoRow, impastoLines, impastoFrom, impastoList, impastoMapped } = ((page) => {
  const reports = new OffscreenCanvas(7, 13).getContext("2d");
  const readers = new WeakMap();
  const lineReaders = new Map();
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

  const readerOf = (value) =>
    typeof value === "string" ? lineReaders.get(value.trim()) : readers.get(value);

  // A string cannot be watched, so its place in a list is.
  function withWatchedLines(list) {
    if (!lineReaders.size || !Array.isArray(list)) return list;
    for (let i = 0; i < list.length; i++) {
      let line = list[i];
      if (typeof line !== "string" || !readerOf(line)) continue;
      Reflect.defineProperty(list, i, {
        get: () => (readerOf(line)?.(), line),
        set: (next) => void (line = next),
      });
    }
    return list;
  }

  // The built-in methods are frozen, so each call of `map`, `filter` or `split` is wrapped instead.
  const receivers = [];

  return {
    impastoFrom: (list) => (receivers.push(list), list),
    impastoList: withWatchedLines,
    // What is made from a row, one for one, is that row still.
    impastoMapped(made) {
      const list = receivers.pop();
      if (!Array.isArray(list) || !Array.isArray(made) || !readerOf(list[0])) return made;
      const watch = (value, i) => (readerOf(list[i]) ? watched(value, readerOf(list[i])) : value);
      return withWatchedLines(made.map(watch));
    },
    impastoRow: (table, row, value) => watched(value, reader(table, row)),
    impastoLines(table, first, lines, text) {
      lines.forEach((line, i) => lineReaders.set(line, reader(table, first + i)));
      return text;
    },
  };
})(globalThis.ctx);
