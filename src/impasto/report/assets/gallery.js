// The gallery: filters, kept in the address, and rows added a few at a time.
{
  const { element, picture, tile } = globalThis.impasto;
  const works = globalThis.impastoGallery;
  const [form, list, more, count] = ["filters", "works", "more", "count"].map((id) =>
    document.getElementById(id),
  );
  const TILES_AT_A_TIME = 60;
  let waiting = [];

  const row = ({ work, drawings }) => {
    const credit = work.url
      ? element("a", { href: work.url, rel: "noreferrer" }, work.credit || "Source")
      : work.credit;
    const labels = Object.entries(work.labels).map(([name, value]) => `${name} ${value}`);
    const facts = [work.suite, ...labels].join(" · ");
    const target =
      work.target &&
      element(
        "div",
        { className: "tile wanted" },
        picture(`targets/${work.target}-small.webp`, `The target: ${work.title}`, work.size),
        element("b", {}, "Target"),
      );
    const tiles = drawings.length + Boolean(target);
    const scale = "family" in work.labels ? "small" : tiles > 3 ? "" : "few";
    return element(
      "section",
      { className: tiles > 1 ? "work" : "work lone" },
      element("h2", {}, work.title.length > 160 ? `${work.title.slice(0, 160)}…` : work.title),
      element("p", { className: "facts" }, credit, credit && " · ", facts),
      element(
        "div",
        { className: `tiles ${scale}` },
        target,
        ...drawings.map((drawing) => tile(work, drawing)),
      ),
    );
  };

  const showMore = () => {
    for (let tiles = 0; waiting.length && tiles < TILES_AT_A_TIME;) {
      tiles += 1 + waiting[0].drawings.length;
      list.append(row(waiting.shift()));
    }
    more.hidden = !waiting.length;
  };

  const chosenOf = (work, wanted) => {
    const text = [work.title, work.task, work.credit, ...Object.entries(work.labels).flat()]
      .join(" ")
      .toLowerCase();
    const words = wanted.search.toLowerCase().split(/\s+/);
    if (!words.every((word) => text.includes(word))) return [];
    if (wanted.suite && wanted.suite !== work.suite) return [];
    const matching = work.drawings.filter((drawing) =>
      ["medium", "agent", "status"].every(
        (name) => !wanted[name] || wanted[name] === drawing[name],
      ),
    );
    if (wanted.everything || wanted.status) return matching;
    const firsts = matching.filter((drawing, n) =>
      ["agent", "medium"].some((name) => matching[n - 1]?.[name] !== drawing[name]),
    );
    const drawn = firsts.filter((drawing) => drawing.agent !== "blank");
    return drawn.length ? drawn : firsts;
  };

  const show = () => {
    const wanted = Object.fromEntries(new FormData(form));
    waiting = works
      .map((work) => ({ work, drawings: chosenOf(work, wanted) }))
      .filter(({ drawings }) => drawings.length);
    const total = waiting.reduce((sum, { drawings }) => sum + drawings.length, 0);
    const counted = (number, noun) =>
      `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
    count.value = total
      ? `${counted(total, "drawing")} of ${counted(waiting.length, "task")}`
      : "Nothing matches";
    list.replaceChildren();
    showMore();
  };

  const readAddress = () => {
    const wanted = new URLSearchParams(location.hash.slice(1));
    for (const field of form.querySelectorAll("[name]")) {
      if (field.type === "checkbox") field.checked = wanted.has(field.name);
      else field.value = wanted.get(field.name) ?? "";
    }
    show();
  };

  const all = works.flatMap((work) => work.drawings);
  for (const select of form.querySelectorAll("select")) {
    const values = new Set(
      (select.name === "suite" ? works : all).map((each) => each[select.name]),
    );
    select.append(...[...values].sort().map((value) => new Option(value, value)));
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    const given = [...new FormData(form)].filter(([, value]) => value);
    history.replaceState(null, "", `#${new URLSearchParams(given)}`);
    show();
  });
  more.addEventListener("click", showMore);
  new IntersectionObserver((seen) => seen.at(-1).isIntersecting && showMore(), {
    rootMargin: "600px",
  }).observe(more);
  addEventListener("hashchange", readAddress);
  readAddress();
}
