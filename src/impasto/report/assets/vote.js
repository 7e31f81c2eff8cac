// The voting booth. It knows a pair only by a random token.
{
  const { onKeys, remembered } = globalThis.impasto;
  const byId = (id) => document.getElementById(id);
  const [booth, undo, voter] = ["booth", "undo", "voter"].map(byId);
  // Longer than a double click, whose second half would vote on a pair that nobody has seen.
  const VISIBLE_MILLISECONDS = 700;
  const cast = [];
  let token = null;
  let latest = 0;

  const post = (path, fields) => globalThis.impasto.post(path, { voter: voter.value, ...fields });

  const tell = (id, text) => Object.assign(byId(id), { textContent: text, hidden: !text });

  /** Stop taking votes. Returns a test of whether nothing newer has begun since. */
  const close = () => {
    const own = ++latest;
    token = null;
    booth.setAttribute("aria-busy", "true");
    booth.classList.add("loading");
    return () => own === latest;
  };

  const present = async (ballot, isLatest) => {
    byId("cast").value = ballot.cast;
    booth.hidden = !ballot.token;
    byId("repeat").hidden = !ballot.repeat;
    if (!ballot.token) {
      tell("problem", "There is nothing to vote on until two agents have finished one task.");
      return setTimeout(() => isLatest() && next(), 3000);
    }
    tell("problem", "");
    const sides = ballot.target ? ["left", "right", "target"] : ["left", "right"];
    byId("target").hidden = !ballot.target;
    byId("title").textContent = ballot.title;
    byId("brief").textContent = ballot.target ? `The target. ${ballot.credit}` : ballot.brief;
    for (const side of ["left", "right"]) byId(`${side}-empty`).hidden = !ballot.empty[side];
    for (const side of sides) byId(side).src = `ballots/${ballot.token}/${side}`;
    await Promise.all(sides.map((side) => byId(side).decode()));
    if (!isLatest()) return;
    booth.classList.remove("loading");
    await new Promise((done) => setTimeout(done, VISIBLE_MILLISECONDS));
    if (!isLatest()) return;
    token = ballot.token;
    booth.setAttribute("aria-busy", "false");
  };

  const next = async (given) => {
    const isLatest = close();
    try {
      const ballot = given ?? (await post("ballots"));
      if (isLatest()) await present(ballot, isLatest);
    } catch (error) {
      if (!isLatest()) return;
      const why = error instanceof TypeError ? "Is `impasto view` still running?" : error.message;
      tell("problem", `No pair could be loaded. ${why}`);
      setTimeout(() => isLatest() && next(), 3000);
    }
  };

  const vote = async (choice, event) => {
    if (!token || event.repeat) return;
    const marked = { token, choice };
    close();
    try {
      await post("votes", marked);
      cast.push(marked.token);
      undo.disabled = false;
      tell("unsaved", "");
    } catch (error) {
      tell("unsaved", `Your last vote was not saved: ${error.message}`);
    }
    next();
  };

  const takeBack = async (event) => {
    if (undo.disabled || event.repeat || event.detail > 1) return;
    undo.disabled = true;
    try {
      next(await post("withdrawals", { token: cast.at(-1) }));
      cast.pop();
      tell("unsaved", "");
    } catch (error) {
      tell("unsaved", `That vote could not be taken back: ${error.message}`);
    }
    undo.disabled = !cast.length;
  };

  voter.value = remembered("voter") ?? "";
  voter.addEventListener("change", () => {
    remembered("voter", voter.value);
    voter.blur();
    if (!byId("repeat").hidden) next();
  });
  for (const button of booth.querySelectorAll("button")) {
    button.addEventListener("click", (event) => vote(button.dataset.choice, event));
  }
  byId("skip").addEventListener("click", () => next());
  undo.addEventListener("click", takeBack);
  onKeys({
    arrowleft: (event) => vote("left", event),
    arrowright: (event) => vote("right", event),
    arrowdown: (event) => vote("tie", event),
    s: () => next(),
    u: takeBack,
  });
  next();
}
