// One problem across the class: its scores, its mistakes and its cases.

const MOST_FAILED = 8;
/** So many of the heat map's cells fit across a sheet, with the names counted as eight. */
const PAPER_COLUMNS = 32;

/** Each case with how many lost points on it, the most first. @param {number} index */
function casesByFailures(index) {
  const counted = problems[index].cases.map((name, column) => {
    const count = students.filter((student) => hasLost(student.work[index], column)).length;
    return { name, column, count };
  });
  return counted.sort((a, b) => b.count - a.count);
}

/** @param {number} index @param {ReturnType<casesByFailures>} cases */
function mostFailedSection(index, cases) {
  const rows = cases.slice(0, MOST_FAILED).flatMap(({ name, count }) => {
    const place = listOf({ problem: problems[index].id, case: name });
    return count ? { place, label: [name], count } : [];
  });
  const body = rows.length ? ranking(rows) : quiet("Nobody failed a case.");
  return section("most-failed", "Cases that most people fail", [body]);
}

/** @param {Student} student @param {number} index @param {number[]} columns */
function heatRow(student, index, columns) {
  const [one, place] = [student.work[index], placeOf(student, index)];
  const cell = (/** @type {number} */ column) => {
    const [name, verdict] = [problems[index].cases[column], caseVerdict(one, column)];
    const [sign, inWords] = OUTCOMES[verdict];
    const attributes = { title: `${name}: ${inWords}`, tabindex: -1 };
    return html("td", { class: verdict }, [link({ ...place, case: name }, [sign], attributes)]);
  };
  return html("tr", {}, [
    html("th", { scope: "row", title: student.name }, [link(place, [student.name])]),
    ...columns.map(cell),
  ]);
}

/** @param {number} index @param {ReturnType<casesByFailures>} cases */
function heatMapSection(index, cases) {
  const { id } = problems[index];
  const shown = cases.slice(0, MAX_COLUMNS).sort((a, b) => a.column - b.column);
  const lost = (/** @type {Student} */ { work }) =>
    shown.filter(({ column }) => hasLost(work[index], column)).length;
  const ran = students.filter(({ work }) => wasRun(work[index]));
  const ranked = ran.map((student) => ({ student, lost: lost(student) }));
  const [rows, pager, pagerBelow] = paged(ranked.sort((a, b) => b.lost - a.lost));
  const heading = (/** @type {{name: string}} */ { name }) =>
    html("th", { scope: "col", title: name }, [
      html("span", {}, [link(listOf({ problem: id, case: name }), [ending(name)])]),
    ]);
  const columns = shown.map(({ column }) => column);
  const style = `--paper-scale: ${Math.min(1, PAPER_COLUMNS / (shown.length + 8))}`;
  const grid = html("table", { class: "heat", style }, [
    html("thead", {}, [html("tr", {}, [html("td"), ...shown.map(heading)])]),
    html(
      "tbody",
      {},
      rows.map(({ student }) => heatRow(student, index, columns)),
    ),
  ]);
  const signs = ["AC", "PART", "WA", "TLE", "MLE", "OLE", "RE", "SKIP"];
  const legend = signs.map((verdict) => OUTCOMES[verdict].join("\u00a0")).join(", ");
  const scope = cases.length > MAX_COLUMNS && ` The ${MAX_COLUMNS} most failed cases are shown.`;
  return section("heat-map", "Students against cases", [
    quiet(`Programs that ran, with the most failures first: ${legend}.`, scope),
    pager,
    scrolling("Heat map", grid),
    pagerBelow,
  ]);
}

/** @param {number} index */
function problemView(index) {
  const [{ id, title, cross_check }, cases] = [problems[index], casesByFailures(index)];
  const average = `The mean is ${outOf(mean(gradedPoints(index)), topPoints(index))}.`;
  return [
    section("problem", `${id} ${title}`, [outcomeBar(index)]),
    html("div", { class: "columns" }, [
      section("spread", "Points", [histogram(index), quiet(average)]),
      mostFailedSection(index, cases),
    ]),
    mistakesSection(index),
    cross_check && crossCheckSection(index, cross_check),
    heatMapSection(index, cases),
    usageSection(index),
  ];
}
