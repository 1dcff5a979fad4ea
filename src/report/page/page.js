// Drawing the view that the address names, and keeping up with the history and the printer.

/** @param {Place} place @returns {[title: string, content: Child[]]} */
function viewAt(place) {
  const index = problemIndex(place.problem);
  const student = isSingleRun ? students[0] : students.find((own) => own.name === place.student);
  if (student) return [student.name, submissionView(student, Math.max(0, index), place.case)];
  if (place.view === "students") return ["Students", studentsView(place)];
  if (place.view === "problem" && index >= 0) return [problems[index].id, problemView(index)];
  const lost = place.view && quiet("This address names something that is not in this report.");
  return ["Overview", [lost, ...overview()]];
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

function draw() {
  const [place, focused] = [here(), document.activeElement?.id];
  const [title, content] = viewAt(place);
  document.title = `${title} · ${part("title").textContent}`;
  part("views").replaceChildren(...viewLinks(place));
  part("view").replaceChildren(html("div", {}, content));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** A view that was seen before opens where it was left. @param {Place} before */
function arrive(before) {
  draw();
  const place = here();
  const isSameList =
    !place.student && ["view", "problem"].every((key) => place[key] === before[key]);
  const chosen = document.getElementById("chosen");
  if (history.state) scrollTo(0, history.state.scroll);
  else if (chosen) chosen.scrollIntoView({ block: "center" });
  else if (!isSameList) scrollTo(0, 0);
}

function rememberScroll() {
  history.replaceState({ scroll: scrollY }, "");
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** @param {boolean} isPaper */
function drawFor(isPaper) {
  medium.isPaper = isPaper;
  draw();
  if (isPaper) for (const details of document.querySelectorAll("details")) details.open = true;
}

function start() {
  if (course.title) part("title").textContent = course.title;
  history.scrollRestoration = "manual";
  addEventListener("hashchange", ({ oldURL }) => arrive(placeIn(new URL(oldURL).hash)));
  for (const event of ["click", "scrollend"]) addEventListener(event, rememberScroll, true);
  addEventListener("beforeprint", () => drawFor(true));
  addEventListener("afterprint", () => drawFor(false));
  part("theme").addEventListener("click", switchTheme);
  arrive({});
}

start();
