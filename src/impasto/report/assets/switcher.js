// The other drawings of an episode's task. They come from a script of their own, so that a new
// episode leaves its neighbours' pages as they are.
{
  const { tile, onKeys } = globalThis.impasto;
  const work = globalThis.impastoTask;
  const [switcher, player] = ["switcher", "player"].map((id) => document.getElementById(id));
  const place = work.drawings.findIndex((drawing) => drawing.key === player.dataset.key);
  const links = work.drawings.map((drawing) => tile(work, drawing, "../../"));

  if (place >= 0 && links.length > 1) {
    const strip = switcher.lastElementChild;
    document.getElementById("agent").textContent = work.drawings[place].agent;
    links[place].setAttribute("aria-current", "page");
    strip.append(...links);
    switcher.hidden = false;
    strip.scrollLeft = links[place].offsetLeft - strip.offsetLeft - strip.clientWidth / 2;
    for (const link of links) {
      link.addEventListener("click", () => (link.hash = `view=${player.dataset.view}`));
    }
    onKeys({
      "[": () => links.at(place - 1).click(),
      "]": () => links[(place + 1) % links.length].click(),
    });
  }
}
