// One submission in full: compiler output, groups, cases with their diffs, and source.

/** @param {string} text @param {Children} lines */
function block(text, lines = []) {
  return html("pre", { tabindex: 0 }, [...lines, text]);
}

/** @param {DiffLine} row */
function diffLine({ side, line, text, mark }) {
  const signs = { both: " ", expected: "-", actual: "+" };
  const [from, to] = mark ?? [0, 0];
  const part = (/** @type {number[]} */ ...ends) => [...text].slice(...ends).join("");
  const start = `${signs[side]} ${line}   ${part(0, from)}`;
  return html("span", { class: side }, [start, html("u", {}, [part(from, to)]), part(to)]);
}

/** @param {Note | undefined} note @param {boolean} isOpen */
function caseNote(note, isOpen) {
  if (!note) return "";
  const [message, diff, detail, hint] = note;
  const advice = hint ? `Hint: ${hint}` : "";
  if (!diff.length && !detail) return advice ? `${message}. ${advice}` : message;
  return html("details", isOpen ? { open: "" } : {}, [
    html("summary", {}, [message]),
    block(detail, diff.map(diffLine)),
    advice,
  ]);
}

/** @param {Submission} one */
function explanation({ suspects, repair }) {
  const parts = [];
  if (suspects) parts.push(html("h3", {}, ["Suspects, the likeliest first"]));
  for (const { file, line, reason, source } of suspects ?? []) {
    parts.push(html("p", {}, [`${file}:${line}: ${reason}`]), block(source));
  }
  if (repair) {
    const lines = [
      html("span", { class: "actual" }, [`- ${repair.line}   ${repair.before}`]),
      html("span", { class: "expected" }, [`+ ${repair.line}   ${repair.after}`]),
    ];
    const title = `An edit of ${repair.file} that passes these cases`;
    parts.push(html("h3", {}, [title]), block("", lines));
  }
  return parts;
}

/** @param {number} score @param {number | null} most */
function outOf(score, most) {
  return most === null ? rounded(score) : `${rounded(score)} / ${rounded(most)}`;
}

/** @param {Submission} one @param {Problem} problem */
function submissionView(one, problem) {
  const points =
    one.verdict === "JE" ? "no grade yet" : `${outOf(one.score, one.max_score)} points`;
  const id = one.student_id && `student ${one.student_id}`;
  const facts = [one.file, one.language, points, id, one.late && "late"];
  const parts = [
    html("h2", {}, [`${one.student}: ${problem.id} ${problem.title}`]),
    html("p", {}, [badge(one.verdict), ` ${facts.filter(Boolean).join(" · ")}`]),
  ];
  if (one.remark) parts.push(html("p", {}, [one.remark]));
  if (one.compiler_output)
    parts.push(html("h3", {}, ["Compiler output"]), block(one.compiler_output));
  parts.push(...explanation(one));
  if (one.cases.some(([verdict]) => verdict !== "SKIP")) {
    if (one.groups.length) {
      const rows = one.groups.map((group) => [
        group.name,
        badge(group.verdict),
        `${group.passed} of ${group.cases}`,
        outOf(group.score, group.max_score),
      ]);
      parts.push(html("h3", {}, ["Groups"]), table(["Group", "Verdict", "Passed", "Points"], rows));
    }
    const firstFailure = one.cases.findIndex(([verdict]) => hasFailed(verdict));
    const rows = one.cases.map(([verdict, ms, kib], index) => {
      const measure = (/** @type {string} */ text) =>
        html("span", { class: "measure" }, [verdict === "SKIP" ? "" : text]);
      return [
        problem.cases[index],
        badge(caseVerdict(one, index)),
        measure(duration(ms)),
        measure(size(kib)),
        caseNote(one.notes[index], index === firstFailure),
      ];
    });
    const cases = table(["Case", "Verdict", "Time", "Memory", "Message (- expected, + got)"], rows);
    parts.push(html("h3", {}, ["Cases"]), html("div", { class: "scroll" }, [cases]));
  }
  for (const { name, text } of one.sources) {
    const numbered = text
      .split("\n")
      .map((line, index) => `${String(index + 1).padStart(4)}  ${line}`);
    parts.push(html("h3", {}, [name]), block(numbered.join("\n")));
  }
  return parts;
}
