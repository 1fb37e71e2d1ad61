
// Each thing that can be corrected is a target. Its correction is what this browser has kept, else what was saved.
const FIELDS = { purpose: "Purpose", verdict: "Verdict", reason: "Reason", note: "Your words", advice: "Your words" };
const SAVED = "revtools saved";
let canKeep = true;
let lastSaved = null;

function kept(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(key, JSON.stringify(value));
    return JSON.parse(localStorage.getItem(key));
  } catch {
    canKeep = false;
    return value ?? null;
  }
}

const essays = all("[data-pair]").map((article) => {
  const pair = JSON.parse(article.dataset.pair);
  const targets = all("[data-edit]", article).map((element) => {
    const target = { element, ...JSON.parse(element.dataset.edit) };
    // The new draft is no part of the key, so that work on the sentences that stand outlives a resubmission.
    target.key = JSON.stringify(["revtools", pair.writer ?? pair.file ?? pair.id, pair.old, target.kind, target.address]);
    return target;
  });
  return { pair, targets };
});
const allTargets = essays.flatMap(({ targets }) => targets);
const isEmpty = (value) => !Object.keys(value).length;

function corrections() {
  const pairs = [];
  for (const { pair, targets } of essays) {
    // A pair whose corrections were all undone is saved too, so that importing the file undoes them.
    if (targets.every((target) => isEmpty(target.value) && isEmpty(target.saved))) continue;
    const of = (kind) => targets.filter((target) => target.kind === kind && !isEmpty(target.value));
    const whole = of("essay")[0]?.value ?? {};
    const own = (whole.steps ?? "").split("\n").filter((line) => line.trim()).map((advice) => ({ advice }));
    const steps = [...own, ...of("step").map((step) => ({ ...step.address, ...step.value }))];
    const hidden = ["thesis", "roles"].filter((part) => whole[part]);
    const review = { note: whole.note, next_steps: steps.length ? steps : undefined, hidden: hidden.length ? hidden : undefined };
    pairs.push({ pair, review, revisions: of("change").map((change) => ({ ...change.address, review: change.value })) });
  }
  return JSON.stringify({ revtools_review: 1, pairs }, null, 1) + "\n";
}

const isUnsaved = () =>
  allTargets.some((each) => JSON.stringify(each.value) !== JSON.stringify(each.saved)) && corrections() !== lastSaved;

function showProgress() {
  const count = allTargets.filter((target) => !isEmpty(target.value)).length;
  const where = canKeep ? "kept in this browser, not yet saved to a file" : "NOT KEPT: save before you close this tab";
  const state = isUnsaved() ? `, ${where}` : count ? ", saved" : "";
  document.getElementById("progress").textContent = `${count} correction${count === 1 ? "" : "s"}${state}`;
}

function showTarget(target) {
  const { element, value, saved, kind } = target;
  if (kind === "essay") return;
  const differs = (field) => value[field] !== saved[field];
  element.classList.toggle("no-label", Boolean(value.hidden) || differs("purpose"));
  element.classList.toggle("no-verdict", Boolean(value.hidden) || differs("verdict") || differs("reason"));
  element.classList.toggle("no-stand", Boolean(value.hidden) || value.reverses === false);
  element.classList.toggle("no-source", Boolean(value.hidden));
  element.classList.toggle("no-advice", Boolean(value.hidden || value.advice));
  const choices = document.getElementById(`${kind}-form`).content;
  const said = Object.keys(FIELDS).filter((field) => value[field]).map((field) => {
    const option = all(`[name=${field}] option`, choices).find((each) => each.value === value[field]);
    return `${FIELDS[field]}: ${option?.textContent ?? value[field]}`;
  });
  if ("reverses" in value) said.push(value.reverses ? "A change of stand" : "Not a change of stand");
  if (value.hidden) said.push("Hidden from the student");
  target.summary.textContent = said.join("\n");
}

function fill(target) {
  for (const field of all("[name]", target.form ?? document.createElement("form"))) {
    const value = target.value[field.name] ?? (field.name === "reverses" ? target.model.reverses : undefined);
    if (field.type === "checkbox") field.checked = Boolean(value);
    else field.value = value ?? "";
  }
}

function update(target, value) {
  target.value = kept(target.key, value);
  showTarget(target);
  showProgress();
}

function addForm(target) {
  const form = (target.form = document.getElementById(`${target.kind}-form`).content.firstElementChild.cloneNode(true));
  const read = (event) => {
    const { verdict, reason } = form.elements;
    const implied = reason?.selectedOptions[0].parentElement.dataset.verdict;
    if (implied && event.target === reason) verdict.value = implied;
    else if (implied && implied !== verdict.value) reason.value = "";
    const value = {};
    for (const field of all("[name]", form)) {
      if (field.type !== "checkbox" && field.value.trim()) value[field.name] = field.value.toWellFormed?.() ?? field.value;
      const usual = field.name === "reverses" && Boolean(target.model.reverses);
      if (field.type === "checkbox" && field.checked !== usual) value[field.name] = field.checked;
    }
    update(target, value);
  };
  for (const type of ["input", "change"]) form.addEventListener(type, read);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    update(target, {});
    fill(target);
  });
  if (target.kind === "change") {
    form.elements.reverses.parentElement.hidden = !(target.model.reverses || (target.address.old && target.address.new));
    for (const field of ["purpose", "verdict"]) form.elements[field].options[0].textContent += `: ${target.model[field] ?? "none"}`;
  }
  fill(target);
  target.element.append(form);
}

function addControls(target) {
  if (target.kind === "essay") return addForm(target);
  const button = Object.assign(document.createElement("button"), { type: "button", className: "correct", textContent: "Edit" });
  button.setAttribute("aria-expanded", "false");
  button.addEventListener("click", () => {
    const open = button.getAttribute("aria-expanded") !== "true";
    if (!target.form) addForm(target);
    target.form.hidden = !open;
    button.setAttribute("aria-expanded", open);
    button.textContent = open ? "Close" : "Edit";
  });
  (target.element.querySelector(".title") ?? target.element).append(button);
  target.summary = Object.assign(document.createElement("p"), { className: "yours lines" });
  target.element.append(target.summary);
  showTarget(target);
}

function showView() {
  const views = all(".view");
  const place = document.getElementById(location.hash.slice(1));
  const current = place?.closest(".view") ?? views[0];
  const switched = current.hidden;
  for (const view of views) view.hidden = view !== current;
  if (switched) scrollTo(0, 0);
  for (const [id, step] of [["previous", -1], ["next", 1]]) {
    const [link, view] = [document.getElementById(id), views[views.indexOf(current) + step]];
    if (link && view) link.href = `#${view.id}`;
    else link?.removeAttribute("href");
  }
}

function start() {
  const savedKey = `${SAVED} ${location.pathname}`;
  lastSaved = kept(savedKey);
  for (const target of allTargets) {
    target.value = kept(target.key) ?? target.saved;
    addControls(target);
  }
  document.getElementById("save").addEventListener("click", () => {
    lastSaved = kept(savedKey, corrections());
    const href = URL.createObjectURL(new Blob([lastSaved], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: "corrections.json" }).click();
    showProgress();
  });
  // Another tab of the same page must not save without this one's work, or the other way round.
  addEventListener("storage", (event) => {
    const target = allTargets.find((each) => each.key === event.key);
    if (target && event.newValue) {
      target.value = JSON.parse(event.newValue);
      fill(target);
      showTarget(target);
      showProgress();
    }
  });
  addEventListener("beforeunload", (event) => !canKeep && isUnsaved() && event.preventDefault());
  showProgress();
}

addEventListener("hashchange", showView);
showView();
// If a page from a file opens its storage before Chromium has registered the page, it may get an empty one that keeps
// nothing. Waiting for `load` is not enough, but waiting for an answer from the browser is.
Promise.allSettled([navigator.storage?.persisted?.()]).then(start);
