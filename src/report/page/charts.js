// The plots and the heat map for one problem.

const PLOT = { width: 520, height: 190, left: 46, right: 8, top: 16, bottom: 24 };
const MOST_FAILED = 8;
/** Past this many, plots join neighbouring cases and the heat map shows the most failed. */
const MAX_COLUMNS = 120;

/** @param {string} title @param {string} caption @param {Node} body */
function figure(title, caption, body) {
  return html("figure", {}, [
    html("h3", {}, [title]),
    body,
    html("figcaption", { class: "quiet" }, [caption]),
  ]);
}

/** @param {string} description @param {Children} marks */
function canvas(description, marks) {
  return svg(
    "svg",
    { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": description },
    marks,
  );
}

/** @param {number} x @param {number} y @param {string} text */
function label(x, y, text, anchor = "middle") {
  return svg("text", { x, y, "text-anchor": anchor }, [text]);
}

/** The height at which a share of the plot's range lies. @param {number} share */
function level(share) {
  return PLOT.height - PLOT.bottom - share * (PLOT.height - PLOT.top - PLOT.bottom);
}

/** @param {Submission[]} submissions */
function distribution(submissions) {
  const scores = submissions.filter((one) => one.verdict !== "JE").map((one) => one.score);
  const most =
    submissions.reduce((high, one) => Math.max(high, one.max_score ?? 0, one.score), 0) || 1;
  const counts = Array(11).fill(0);
  for (const score of scores) counts[Math.max(0, Math.floor((score / most) * 10 + 1e-9))] += 1;
  const tallest = Math.max(1, ...counts);
  const step = PLOT.width / counts.length;
  const name = (/** @type {number} */ bin) => rounded((bin * most) / 10) + (bin < 10 ? "+" : "");
  const marks = counts.flatMap((count, bin) => [
    svg("rect", {
      class: "mark",
      x: bin * step + 5,
      y: level(count / tallest),
      width: step - 10,
      height: level(0) - level(count / tallest),
    }),
    label((bin + 0.5) * step, level(count / tallest) - 4, count ? String(count) : ""),
    label((bin + 0.5) * step, PLOT.height - 8, name(bin)),
  ]);
  const axis = svg("line", { class: "grid", x1: 0, x2: PLOT.width, y1: level(0), y2: level(0) });
  const description = counts.map((count, bin) => `${name(bin)} points: ${count}`).join(", ");
  const mean = scores.reduce((sum, score) => sum + score, 0) / (scores.length || 1);
  return figure(
    "Score distribution",
    `Students by points. The mean is ${rounded(mean)}.`,
    canvas(description, [axis, ...marks]),
  );
}

/** The cases, most failed first. @param {Problem} problem @param {Submission[]} submissions */
function byFailures(problem, submissions) {
  const counted = problem.cases.map((name, index) => {
    const verdicts = submissions
      .map((one) => one.cases[index][0])
      .filter((verdict) => verdict !== "SKIP");
    return { name, index, ran: verdicts.length, failed: verdicts.filter(hasFailed).length };
  });
  return counted.sort((a, b) => b.failed - a.failed);
}

/** @param {Problem} problem @param {Submission[]} submissions */
function mostFailed(problem, submissions) {
  const cases = byFailures(problem, submissions)
    .filter((one) => one.failed)
    .slice(0, MOST_FAILED);
  if (!cases.length)
    return figure("Cases that most people fail", "", html("p", {}, ["Nobody failed a case."]));
  const step = PLOT.height / MOST_FAILED;
  const marks = cases.flatMap(({ name, ran, failed }, row) => {
    const width = (failed / cases[0].failed) * (PLOT.width - 230);
    return [
      label(134, (row + 0.65) * step, name.length > 20 ? `…${name.slice(-19)}` : name, "end"),
      svg("rect", { class: "mark", x: 140, y: row * step + 4, width, height: step - 8 }),
      label(146 + width, (row + 0.65) * step, `${failed} of ${ran}`, "start"),
    ];
  });
  const description = cases.map((one) => `${one.name}: ${one.failed} of ${one.ran}`).join(", ");
  return figure(
    "Cases that most people fail",
    "Of those whose program ran on the case.",
    canvas(description, marks),
  );
}

/**
 * Use on each case as a share of the submission's own limit, which differs by language.
 * @param {string} title @param {Problem} problem @param {Submission[]} submissions
 * @param {1 | 2} field
 */
function usage(title, problem, submissions, field) {
  const limitOf = (/** @type {Submission} */ one) =>
    field === 1 ? one.time_limit_ms : one.memory_limit_kib;
  const joined = Math.ceil(problem.cases.length / MAX_COLUMNS);
  const columns = [];
  for (let first = 0; first < problem.cases.length; first += joined) {
    const shares = submissions.flatMap((one) =>
      one.cases
        .slice(first, first + joined)
        .filter((run) => run[0] !== "SKIP")
        .map((run) => run[field] / limitOf(one)),
    );
    columns.push({ name: problem.cases[first], shares: shares.sort((a, b) => a - b) });
  }
  // A logarithmic scale from 0.1% to 200%: most runs use very little.
  const height = (/** @type {number} */ share) =>
    level(Math.log(Math.min(2, Math.max(0.001, share)) / 0.001) / Math.log(2000));
  const percent = (/** @type {number} */ share) => `${Number((share * 100).toPrecision(2))}%`;
  const marks = [0.001, 0.01, 0.1, 1].flatMap((share) => [
    svg("line", {
      class: share === 1 ? "limit" : "grid",
      x1: PLOT.left,
      x2: PLOT.width - PLOT.right,
      y1: height(share),
      y2: height(share),
    }),
    label(PLOT.left - 6, height(share) + 4, share === 1 ? "limit" : percent(share), "end"),
  ]);
  const step = (PLOT.width - PLOT.left - PLOT.right) / columns.length;
  let peak = 0;
  columns.forEach(({ name, shares }, column) => {
    if (!shares.length) return;
    const x = PLOT.left + (column + 0.5) * step;
    const [low, median, high] = [shares[0], shares[shares.length >> 1], shares[shares.length - 1]];
    peak = Math.max(peak, high);
    marks.push(
      svg("g", { class: "mark" }, [
        svg("title", {}, [
          `${name}: median ${percent(median)}, most ${percent(high)} of the limit`,
        ]),
        svg("line", { x1: x, x2: x, y1: height(low), y2: height(high) }),
        svg("circle", { cx: x, cy: height(median), r: Math.min(3, step / 3) }),
      ]),
    );
  });
  marks.push(
    label(PLOT.left, PLOT.height - 6, problem.cases[0], "start"),
    label(PLOT.width - PLOT.right, PLOT.height - 6, problem.cases[problem.cases.length - 1], "end"),
  );
  const least = submissions.reduce((low, one) => Math.min(low, limitOf(one)), Infinity);
  const spread = submissions.length > 1 ? " Dots are medians; lines run from least to most." : "";
  const limit = field === 1 ? duration(least) : size(least);
  const caption = `Each case against the limit of ${limit}.${spread}`;
  return figure(
    title,
    caption,
    canvas(`${title}: the most used is ${percent(peak)} of the limit`, marks),
  );
}

/** @param {Problem} problem @param {Submission[]} everyone @param {Submission[]} shown */
function heatMap(problem, everyone, shown) {
  const isCut = problem.cases.length > MAX_COLUMNS;
  const chosen = isCut
    ? byFailures(problem, everyone)
        .slice(0, MAX_COLUMNS)
        .map((one) => one.index)
    : [...problem.cases.keys()];
  const columns = chosen.sort((a, b) => a - b);
  const head = columns.map((index) =>
    html("th", { scope: "col" }, [html("span", {}, [problem.cases[index]])]),
  );
  const rows = shown.map((one) =>
    html("tr", {}, [
      html("th", { scope: "row" }, [one.student]),
      ...columns.map((index) => {
        const verdict = one.verdict === "CE" ? "CE" : caseVerdict(one, index);
        return html(
          "td",
          { class: verdict, title: `${problem.cases[index]}: ${VERDICTS[verdict][1]}` },
          [VERDICTS[verdict][0]],
        );
      }),
    ]),
  );
  const grid = html("table", { class: "heat" }, [
    html("thead", {}, [html("tr", {}, [html("th"), ...head])]),
    html("tbody", {}, rows),
  ]);
  const legend = Object.values(VERDICTS)
    .map(([sign, name]) => `${sign} ${name}`)
    .join(", ");
  const scope = isCut ? ` The ${MAX_COLUMNS} most failed cases are shown.` : "";
  const title = everyone.length > 1 ? "Heat map of the students listed above" : "Heat map";
  return figure(
    title,
    `${legend}.${scope}`,
    html("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": "Heat map" }, [grid]),
  );
}
