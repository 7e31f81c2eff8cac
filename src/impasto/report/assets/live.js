// Under `impasto view`: the way to the booth, and news of the run.
{
  const { element } = globalThis.impasto;
  const { page } = document.body.dataset;
  const IDLE_MILLISECONDS = 5000;
  let touched = 0;
  let known = null;

  const reload = () => location.reload();
  const news = element(
    "button",
    { className: "news strong", hidden: true, onclick: reload },
    "New results: refresh",
  );

  const poll = async () => {
    const version = await (await fetch("/version")).json();
    known ??= version;
    news.hidden = version === known;
    // A page that its reader has moved or opened up is never pulled from under them.
    const isAtRest = page === "index" || (page === "gallery" && scrollY < innerHeight);
    if (!news.hidden && isAtRest && Date.now() - touched > IDLE_MILLISECONDS) reload();
    else setTimeout(watch, 2000);
  };
  const watch = () => poll().catch(() => (news.hidden = true));

  document.body.classList.add("live");
  document.getElementById("start-voting")?.setAttribute("href", "vote.html");
  for (const kind of ["pointerdown", "keydown", "scroll"]) {
    addEventListener(kind, () => (touched = Date.now()), { passive: true });
  }
  if (page !== "vote") {
    document.body.append(news);
    watch();
  }
}
