// Answering a rubric. Like the voting booth, it knows a picture only by a random token.
{
  const { element, post, remembered } = globalThis.impasto;
  const byId = (id) => document.getElementById(id);
  const [criteria, voter, problem] = ["criteria", "voter", "problem"].map(byId);
  let saving = Promise.resolve();

  const tell = (text) => Object.assign(problem, { textContent: text, hidden: !text });

  const outline = (region) => {
    for (const box of document.querySelectorAll(".region")) {
      box.hidden = !region;
      if (!region) continue;
      const [left, top, right, bottom] = region;
      box.style.inset = [top, 1 - right, 1 - bottom, left].map((s) => `${100 * s}%`).join(" ");
    }
  };

  const showProgress = (sheet) => {
    const [given, all] = [Object.keys(sheet.answers).length, sheet.criteria.length];
    byId("progress").value = `${given} of ${all} answers saved`;
  };

  /** An answer that could not be saved does not stay ticked. */
  const save = async (sheet, fields, id, verdict) => {
    try {
      await post("answers", { token: sheet.token, voter: sheet.voter, answers: { [id]: verdict } });
      sheet.answers[id] = verdict;
      showProgress(sheet);
      tell("");
    } catch (error) {
      for (const input of fields.elements) input.checked = input.value === sheet.answers[id];
      tell(`That answer was not saved: ${error.message}`);
      problem.scrollIntoView({ block: "nearest" });
    }
  };

  const question = (sheet, { id, dimension, text, partly, unmet, region }, index) => {
    const meanings = { met: text, partly: partly ?? "In part.", unmet: unmet ?? "Not at all." };
    const choices = Object.entries(meanings).map(([value, meaning]) =>
      element(
        "label",
        {},
        element("input", { type: "radio", name: id, value, checked: sheet.answers[id] === value }),
        element("b", {}, value),
        element("span", {}, meaning),
      ),
    );
    const legend = element("legend", {}, `${index + 1} · ${dimension}`);
    const fields = element("fieldset", {}, legend, ...choices);
    for (const kind of ["pointerenter", "focusin"]) {
      fields.addEventListener(kind, () => outline(region));
    }
    fields.addEventListener("change", ({ target: { value } }) => {
      saving = saving.then(() => save(sheet, fields, id, value));
    });
    return fields;
  };

  const show = async () => {
    await saving;
    const sheet = { ...(await post("questions", { voter: voter.value })), voter: voter.value };
    remembered("voter", voter.value);
    byId("questionnaire").hidden = !sheet.token;
    tell(sheet.token ? "" : "No picture here has a rubric that you have yet to finish.");
    if (!sheet.token) return;
    byId("title").textContent = sheet.title;
    byId("next").textContent = "Show another";
    byId("brief").textContent = sheet.target ? "The picture to judge" : sheet.brief;
    byId("asked").hidden = !sheet.target;
    for (const side of sheet.target ? ["left", "target"] : ["left"]) {
      byId(side).src = `ballots/${sheet.token}/${side}`;
    }
    criteria.replaceChildren(...sheet.criteria.map((each, n) => question(sheet, each, n)));
    outline(null);
    showProgress(sheet);
    scrollTo(0, 0);
  };

  voter.value = remembered("voter") ?? "";
  criteria.addEventListener("mouseleave", () => outline(null));
  byId("start").addEventListener("submit", (event) => {
    event.preventDefault();
    show().catch((error) => tell(`No picture could be loaded: ${error.message}`));
  });
}
