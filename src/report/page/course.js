// The results, in the shapes of data.rs, and the questions that every view asks of them.

/**
 * @typedef {{side: "both" | "expected" | "actual", line: number, text: string,
 *   mark?: [number, number]}} DiffLine
 * @typedef {{output: string, stderr: string, dialogue?: string, omitted?: boolean,
 *   output_part?: string, expected_part?: string}} Printed
 * @typedef {{message: string, hint: string | null, diff: DiffLine[], tail: string,
 *   printed: Printed | null}} Details
 * @typedef {{reason: string, score: number, max_score: number | null, by_teacher?: boolean}} Step
 * @typedef {{name: string, verdict: string, score: number, max_score: number | null,
 *   passed: number, cases: number}} Group
 * @typedef {{input: string, expected: string, actual: string, verdict: string, message: string,
 *   guessed: boolean}} Counterexample
 * @typedef {{inputs: number, checked: number, guess: string | null, notes: string[],
 *   cases: [input: string, answer: string, catches: number][]}} CrossCheck
 * @typedef {{input: string, expected: string, arguments?: string,
 *   whole?: [title: string, text: string][]}} Preview
 * @typedef {{id: string, title: string, cases: string[], previews: Record<string, Preview> | null,
 *   cross_check: CrossCheck | null}} Problem
 * @typedef {{name: string, id: string | null, total: number | null, steps?: Step[],
 *   work: Submission[]}} Student
 * @typedef {{problem: string, title: string, students: string[]}} Mistake
 *
 * @typedef {object} Submission
 * @property {string} file
 * @property {string | null} language
 * @property {string} outcome A key of OUTCOMES.
 * @property {number | null} score
 * @property {number | null} max_score
 * @property {boolean} late
 * @property {boolean} open It has no true grade until the teacher looks at it.
 * @property {Step[]} steps
 * @property {string | null} remark
 * @property {string} compiler_output Its errors, or else its warnings.
 * @property {number} time_limit_ms
 * @property {number} memory_limit_kib
 * @property {Group[]} groups
 * @property {[name: string, text: string][]} sources
 * @property {{file: string, line: number, column: number, reason: string, source: string}[]}
 *   [suspects]
 * @property {{file: string, line: number, before: string, after: string, checked_on: number,
 *   is_fix: boolean}} [repair]
 * @property {Counterexample} [counterexample]
 * @property {[verdict: string, cpu_ms: number, memory_kib: number][]} cases
 * @property {number[]} partial The indices of the cases that earned part credit.
 * @property {number[]} stopped The indices of the cases on which it was stopped at a limit.
 * @property {Record<number, Details>} details
 */

/**
 * @type {{title: string, problems: Problem[], students: Student[], mistakes: Mistake[],
 *   notices: {student?: string, text: string}[], commands: [purpose: string, line: string][]}}
 */
const course = JSON.parse(part("data").textContent ?? "");
const { problems, students } = course;
const isSingleRun = students.length === 1 && problems.length === 1 && !course.notices.length;

/** Each one's sign in the heat map, and its name. @type {Record<string, [string, string]>} */
const OUTCOMES = {
  AC: ["✓", "accepted"],
  PART: ["½", "part credit"],
  WA: ["W", "wrong answer"],
  TLE: ["T", "time limit"],
  MLE: ["M", "memory limit"],
  OLE: ["O", "output limit"],
  RE: ["R", "runtime error"],
  CE: ["C", "compile error"],
  JE: ["J", "could not be judged"],
  AMBIGUOUS: ["?", "ambiguous"],
  UNREADABLE: ["!", "unreadable"],
  UNRECOGNISED: ["?", "unrecognised"],
  MISSING: ["–", "missing"],
  RAN: ["○", "no answer to compare"],
  SKIP: ["·", "not run"],
};

/** What else the list can be narrowed to. @type {Record<string, [string, Question]>} */
const MARKS = {
  absent: ["absent", (_, student) => isAbsent(student)],
  late: ["late", (one) => one.late],
  open: ["grade held back", (one) => one.open],
  adjusted: [
    "adjusted",
    (one, student) => !!student.steps || one.steps.some((step) => step.by_teacher),
  ],
  refuted: ["accepted, but fails a generated input", (one) => !!one.counterexample],
};

/** @typedef {(one: Submission, student: Student) => boolean} Question */

/** @param {string} outcome */
function badge(outcome) {
  const [, inWords] = OUTCOMES[outcome];
  const text = outcome.length > 4 ? inWords : outcome;
  return html("span", { class: `verdict ${outcome}`, title: inWords }, [text]);
}

/** Part credit counts as a verdict of its own. @param {Submission} one @param {number} index */
function caseVerdict(one, index) {
  return one.partial.includes(index) ? "PART" : one.cases[index][0];
}

/** @param {Submission} one @param {number} index */
function hasLost(one, index) {
  return !["AC", "RAN", "SKIP"].includes(caseVerdict(one, index));
}

/** @param {Submission} one */
function wasRun(one) {
  return one.cases.some(([verdict]) => verdict !== "SKIP");
}

/** -1 if there is none. @param {string | undefined} id */
function problemIndex(id) {
  return problems.findIndex((problem) => problem.id === id);
}

/** On one problem, or in all for an index of -1. @param {Student} student @param {number} index */
function pointsOf(student, index) {
  return index < 0 ? student.total : student.work[index].score;
}

/** The most that could be had, or that anyone has. @param {number} index */
function topPoints(index) {
  const work = index < 0 ? students[0].work : [students[0].work[index]];
  const most = work.reduce((sum, one) => sum + (one.max_score ?? NaN), 0);
  return most || students.reduce((top, own) => Math.max(top, pointsOf(own, index) ?? 0), 0) || 1;
}

/** Whether they handed in nothing, and the teacher gave no points. @param {Student} student */
function isAbsent({ work, steps }) {
  const isUntouched = (/** @type {Submission} */ one) =>
    one.outcome === "MISSING" && !one.steps.some((step) => step.by_teacher);
  return !steps && work.every(isUntouched);
}

/**
 * Whether they count in the means. The same students count for each problem as for the total, so
 * that the problems' means add up. A problem that they skipped counts as 0, as in grades.csv.
 * @param {Student} student
 */
function isGraded(student, index = -1) {
  return !isAbsent(student) && student.total !== null && pointsOf(student, index) !== null;
}

/** The lowest first. @param {number} index */
function gradedPoints(index) {
  const graded = students.filter((student) => isGraded(student, index));
  return graded.map((student) => pointsOf(student, index) ?? 0).sort((a, b) => a - b);
}

/** @param {number[]} values */
function mean(values) {
  return values.length ? values.reduce((sum, value) => sum + value, 0) / values.length : null;
}

/** The tenth of the range that they lie in; 10 is full marks. @param {number} points */
function bandOf(points, top = 1) {
  return Math.min(10, Math.floor((points / top) * 10 + 1e-9));
}

/** @param {number} band @param {number} top */
function bandName(band, top) {
  const start = rounded((band * top) / 10);
  return band < 10 ? `${start} to under ${rounded(((band + 1) * top) / 10)}` : start;
}
