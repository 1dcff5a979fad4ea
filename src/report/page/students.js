// The list of students, to search, narrow and sort.

/** Letters that Unicode does not take apart into a plain one and a mark. */
const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", ı: "i" };

/** Lower-case words, without accents or punctuation. @param {string} text */
function searchable(text) {
  const bare = text
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f'`‘’ʼ]/g, "")
    .replace(/\p{P}/gu, " ");
  return Object.entries(PLAIN_LETTERS).reduce((own, [from, to]) => own.replaceAll(from, to), bare);
}

/**
 * What a bar or a group was chosen for, each in words and as a test.
 * @param {Place} place @returns {{key: string, text: string, fits: (own: Student) => boolean}[]}
 */
function chosenFilters(place) {
  const index = problemIndex(place.problem);
  const filters = [];
  const mistake = course.mistakes[Number(place.mistake) - 1];
  const caseIndex = problems[index]?.cases.indexOf(place.case ?? "") ?? -1;
  if (mistake) {
    const names = new Set(mistake.students);
    const fits = (/** @type {Student} */ own) => names.has(own.name);
    filters.push({ key: "mistake", text: mistake.title, fits });
  }
  if (caseIndex >= 0) {
    const fits = (/** @type {Student} */ own) => hasLost(own.work[index], caseIndex);
    filters.push({ key: "case", text: `failed on ${place.case}`, fits });
  }
  if (place.band) {
    const [band, top] = [Number(place.band), topPoints(index)];
    const fits = (/** @type {Student} */ own) =>
      isGraded(own, index) && bandOf(pointsOf(own, index) ?? 0, top) === band;
    filters.push({ key: "band", text: `${bandName(band, top)} points`, fits });
  }
  return filters;
}

/**
 * The first problem on which a student matches the list's filters, or -1.
 * @param {Student} student @param {Place} place
 */
function matchingProblem(student, { problem, show }) {
  return student.work.findIndex(
    (one, index) =>
      (!problem || problems[index].id === problem) &&
      (!show || one.outcome === show || MARKS[show]?.[1]?.(one, student)),
  );
}

/** @param {Place} place */
function listedStudents(place) {
  const [filters, words] = [chosenFilters(place), searchable(place.q ?? "").split(/\s+/)];
  const isFound = (/** @type {Student} */ { name, id }) =>
    !place.q || words.every((word) => searchable(`${name} ${id ?? ""}`).includes(word));
  const listed = students.filter(
    (own) =>
      matchingProblem(own, place) >= 0 && filters.every(({ fits }) => fits(own)) && isFound(own),
  );
  if (place.sort) {
    const column = problemIndex(place.sort.replace(/^problem:/, ""));
    const key = (/** @type {Student} */ own) =>
      pointsOf(own, place.sort === "total" ? -1 : column) ?? -1;
    listed.sort((a, b) => key(b) - key(a));
  }
  return place.reverse ? listed.reverse() : listed;
}

/** @param {Place} place @param {string} title @param {string | undefined} sort */
function sortLink(place, title, sort) {
  const isChosen = place.sort === sort;
  const arrow = !sort === !place.reverse ? " ▲" : " ▼";
  const reverse = isChosen && !place.reverse ? "yes" : undefined;
  const attributes = { id: `sort-${sort ?? "name"}` };
  return link({ ...place, sort, reverse, page: "" }, [title, isChosen && arrow], attributes);
}

/** @param {Student} student @param {number} index That of the problem. */
function resultLink(student, index) {
  const one = student.work[index];
  const marks = [
    one.late && "late",
    one.steps.some((step) => step.by_teacher) && "adjusted",
    one.counterexample && "fails cross-check",
  ];
  return link(placeOf(student, index), [
    html("span", { class: "points" }, [rounded(one.score)]),
    badge(one.outcome),
    ...marks.map((mark) => mark && html("small", {}, [mark])),
  ]);
}

/** The total stands next to the name, where a narrow screen still shows it. @param {Place} place */
function studentTable(place) {
  const [listed, chosen] = [listedStudents(place), problemIndex(place.problem)];
  const [rows, pager, pagerBelow] = paged(listed);
  const columns = chosen < 0 ? [...problems.keys()] : [chosen];
  const headings = [
    sortLink(place, "Student", undefined),
    sortLink(place, "Total", "total"),
    ...columns.map((index) => sortLink(place, problems[index].id, `problem:${problems[index].id}`)),
  ];
  const row = (/** @type {Student} */ student) => [
    link(placeOf(student, matchingProblem(student, place)), [student.name]),
    html("b", { title: student.steps ? "adjusted" : "" }, [
      rounded(student.total),
      student.steps && html("small", {}, ["adjusted"]),
    ]),
    ...columns.map((index) => resultLink(student, index)),
  ];
  const count = listed.length ? plural(listed.length, "student") : "Nobody matches.";
  const chip = (/** @type {{key: string, text: string}} */ { key, text }) =>
    link({ ...place, [key]: "", page: "" }, [`${text} ✕`], { class: "chip", title: "Remove" });
  const status = html("span", { role: "status" }, [count]);
  return html("div", { id: "list" }, [
    html("div", { class: "toolbar" }, [status, ...chosenFilters(place).map(chip), pager]),
    listed.length > 0 && scrolling("Students", table(headings, rows.map(row))),
    pagerBelow,
  ]);
}

/**
 * @param {string} key @param {string} title @param {string[][]} choices Values and their names.
 * @param {Place} dropped What makes no sense after another choice.
 */
function menu(key, title, choices, dropped) {
  const options = choices.map(([value, name]) => html("option", { value }, [name]));
  const select = fill(document.createElement("select"), { id: `choose-${key}` }, options);
  select.value = here()[key] ?? "";
  select.addEventListener("change", () => {
    location.hash = addressOf({ ...here(), ...dropped, [key]: select.value, page: "" });
  });
  return html("label", {}, [`${title} `, select]);
}

/** Typing makes no entries in the history. */
function searchBox() {
  const attributes = { id: "search", type: "search", autocomplete: "off", value: here().q ?? "" };
  const input = fill(document.createElement("input"), attributes, []);
  input.addEventListener("input", () => {
    history.replaceState(history.state, "", addressOf({ ...here(), q: input.value, page: "" }));
    part("list").replaceWith(studentTable(here()));
  });
  return html("label", {}, ["Name or id ", input]);
}

/** @param {Place} place */
function studentsView(place) {
  const present = new Set(students.flatMap(({ work }) => work.map((one) => one.outcome)));
  const shown = [
    ["", "all"],
    ...Object.entries(OUTCOMES).flatMap(([key, [, name]]) =>
      present.has(key) || key === place.show ? [[key, name]] : [],
    ),
    ...Object.entries(MARKS).map(([key, [name]]) => [key, name]),
  ];
  const ids = [["", "all"], ...problems.map(({ id }) => [id, id])];
  return [
    section("students", "Students", [
      html("div", { class: "toolbar filters" }, [
        searchBox(),
        problems.length > 1 && menu("problem", "Problem", ids, { case: "", mistake: "", band: "" }),
        menu("show", "Show", shown, {}),
      ]),
      studentTable(place),
    ]),
  ];
}
