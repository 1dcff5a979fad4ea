// Charts, in which every mark leads to the students or the submission behind it.

const PLOT = { width: 440, height: 170, left: 42, right: 8, top: 10, bottom: 22 };
/** Past this many, plots join neighbouring cases and the heat map shows the most failed. */
const MAX_COLUMNS = 120;

/** @param {string} title @param {string} caption @param {Child} body */
function figure(title, caption, body) {
  return html("figure", {}, [
    html("h3", {}, [title]),
    body,
    html("figcaption", { class: "quiet" }, [caption]),
  ]);
}

/** @param {string} side @param {number} share */
function bar(side, share) {
  return html("span", { class: "bar", style: `${side}: ${share * 100}%` });
}

/** Students by their points. @param {number} index That of the problem, or -1 for totals. */
function histogram(index) {
  const [top, counts] = [topPoints(index), Array(11).fill(0)];
  for (const points of gradedPoints(index)) counts[bandOf(points, top)] += 1;
  const tallest = Math.max(1, ...counts);
  const column = (/** @type {number} */ count, /** @type {number} */ band) => {
    const title = `${bandName(band, top)} points: ${plural(count, "student")}`;
    const parts = [
      html("span", { class: "column" }, [
        count > 0 && String(count),
        bar("height", count / tallest),
      ]),
      // A bar's label is where its range starts. The last bar is full marks alone.
      html("span", { class: band < 10 ? "quiet edge" : "quiet" }, [
        band % 2 ? "\u00a0" : rounded((band * top) / 10),
      ]),
    ];
    const place = listOf({ problem: problems[index]?.id, band: String(band) });
    return count ? link(place, parts, { title, "aria-label": title }) : html("span", {}, parts);
  };
  return html("div", { class: "histogram" }, counts.map(column));
}

/** One bar that the outcomes on a problem share, over their counts. @param {number} index */
function outcomeBar(index) {
  const [pieces, counts] = [html("div", { class: "pieces" }), html("div", { class: "counts" })];
  for (const [outcome, [, inWords]] of Object.entries(OUTCOMES)) {
    const count = students.filter((student) => student.work[index].outcome === outcome).length;
    if (!count) continue;
    const [place, title] = [
      listOf({ problem: problems[index].id, show: outcome }),
      `${count} ${inWords}`,
    ];
    const attributes = { class: outcome, style: `flex-grow: ${count}`, title, tabindex: -1 };
    pieces.append(link(place, [], attributes));
    counts.append(link(place, [title], { class: outcome }));
  }
  return html("div", { class: "outcomes" }, [pieces, counts]);
}

/** @param {{place: Place, label: Child[], count: number}[]} rows The largest first. */
function ranking(rows, longest = rows[0].count) {
  const row = (/** @type {typeof rows[0]} */ { place, label, count }) =>
    link(place, [
      html("b", {}, [String(count)]),
      html("span", {}, [bar("width", count / longest)]),
      html("span", {}, label),
    ]);
  return html("div", { class: "ranking" }, rows.map(row));
}

/** The height of a share of the limit, on a logarithmic scale. @param {number} share */
function level(share) {
  const scaled = Math.log(Math.min(2, Math.max(0.001, share)) / 0.001) / Math.log(2000);
  return PLOT.height - PLOT.bottom - scaled * (PLOT.height - PLOT.top - PLOT.bottom);
}

/** @param {number} share */
function percent(share) {
  return `${Number((share * 100).toPrecision(2))}%`;
}

/** @param {number} x @param {number} y @param {string} text @param {string} anchor */
function label(x, y, text, anchor) {
  return svg("text", { x, y, "text-anchor": anchor }, [ending(text)]);
}

/** @param {string[]} cases */
function usageAxes(cases) {
  const [left, right, below] = [PLOT.left, PLOT.width - PLOT.right, PLOT.height - 5];
  const grid = [0.001, 0.01, 0.1, 1].flatMap((share) => [
    svg("path", { class: share === 1 ? "limit" : "grid", d: `M${left} ${level(share)}H${right}` }),
    label(left - 6, level(share) + 4, share === 1 ? "limit" : percent(share), "end"),
  ]);
  const last = cases.length > 1 && label(right, below, cases[cases.length - 1], "end");
  return [...grid, label(left, below, cases[0] ?? "", "start"), last];
}

/**
 * Use on each case as a share of the submission's own limit, which differs by language.
 * @param {number} index That of the problem. @param {1 | 2} field Time or memory.
 */
function usage(index, field) {
  const limitOf = (/** @type {Submission} */ one) =>
    field === 1 ? one.time_limit_ms : one.memory_limit_kib;
  const { cases } = problems[index];
  const joined = Math.ceil(cases.length / MAX_COLUMNS);
  const step = (PLOT.width - PLOT.left - PLOT.right) / Math.ceil(cases.length / joined);
  const marks = [];
  for (let first = 0; first < cases.length; first += joined) {
    const runs = students.flatMap((student) =>
      student.work[index].cases.slice(first, first + joined).flatMap((run, offset) => {
        const share = run[field] / limitOf(student.work[index]);
        const wasStopped = student.work[index].stopped.includes(first + offset);
        return run[0] === "SKIP" ? [] : { student, name: cases[first + offset], share, wasStopped };
      }),
    );
    const most = runs.sort((a, b) => a.share - b.share).at(-1);
    if (!most) continue;
    const [x, median] = [PLOT.left + (first / joined + 0.5) * step, runs[runs.length >> 1].share];
    const href = addressOf({ ...placeOf(most.student, index), case: most.name });
    const middle = runs[runs.length >> 1];
    const amount = (/** @type {typeof most} */ run) =>
      `${run.wasStopped ? "stopped at " : ""}${percent(run.share)}`;
    marks.push(
      svg("a", { class: "mark", href }, [
        svg("title", {}, [`${most.name}: median ${amount(middle)}, most ${amount(most)}`]),
        svg("path", { d: `M${x} ${level(runs[0].share)}V${level(most.share)}` }),
        most.wasStopped &&
          svg("path", { class: "stopped", d: `M${x} ${level(most.share)}m-4 3l4 -7l4 7` }),
        !middle.wasStopped && svg("circle", { cx: x, cy: level(median), r: Math.min(4, step / 3) }),
      ]),
    );
  }
  const least = students.reduce((low, own) => Math.min(low, limitOf(own.work[index])), Infinity);
  const spread =
    students.length > 1 ? " A dot is the median. Click it to see who used the most." : "";
  const limit = field === 1 ? duration(least) : size(least);
  const hasStops = students.some(({ work }) => work[index].stopped.length > 0);
  const stops = hasStops ? " An arrow marks a run that was stopped, and needs more." : "";
  return figure(
    field === 1 ? "Time" : "Memory",
    `Each case against the limit of ${limit}.${spread}${stops}`,
    svg("svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}` }, [...usageAxes(cases), ...marks]),
  );
}

/** @param {number} index That of the problem. */
function usageSection(index) {
  const charts = html("div", { class: "columns" }, [usage(index, 1), usage(index, 2)]);
  return section("usage", "Time and memory", [charts]);
}
