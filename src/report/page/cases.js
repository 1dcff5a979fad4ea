// A submission's cases: those that lost points first, then those with text to show, then the rest.

const FOR_ROOM = "(left out to keep this file small)";

/** @param {DiffLine} row */
function diffLine({ side, line, text, mark }) {
  const signs = { both: " ", expected: "-", actual: "+" };
  const [from, to] = mark ?? [0, 0];
  const piece = (/** @type {number[]} */ ...ends) => [...text].slice(...ends).join("");
  const start = `${signs[side]} ${line}   ${piece(0, from)}`;
  return html("span", { class: side }, [start, html("u", {}, [piece(from, to)]), piece(to)]);
}

/** @param {Printed} printed @param {string} verdict */
function outputPane(printed, verdict) {
  const wasStopped = ["RE", "TLE", "MLE"].includes(verdict);
  const ifEmpty = wasStopped ? "(nothing; output that was not flushed is lost)" : "(nothing)";
  const text = printed.output_part ?? printed.output;
  return pane("Output", text, printed.omitted ? FOR_ROOM : ifEmpty);
}

/** @param {string} dialogue Each line starts with a mark for its speaker. */
function dialoguePane(dialogue) {
  return pane("Dialogue", dialogue.replace(/^> /gm, "program: ").replace(/^< /gm, "judge:   "));
}

/** @param {Submission} one @param {Problem} problem @param {number} index */
function caseBody(one, problem, index) {
  const [details, name] = [one.details[index], problem.cases[index]];
  const preview = Object.hasOwn(problem.previews ?? {}, name) && problem.previews?.[name];
  const { hint, diff = [], tail, printed } = details ?? {};
  const stderr = printed?.stderr && pane("Standard error", printed.stderr);
  const hasCrashed = one.cases[index][0] === "RE";
  return [
    hasCrashed && stderr,
    hint && html("p", { class: "hint" }, [`Hint: ${hint}`]),
    diff.length > 0 && html("h4", {}, ["First difference (- expected, + got)"]),
    diff.length > 0 && html("pre", { class: "diff" }, diff.map(diffLine)),
    preview && preview.arguments && pane("Arguments", preview.arguments),
    panes(
      preview && pane("Input", preview.input),
      preview && pane("Expected", printed?.expected_part ?? preview.expected),
      printed && !printed.dialogue && outputPane(printed, one.cases[index][0]),
    ),
    printed?.dialogue && dialoguePane(printed.dialogue),
    !hasCrashed && stderr,
    tail && pane("At the end", tail),
    ...((preview && preview.whole) || []).map(([title, text]) => folded([title], [pane("", text)])),
    hasLost(one, index) &&
      !(details && preview) &&
      quiet("The rest of this case is left out to keep the page small. `grader run -v` shows it."),
  ];
}

/** @param {Submission} one @param {Problem} problem @param {string | undefined} chosen */
function casesSection(one, problem, chosen) {
  const indices = [...one.cases.keys()];
  const lost = indices.filter((index) => hasLost(one, index));
  const unharmed = indices.filter((index) => !hasLost(one, index));
  const withText = unharmed.filter((index) => one.details[index]?.printed);
  const others = unharmed.filter((index) => !one.details[index]?.printed);
  // The case that gave the submission its verdict comes first.
  const isDecisive = (/** @type {number} */ index) => caseVerdict(one, index) === one.outcome;
  const cards = [...new Set([...lost.filter(isDecisive).slice(0, 1), ...lost, ...withText])];
  const wanted = problem.cases.indexOf(chosen ?? "");
  const use = (/** @type {number} */ index) => {
    const [verdict, ms, kib] = one.cases[index];
    return html("span", { class: "quiet" }, [
      one.stopped.includes(index) && "stopped after ",
      verdict !== "SKIP" && `${duration(ms)}, ${size(kib)}`,
    ]);
  };
  const name = (/** @type {number} */ index) =>
    html("b", index === wanted ? { id: "chosen" } : {}, [problem.cases[index]]);
  const card = (/** @type {number} */ index) =>
    folded(
      [
        badge(caseVerdict(one, index)),
        " ",
        name(index),
        " ",
        use(index),
        " ",
        one.details[index]?.message,
      ],
      caseBody(one, problem, index),
      index === (cards.includes(wanted) ? wanted : cards[0]),
    );
  const row = (/** @type {number} */ index) => [
    name(index),
    badge(caseVerdict(one, index)),
    use(index),
    one.details[index]?.message,
  ];
  const count = (/** @type {number[]} */ among, /** @type {string} */ verdict) =>
    among.filter((index) => one.cases[index][0] === verdict).length;
  const passed = count(others, "AC");
  const rest = others.length > passed ? `, ${others.length - passed} not compared or not run` : "";
  const compared = indices.length - count(indices, "RAN");
  const partial = one.partial.length ? ` (${one.partial.length} for part credit)` : "";
  const tally = `${count(indices, "AC")} of ${compared} passed${partial}`;
  return section("cases", `Cases: ${compared ? tally : "no answers to compare"}`, [
    ...cards.map(card),
    others.length > 0 &&
      folded(
        [`${passed} passed${rest}`],
        [table(["Case", "Verdict", "Use", "Message"], others.map(row))],
        others.includes(wanted),
      ),
  ]);
}
