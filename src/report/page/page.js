// Drawing the view that the address names, and keeping up with the history and the printer.

/** The first thing that the address names and this report lacks. @param {Place} place */
function unknownIn(place) {
  const index = problemIndex(place.problem);
  if (place.problem && index < 0) return `problem "${place.problem}"`;
  if (place.student && !students.some((own) => own.name === place.student)) {
    return `student "${place.student}"`;
  }
  if (place.case && !problems[Math.max(0, index)].cases.includes(place.case)) {
    return `case "${place.case}"`;
  }
  const views = ["students", index >= 0 && "problem", place.student && "submission"];
  return place.view && !views.includes(place.view) && `view "${place.view}"`;
}

/** @param {Place} place @returns {[title: string, content: Child[]]} */
function viewAt(place) {
  const unknown = unknownIn(place);
  if (unknown) {
    const text = html("p", {}, [`This report has no ${unknown}. `, link({}, ["Go to the start."])]);
    return ["Not found", [section("not-found", "Not found", [text])]];
  }
  const index = problemIndex(place.problem);
  const student = isSingleRun ? students[0] : students.find((own) => own.name === place.student);
  if (student) return [student.name, submissionView(student, Math.max(0, index), place.case)];
  if (place.view === "students") return ["Students", studentsView(place)];
  if (place.view === "problem") return [problems[index].id, problemView(index)];
  return ["Overview", overview()];
}

/** @param {Place} place */
function viewLinks(place) {
  const tab = (/** @type {string} */ name, /** @type {Place} */ own) => {
    const isCurrent = own.view === place.view && (!own.problem || own.problem === place.problem);
    return link(own, [name], isCurrent ? { "aria-current": "page" } : {});
  };
  const ofProblems = problems.map(({ id }) => tab(id, { view: "problem", problem: id }));
  return isSingleRun ? [] : [tab("Overview", {}), tab("Students", listOf({})), ...ofProblems];
}

/** The focus stays on its control if the new view has it too, and else moves to the view. */
function draw() {
  const [place, focused] = [here(), document.activeElement?.id];
  const [title, content] = viewAt(place);
  document.title = `${title} · ${part("title").textContent}`;
  part("views").replaceChildren(...viewLinks(place));
  part("view").replaceChildren(html("div", {}, content));
  (document.getElementById(focused ?? "") ?? part("view")).focus({ preventScroll: true });
}

function folds() {
  return [...document.querySelectorAll("details")];
}

/** Keeps what the address does not say in the history, for reload and Back. */
function remember() {
  if (medium.isPaper) return;
  const theme = document.documentElement.style.colorScheme;
  history.replaceState({ scroll: scrollY, open: folds().map((fold) => fold.open), theme }, "");
}

function reopenFolds() {
  folds().forEach((fold, index) => (fold.open = history.state?.open?.[index] ?? fold.open));
}

/** A view that was seen before opens as it was left. @param {Place} before */
function arrive(before) {
  const isFromBelow = document.activeElement?.id.endsWith("-below");
  draw();
  reopenFolds();
  const place = here();
  const isSameList =
    !place.student && ["view", "problem"].every((key) => place[key] === before[key]);
  const chosen = document.getElementById("chosen");
  if (history.state) scrollTo(0, history.state.scroll);
  else if (chosen) chosen.scrollIntoView({ block: "center" });
  else if (!isSameList) scrollTo(0, 0);
  else if (isFromBelow) document.querySelector(".pager")?.scrollIntoView();
  remember();
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  remember();
}

/** @param {boolean} isPaper */
function drawFor(isPaper) {
  medium.isPaper = isPaper;
  draw();
  if (isPaper) for (const fold of folds()) fold.open = true;
  else reopenFolds();
}

function start() {
  if (course.title) part("title").textContent = course.title;
  document.documentElement.style.colorScheme = history.state?.theme ?? "";
  history.scrollRestoration = "manual";
  addEventListener("hashchange", ({ oldURL }) => arrive(placeIn(new URL(oldURL).hash)));
  for (const event of ["click", "scrollend", "toggle"]) addEventListener(event, remember, true);
  addEventListener("beforeprint", () => drawFor(true));
  addEventListener("afterprint", () => drawFor(false));
  part("theme").addEventListener("click", switchTheme);
  arrive({});
}

start();
