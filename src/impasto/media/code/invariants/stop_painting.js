// Put before a program, this makes its painting calls do nothing after the first `left`.
(operations, left) => {
  const prototype = CanvasRenderingContext2D.prototype;
  for (const name of operations) {
    const paint = prototype[name];
    prototype[name] = function (...given) {
      if (left-- > 0) paint.apply(this, given);
    };
  }
}
