// The voting booth. It knows a pair only by a random token.
{
  const { onKeys } = globalThis.impasto;
  const byId = (id) => document.getElementById(id);
  const [booth, problem] = ["booth", "problem"].map(byId);
  let token = null;

  const post = async (path, body) => {
    const reply = await fetch(path, { method: "POST", body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(reply.statusText);
    return reply.json();
  };

  const tell = (text) => Object.assign(problem, { textContent: text, hidden: !text });

  const offer = async () => {
    token = null;
    booth.setAttribute("aria-busy", "true");
    const ballot = await post("ballots", {});
    byId("cast").value = ballot.cast;
    booth.hidden = !ballot.token;
    if (!ballot.token)
      return tell("There is nothing to vote on until two agents have finished one task.");
    const sides = ballot.target ? ["left", "right", "target"] : ["left", "right"];
    byId("target").hidden = !ballot.target;
    byId("title").textContent = ballot.title;
    byId("brief").textContent = ballot.target ? `The target. ${ballot.credit}` : ballot.brief;
    for (const side of sides) byId(side).src = `ballots/${ballot.token}/${side}`;
    await Promise.all(sides.map((side) => byId(side).decode()));
    token = ballot.token;
    booth.setAttribute("aria-busy", "false");
  };

  const next = () =>
    offer().catch(() => tell("No pair could be loaded. Is `impasto view` still running?"));

  const vote = async (choice, event) => {
    if (!token || event.repeat) return;
    const marked = { token, choice };
    token = null;
    try {
      await post("votes", marked);
      tell("");
    } catch (error) {
      tell(`That vote was not saved: ${error.message}.`);
    }
    next();
  };

  for (const button of booth.querySelectorAll("button")) {
    button.addEventListener("click", (event) => vote(button.dataset.choice, event));
  }
  byId("skip").addEventListener("click", next);
  onKeys({
    arrowleft: (event) => vote("left", event),
    arrowright: (event) => vote("right", event),
    arrowdown: (event) => vote("tie", event),
    s: next,
  });
  next();
}
