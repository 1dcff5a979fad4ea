// The table of students, and the wiring. Only one page of rows is ever in the document.

const PAGE_ROWS = 50;

/** @typedef {{name: string, place: number, work: Submission[], total: number}} Student */

/** @template {HTMLElement} T @param {string} id @param {new () => T} type */
function part(id, type) {
  const node = document.getElementById(id);
  if (!(node instanceof type)) throw new Error(`the page lacks #${id}`);
  return node;
}

/** @type {[Problem[], Submission[]]} */
const [problems, submissions] = JSON.parse(part("data", HTMLElement).textContent ?? "");
const nameFilter = part("name-filter", HTMLInputElement);
const verdictFilter = part("verdict-filter", HTMLSelectElement);
const problemChoice = part("problem", HTMLSelectElement);
const view = { column: 0, descending: false, first: 0 };

/** @type {Student[]} */
const students = [];
for (const one of submissions) {
  if (students[students.length - 1]?.name !== one.student)
    students.push({ name: one.student, place: students.length, work: [], total: 0 });
  const student = students[students.length - 1];
  student.work[problems.findIndex((problem) => problem.id === one.problem)] = one;
  student.total += one.score;
}

function listed() {
  const words = nameFilter.value.trim().toLowerCase();
  const key = (/** @type {Student} */ student) =>
    view.column ? (student.work[view.column - 1]?.score ?? student.total) : student.place;
  return students
    .filter(
      ({ name, work }) =>
        name.toLowerCase().includes(words) &&
        work.some((one) => !verdictFilter.value || one.verdict === verdictFilter.value),
    )
    .sort((a, b) => (key(a) - key(b)) * (view.descending ? -1 : 1));
}

/** @param {string} name @param {number} column */
function sortButton(name, column) {
  const arrow = view.descending ? " ▼" : " ▲";
  const button = html("button", { type: "button", id: `sort-${column}` }, [
    name + (view.column === column ? arrow : ""),
  ]);
  button.addEventListener("click", () => {
    Object.assign(view, {
      descending: view.column === column ? !view.descending : column > 0,
      column,
      first: 0,
    });
    showStudents();
    part(button.id, HTMLElement).focus();
  });
  return button;
}

/** @param {Submission} one @param {number} index */
function resultButton(one, index) {
  const points = one.verdict === "JE" ? "?" : rounded(one.score);
  const [, inWords] = VERDICTS[one.verdict];
  const description = `${one.student}, ${one.problem}: ${points} points, ${inWords}`;
  const button = html("button", { type: "button", "aria-label": description }, [
    html("span", { class: "points" }, [points]),
    badge(one.verdict),
  ]);
  button.addEventListener("click", () => {
    part("details-body", HTMLElement).replaceChildren(...submissionView(one, problems[index]));
    part("details", HTMLDialogElement).showModal();
  });
  return button;
}

function showStudents() {
  const all = listed();
  const page = all.slice(view.first, view.first + PAGE_ROWS);
  const total = (/** @type {Student} */ student) =>
    student.work.some((one) => one.verdict === "JE") ? "?" : rounded(student.total);
  const grid = table(
    ["Student", ...problems.map((problem) => problem.id), "Total"].map(sortButton),
    page.map((student) => [
      student.name + (student.work[0].late ? " (late)" : ""),
      ...student.work.map(resultButton),
      html("b", { class: "points" }, [total(student)]),
    ]),
  );
  const sorted = grid.querySelectorAll("thead th")[view.column];
  sorted.setAttribute("aria-sort", view.descending ? "descending" : "ascending");
  part("students", HTMLElement).replaceChildren(grid);
  part("range", HTMLElement).textContent = all.length
    ? `${view.first + 1}–${view.first + page.length} of ${all.length}`
    : "nobody matches";
  part("previous", HTMLButtonElement).disabled = view.first === 0;
  part("next", HTMLButtonElement).disabled = view.first + PAGE_ROWS >= all.length;
  const workOf = (/** @type {Student[]} */ some) =>
    some.map((student) => student.work[problemChoice.selectedIndex]);
  part("heat-map", HTMLElement).replaceChildren(
    heatMap(problems[problemChoice.selectedIndex], workOf(students), workOf(page)),
  );
}

function showProblem() {
  const problem = problems[problemChoice.selectedIndex];
  const work = students.map((student) => student.work[problemChoice.selectedIndex]);
  const ofClass = students.length > 1 ? [distribution(work), mostFailed(problem, work)] : [];
  part("charts", HTMLElement).replaceChildren(
    ...ofClass,
    usage("Time", problem, work, 1),
    usage("Memory", problem, work, 2),
  );
  showStudents();
}

function start() {
  const count = (/** @type {number} */ number, /** @type {string} */ noun) =>
    `${number} ${noun}${number === 1 ? "" : "s"}`;
  const accepted = submissions.filter((one) => one.verdict === "AC").length;
  const isSingle = submissions.length === 1;
  part("summary", HTMLElement).textContent = isSingle
    ? ""
    : `${count(students.length, "student")}, ${count(problems.length, "problem")}, ` +
      `${accepted} of ${submissions.length} accepted`;
  part(isSingle ? "single" : "class", HTMLElement).hidden = false;
  if (isSingle) part("single", HTMLElement).append(...submissionView(submissions[0], problems[0]));
  part("problem-choice", HTMLElement).hidden = problems.length === 1;
  problemChoice.append(
    ...problems.map((problem) => html("option", {}, [`${problem.id} ${problem.title}`])),
  );
  const present = Object.keys(VERDICTS).filter((verdict) =>
    submissions.some((one) => one.verdict === verdict),
  );
  verdictFilter.append(
    ...present.map((verdict) =>
      html("option", { value: verdict }, [`${verdict}: ${VERDICTS[verdict][1]}`]),
    ),
  );

  const showFrom = (/** @type {number} */ first) => {
    view.first = first;
    showStudents();
  };
  nameFilter.addEventListener("input", () => showFrom(0));
  verdictFilter.addEventListener("change", () => showFrom(0));
  part("previous", HTMLElement).addEventListener("click", () => showFrom(view.first - PAGE_ROWS));
  part("next", HTMLElement).addEventListener("click", () => showFrom(view.first + PAGE_ROWS));
  problemChoice.addEventListener("change", showProblem);
  part("theme", HTMLElement).addEventListener("click", () => {
    const { style } = document.documentElement;
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
  });
  showProblem();
}

start();
