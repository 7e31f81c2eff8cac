// The gallery: filters, kept in the address, and rows added a few at a time.
{
  const { byScore, counted, element, factsOf, picture, searched, tile } = globalThis.impasto;
  const works = globalThis.impastoGallery;
  const [form, list, more, count] = ["filters", "works", "more", "count"].map((id) =>
    document.getElementById(id),
  );
  const TILES_AT_A_TIME = 60;
  const LONGEST_OPTION = 44;
  let waiting = [];

  const row = ({ work, drawings }) => {
    const href = `task.html#task=${work.subject}`;
    const title = work.title.length > 160 ? `${work.title.slice(0, 160)}…` : work.title;
    const whole = work.drawings.length > 1 ? `Compare all ${work.drawings.length}` : "Enlarge";
    const target =
      work.target &&
      element(
        "a",
        { className: "tile wanted", href },
        picture(`targets/${work.target}-small.webp`, `The target: ${work.title}`, work.size),
        element("b", {}, "Target"),
      );
    const tiles = drawings.length + Boolean(target);
    const scale = "family" in work.labels ? "small" : tiles > 3 ? "" : "few";
    return element(
      "section",
      { className: tiles > 1 ? "work" : "work lone" },
      element("h2", {}, element("a", { href }, title)),
      element("p", { className: "facts" }, ...factsOf(work), " · ", element("a", { href }, whole)),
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

  /** Of an agent's repeats, the first that finished, or else the first that has a score. */
  const oneEach = (drawings) =>
    [...Map.groupBy(drawings, ({ agent, medium }) => `${agent}\n${medium}`).values()].map(
      (repeats) =>
        repeats.find(({ status }) => status === "finished") ??
        repeats.find(({ status }) => status === "forfeit") ??
        repeats[0],
    );

  const chosenOf = (work, wanted) => {
    if (wanted.suite && wanted.suite !== work.suite) return [];
    const matching = searched(work, wanted.search).filter((drawing) =>
      ["medium", "agent", "status"].every(
        (name) => !wanted[name] || wanted[name] === drawing[name],
      ),
    );
    if (wanted.everything || wanted.status) return matching;
    const drawn = matching.filter((drawing) => drawing.agent !== "blank");
    return oneEach(drawn.length ? drawn : matching);
  };

  const show = () => {
    const wanted = Object.fromEntries(new FormData(form));
    waiting = works
      .map((work) => ({ work, drawings: chosenOf(work, wanted) }))
      .filter(({ drawings }) => drawings.length);
    if (wanted.order) {
      const compare = byScore(wanted.order);
      for (const { drawings } of waiting) drawings.sort((a, b) => compare(a.order, b.order));
      waiting.sort((a, b) => compare(a.drawings[0].order, b.drawings[0].order));
    }
    const total = waiting.reduce((sum, { drawings }) => sum + drawings.length, 0);
    count.value = total
      ? `${counted(total, "drawing")} of ${counted(waiting.length, "task")}`
      : "Nothing matches";
    list.replaceChildren();
    showMore();
  };

  const readAddress = () => {
    const wanted = new URLSearchParams(location.hash.slice(1));
    for (const field of form.querySelectorAll("[name]")) {
      const value = wanted.get(field.name) ?? "";
      if (field.options && ![...field.options].some((option) => option.value === value)) {
        field.append(new Option(`${value} (not in this run)`, value));
      }
      if (field.type === "checkbox") field.checked = wanted.has(field.name);
      else field.value = value;
    }
    show();
    // The browser cannot go back to a place among rows that are not there yet.
    if (history.state) {
      while (waiting.length && list.childElementCount < history.state.rows) showMore();
      scrollTo(0, history.state.top);
    }
  };

  const keepPlace = () => history.replaceState({ rows: list.childElementCount, top: scrollY }, "");

  /** Long names mostly differ near their ends, so the middle is left out. */
  const shortened = (name) =>
    name.length > LONGEST_OPTION ? `${name.slice(0, 12)}…${name.slice(13 - LONGEST_OPTION)}` : name;

  const all = works.flatMap((work) => work.drawings);
  for (const name of ["suite", "medium", "agent", "status"]) {
    const values = [...new Set((name === "suite" ? works : all).map((each) => each[name]))].sort();
    const alike = Map.groupBy(values, shortened);
    for (const value of values) {
      const text = alike.get(shortened(value)).length > 1 ? value : shortened(value);
      form.elements[name].append(Object.assign(new Option(text, value), { title: value }));
    }
  }
  addEventListener("click", keepPlace);
  addEventListener("scrollend", keepPlace);
  addEventListener("beforeunload", keepPlace);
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
