// What the grader has to tell the teacher: what to look at, common mistakes, and cross-checks.

const FIRST_FINDINGS = 6;

/** The first few, and the rest folded away. @param {Node[]} items */
function shortList(items) {
  const rest = items.slice(FIRST_FINDINGS);
  const list = (/** @type {Node[]} */ some) => html("ul", { class: "findings" }, some);
  return [
    list(items.slice(0, FIRST_FINDINGS)),
    rest.length > 0 && folded([`${rest.length} more`], [list(rest)]),
  ];
}

/** Each submission with its student and its problem's index. @param {Question} isWanted */
function submissionsThat(isWanted) {
  return students.flatMap((student) =>
    student.work.flatMap((one, index) => (isWanted(one, student) ? { student, one, index } : [])),
  );
}

function attentionSection() {
  const open = submissionsThat((one) => one.open);
  const items = open.map(({ student, one, index }) =>
    html("li", {}, [
      badge(one.outcome),
      " ",
      link(placeOf(student, index), [`${student.name}, ${problems[index].id}`]),
      `: ${(one.remark ?? "").replace(/^(ambiguous|unreadable|missing): /, "")}`,
    ]),
  );
  const isListed = new Set(open.map(({ student }) => student.name));
  for (const { student, text } of course.notices) {
    if (student && isListed.has(student)) continue;
    const name = student && link({ view: "submission", student }, [student]);
    items.push(html("li", {}, [name, name && " ", text]));
  }
  problems.forEach(({ id }, index) => {
    const count = students.filter((student) => student.work[index].counterexample).length;
    const text = `${plural(count, "accepted program")} for ${id}`;
    const rest = ` ${count === 1 ? "fails" : "fail"} on generated inputs`;
    if (count) items.push(html("li", {}, [link({ view: "problem", problem: id }, [text]), rest]));
  });
  const body = items.length ? shortList(items) : [quiet("Nothing.")];
  return section("attention", "Needs your attention", body);
}

/** @param {number} index That of the problem, or -1 for all. */
function mistakesSection(index) {
  const rows = course.mistakes.flatMap((mistake, number) => {
    if (index >= 0 && mistake.problem !== problems[index].id) return [];
    const isNamed = index < 0 && problems.length > 1;
    return {
      place: listOf({ problem: mistake.problem, mistake: String(number + 1) }),
      label: [isNamed && html("b", {}, [`${mistake.problem}: `]), mistake.title],
      count: mistake.students.length,
    };
  });
  const rest = rows.splice(FIRST_FINDINGS);
  return section("mistakes", "Most common mistakes", [
    rows.length ? ranking(rows) : quiet("No two students fail the same problem in the same way."),
    rest.length > 0 && folded([`${rest.length} more`], [ranking(rest, rows[0].count)]),
  ]);
}

/** @param {number} index That of the problem. @param {CrossCheck} check */
function crossCheckSection(index, check) {
  const wrong = students.filter((student) => student.work[index].counterexample).length;
  const list = listOf({ problem: problems[index].id, show: "refuted" });
  const proposal = (/** @type {CrossCheck["cases"][0]} */ [input, answer, catches], number = 0) =>
    folded(
      [`cross-check-${number + 1} catches ${catches} of ${check.checked}`],
      [panes(pane("Input", input), pane("Answer", answer))],
      number < 3,
    );
  return section("cross-check", "Cross-check", [
    html("p", {}, [
      link(list, [`${wrong} of ${plural(check.checked, "accepted program")}`]),
      ` failed on ${plural(check.inputs, "generated input")}. No grade has changed.`,
      wrong > 0 && " These cases, from proposed-cases/, would catch them.",
    ]),
    check.guess &&
      pane("The inputs follow this guessed format, so some may be illegal", check.guess),
    ...check.notes.map((note) => quiet(note)),
    ...check.cases.map(proposal),
  ]);
}
