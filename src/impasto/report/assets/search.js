// The gallery's search. Every term must match the task, or else the drawing's agent.
{
  const wordsOf = (text) =>
    text
      .toLowerCase()
      .split(/[\s:=,]+/)
      .filter(Boolean);

  /** A number matches only a whole number, so that 1 does not find 12 or "v1". */
  const holds = (text, word) =>
    /^\d+$/.test(word) ? text.split(/[^\p{L}\p{N}]+/u).includes(word) : text.includes(word);

  /** The drawings of a task that match. A label's name and a value, as in "tier 1", are one term. */
  globalThis.impasto.searched = (work, search) => {
    const words = wordsOf(search);
    const labels = new Map(
      Object.entries(work.labels).map(([name, value]) => [name.toLowerCase(), value.toLowerCase()]),
    );
    const names = [work.title, work.task, work.credit, work.suite].join(" ").toLowerCase();
    const text = [names, "task", ...labels.keys(), ...labels.values()].join(" ");
    let drawings = work.drawings;
    while (words.length) {
      const word = words.shift();
      if (labels.has(word) && words.length && !names.includes(`${word} ${words[0]}`)) {
        if (!holds(labels.get(word), words.shift())) return [];
      } else if (!holds(text, word)) {
        drawings = drawings.filter((drawing) => holds(drawing.agent.toLowerCase(), word));
      }
    }
    return drawings;
  };
}
