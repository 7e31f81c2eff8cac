// A growing table of numbers, which is handed to the host as bytes.

export class Rows {
  count = 0;
  numbers = new Float32Array(0);

  /** @param {number} columns */
  constructor(columns) {
    this.columns = columns;
  }

  /** Add a row, and return where in `numbers` it starts. */
  add() {
    const at = this.count++ * this.columns;
    if (at === this.numbers.length) {
      const grown = new Float32Array(Math.max(at * 2, 1024 * this.columns));
      grown.set(this.numbers);
      this.numbers = grown;
    }
    return at;
  }

  get bytes() {
    return this.numbers.slice(0, this.count * this.columns).buffer;
  }
}
