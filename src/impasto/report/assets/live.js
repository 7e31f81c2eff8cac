// Under `impasto view`: the way to the booth, and news of the run.
{
  const { element } = globalThis.impasto;
  const { page } = document.body.dataset;
  const IDLE_MILLISECONDS = 5000;
  let touched = Date.now();
  let known = null;
  const STATE = `impasto-state-${location.pathname}`;
  const sections = () => [...document.querySelectorAll("details")];
  const nameOf = (details) =>
    `${details.closest("section")?.querySelector("h2")?.textContent} ${details.firstElementChild.textContent}`;

  /** The reader gets the page back as it was: the same sections open, and the same field in use. */
  const reload = () => {
    const { name, selectionStart, selectionEnd } = document.activeElement;
    const open = Object.fromEntries(sections().map((details) => [nameOf(details), details.open]));
    sessionStorage.setItem(STATE, JSON.stringify({ open, name, selectionStart, selectionEnd }));
    location.reload();
  };

  const restore = () => {
    const state = JSON.parse(sessionStorage.getItem(STATE));
    if (!state) return;
    sessionStorage.removeItem(STATE);
    for (const details of sections()) details.open = state.open[nameOf(details)] ?? details.open;
    const field = state.name && document.getElementsByName(state.name)[0];
    if (field) field.focus({ preventScroll: true });
    if (field?.type === "search") field.setSelectionRange(state.selectionStart, state.selectionEnd);
  };

  const offline = element(
    "p",
    { className: "news offline", role: "status", hidden: true },
    "No answer from impasto view. Trying again…",
  );
  const news = element(
    "button",
    { className: "news strong", hidden: true, onclick: reload },
    "New results: refresh",
  );

  const poll = async () => {
    const version = await (await fetch("/version")).json();
    known ??= version;
    offline.hidden = true;
    news.hidden = version === known;
    const isAtRest = page === "index" || (page === "gallery" && scrollY < innerHeight);
    if (!news.hidden && isAtRest && Date.now() - touched > IDLE_MILLISECONDS) reload();
  };

  const watch = async () => {
    try {
      await poll();
    } catch {
      [news.hidden, offline.hidden] = [true, false];
    }
    setTimeout(watch, 2000);
  };

  document.body.classList.add("live");
  document.getElementById("start-voting")?.setAttribute("href", "vote.html");
  document.getElementById("start-answering")?.setAttribute("href", "answer.html");
  for (const kind of ["pointerdown", "keydown", "scroll"]) {
    addEventListener(kind, () => (touched = Date.now()), { passive: true });
  }
  if (page !== "vote") {
    document.body.append(news, offline);
    restore();
    watch();
  }
}
