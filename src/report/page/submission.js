// One student's work on one problem: the points and their reasons, what went wrong, and the source.

/** @param {Step[]} steps */
function stepList(steps) {
  const item = (/** @type {Step} */ { score, max_score, reason }) =>
    html("li", {}, [html("b", {}, [outOf(score, max_score)]), ` ${reason}`]);
  return steps.length > 0 && html("ol", { class: "steps" }, steps.map(item));
}

/** The student's other problems, and their neighbours. @param {Student} student */
function studentSection(student, index = 0) {
  const list = placeIn(here().from ?? "");
  const listed = listedStudents(list);
  const neighbour = (/** @type {number} */ offset, /** @type {string} */ id) => {
    const other = listed.includes(student) && listed[listed.indexOf(student) + offset];
    if (!other) return null;
    const place = placeOf(other, list.show && !list.problem ? matchingProblem(other, list) : index);
    return link(place, [offset < 0 ? `‹ ${other.name}` : `${other.name} ›`], { id });
  };
  const tab = (/** @type {Problem} */ { id }, /** @type {number} */ own) => {
    const result = resultLink(student, own);
    result.prepend(`${id} `);
    return fill(result, own === index ? { "aria-current": "page" } : {}, []);
  };
  const total = html("b", { id: "total" }, [`Total ${outOf(student.total, topPoints(-1))}`]);
  const links = [neighbour(-1, "previous"), neighbour(1, "next")];
  return section("student", student.name, [
    html("div", { class: "toolbar" }, [
      total,
      student.id && html("span", { class: "quiet" }, [`id ${student.id}`]),
      html("nav", { class: "pager", "aria-label": "Students" }, links),
    ]),
    stepList(student.steps ?? []),
    ...course.notices.map(
      (own) => own.student === student.name && quiet(`${own.student} ${own.text}.`),
    ),
    problems.length > 1 && html("nav", { class: "tabs" }, problems.map(tab)),
  ]);
}

/** @param {Submission} one @param {Problem} problem */
function resultSection(one, problem) {
  const points = one.score === null ? "no grade yet" : `${outOf(one.score, one.max_score)} points`;
  const facts = [one.max_score !== 0 && points, one.late && "late", one.file, one.language];
  const row = (/** @type {Group} */ group) => [
    group.name,
    badge(group.verdict),
    `${group.passed} of ${group.cases}`,
    outOf(group.score, group.max_score),
  ];
  const hasGroups = one.groups.length > 0 && wasRun(one);
  return section("result", `${problem.id} ${problem.title}`, [
    html("p", {}, [badge(one.outcome), ` ${facts.filter(Boolean).join(" · ")}`]),
    stepList(one.steps),
    one.remark && html("p", {}, [one.remark]),
    one.open &&
      !course.commands.length &&
      quiet("To give a grade yourself, add a score and a reason to adjustments.toml."),
    one.compiler_output && pane("Compiler output", one.compiler_output),
    hasGroups && table(["Group", "Verdict", "Passed", "Points"], one.groups.map(row)),
    ...course.commands.map(([purpose, line]) => pane(purpose, line)),
  ]);
}

/** @param {Counterexample} found */
function counterexampleSection({ input, expected, actual, verdict, message, guessed }) {
  return section("counterexample", "This program fails on a generated input", [
    html("p", {}, [badge(verdict), ` ${message}`]),
    panes(pane("Input", input), pane("Expected", expected), pane("Output", actual)),
    quiet(
      "This changes no grade.",
      guessed && " The input format was guessed, so this input may be illegal.",
    ),
  ]);
}

/** A line of an edit, in which the part that differs from the `other` line is underlined.
 * @param {string} kind @param {string} start @param {string} text @param {string} other */
function editedLine(kind, start, text, other) {
  const [own, theirs] = [[...text], [...other]];
  const room = Math.min(own.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < room && own[head] === theirs[head]) head += 1;
  while (head + tail < room && own.at(-1 - tail) === theirs.at(-1 - tail)) tail += 1;
  const piece = (/** @type {number[]} */ ...ends) => own.slice(...ends).join("");
  const changed = html("u", {}, [piece(head, own.length - tail)]);
  return html("span", { class: kind }, [start, piece(0, head), changed, piece(own.length - tail)]);
}

/** @param {Submission} one */
function suspectsSection({ suspects = [], repair }) {
  const edit = repair && [
    editedLine("actual", `- ${repair.line}   `, repair.before, repair.after),
    editedLine("expected", `+ ${repair.line}   `, repair.after, repair.before),
  ];
  const passes = repair?.is_fix
    ? `all ${repair.checked_on} inputs that were tried`
    : "only known cases";
  return section("suspects", "Suspect lines, most likely first", [
    ...suspects.map((own) =>
      pane(`${own.file}:${own.line}:${own.column}: ${own.reason}`, own.source),
    ),
    edit && html("h4", {}, [`An edit of ${repair.file} that passes ${passes}`]),
    edit && html("pre", {}, edit),
  ]);
}

/** @param {Submission} one */
function sourcesSection({ sources, suspects = [] }) {
  const listing = (/** @type {[string, string]} */ [name, text]) => {
    const line = (/** @type {string} */ own, /** @type {number} */ index) => {
      const isSuspect = suspects.some(({ file, line }) => file === name && line === index + 1);
      const kind = own.startsWith("… ") ? "cut" : isSuspect ? "actual" : "";
      return html("span", { class: kind }, [own || " "]);
    };
    return [html("h4", {}, [name]), html("pre", { class: "source" }, text.split("\n").map(line))];
  };
  return section("sources", "Source", sources.flatMap(listing));
}

/** @param {Student} student @param {number} index @param {string | undefined} chosenCase */
function submissionView(student, index, chosenCase) {
  const [one, problem] = [student.work[index], problems[index]];
  const isInClass = !isSingleRun || student.name !== one.file;
  return [
    isInClass && studentSection(student, index),
    resultSection(one, problem),
    one.counterexample && counterexampleSection(one.counterexample),
    (one.suspects || one.repair) && suspectsSection(one),
    wasRun(one) && casesSection(one, problem, chosenCase),
    isSingleRun && wasRun(one) && usageSection(index),
    one.sources.length > 0 && sourcesSection(one),
  ];
}
