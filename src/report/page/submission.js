// One submission in full: compiler output, groups, cases with their diffs, and source.

/** @param {string} text @param {Children} lines */
function block(text, lines = []) {
  return html("pre", { tabindex: 0 }, [...lines, text]);
}

/** @param {Submission["notes"][number] | undefined} note @param {boolean} isOpen */
function caseNote(note, isOpen) {
  if (!note) return "";
  const [message, diff, detail] = note;
  if (!diff.length && !detail) return message;
  const marks = { both: " ", expected: "-", actual: "+" };
  const lines = diff.map(({ side, line, text }) => html("span", { class: side }, [`${marks[side]} ${line}   ${text}`]));
  return html("details", isOpen ? { open: "" } : {}, [html("summary", {}, [message]), block(detail, lines)]);
}

/** @param {number} score @param {number | null} most */
function outOf(score, most) {
  return most === null ? rounded(score) : `${rounded(score)} / ${rounded(most)}`;
}

/** @param {Submission} one @param {Problem} problem */
function submissionView(one, problem) {
  const facts = [one.file, one.language, one.verdict === "JE" ? "no grade yet" : `${outOf(one.score, one.max_score)} points`];
  const parts = [
    html("h2", {}, [`${one.student}: ${problem.id} ${problem.title}`]),
    html("p", {}, [badge(one.verdict), ` ${facts.filter(Boolean).join(" · ")}`]),
  ];
  if (one.remark) parts.push(html("p", {}, [one.remark]));
  if (one.compiler_output) parts.push(html("h3", {}, ["Compiler output"]), block(one.compiler_output));
  if (one.cases.some(([verdict]) => verdict !== "SKIP")) {
    if (one.groups.length) {
      const rows = one.groups.map((group) => [group.name, badge(group.verdict), `${group.passed} of ${group.cases}`, outOf(group.score, group.max_score)]);
      parts.push(html("h3", {}, ["Groups"]), table(["Group", "Verdict", "Passed", "Points"], rows));
    }
    const firstFailure = one.cases.findIndex(([verdict]) => hasFailed(verdict));
    const rows = one.cases.map(([verdict, ms, kib], index) => {
      const measure = (/** @type {string} */ text) => html("span", { class: "measure" }, [verdict === "SKIP" ? "" : text]);
      return [problem.cases[index], badge(verdict), measure(duration(ms)), measure(size(kib)), caseNote(one.notes[index], index === firstFailure)];
    });
    const cases = table(["Case", "Verdict", "Time", "Memory", "Message (- expected, + got)"], rows);
    parts.push(html("h3", {}, ["Cases"]), html("div", { class: "scroll" }, [cases]));
  }
  for (const { name, text } of one.sources) {
    const numbered = text.split("\n").map((line, index) => `${String(index + 1).padStart(4)}  ${line}`);
    parts.push(html("h3", {}, [name]), block(numbered.join("\n")));
  }
  return parts;
}
