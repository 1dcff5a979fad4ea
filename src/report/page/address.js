// The address says all that is shown, so that reload, Back and a pasted link give the same view.

/** @typedef {Record<string, string | undefined>} Place */

const PAGE_ROWS = 50;
/** On paper, no list is cut into pages. */
const medium = { isPaper: false };

/** @param {string} hash @returns {Place} */
function placeIn(hash) {
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

function here() {
  return placeIn(location.hash);
}

/** @param {Place} place */
function addressOf(place) {
  const pairs = Object.entries(place).flatMap(([key, value]) => (value ? [[key, value]] : []));
  return `#${new URLSearchParams(pairs)}`;
}

/** @param {Place} place @param {Child[]} children @param {Attributes} attributes */
function link(place, children, attributes = {}) {
  return html("a", { href: addressOf(place), ...attributes }, children);
}

/** @param {Student} student @param {number} index That of the problem. @returns {Place} */
function placeOf(student, index) {
  const from = originOf(here());
  return { view: "submission", student: student.name, problem: problems[index].id, from };
}

/**
 * The address of the list that a submission was opened from. Previous and next follow that list.
 * @param {Place} place
 */
function originOf(place) {
  return place.view === "students" ? addressOf({ ...place, page: "" }) : place.from;
}

/** The list of students, narrowed. @param {Place} filters @returns {Place} */
function listOf(filters) {
  return { view: "students", ...filters };
}

/**
 * The rows of the present page, and the links to other pages for above and below the rows.
 * @template T @param {T[]} all @returns {[T[], Child, Child]}
 */
function paged(all) {
  if (medium.isPaper || all.length <= PAGE_ROWS) return [all, null, null];
  const last = Math.ceil(all.length / PAGE_ROWS);
  const page = Math.min(last, Math.max(1, Math.floor(Number(here().page)) || 1));
  const rows = all.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS);
  const first = (page - 1) * PAGE_ROWS;
  const pager = (/** @type {string} */ suffix) => {
    const turn = (/** @type {string} */ text, /** @type {number} */ to) =>
      to >= 1 && to <= last
        ? link({ ...here(), page: String(to) }, [text], { id: text.toLowerCase() + suffix })
        : html("span", { class: "quiet" }, [text]);
    const range = html("span", {}, [`${first + 1}–${first + rows.length} of ${all.length}`]);
    const links = [turn("Previous", page - 1), range, turn("Next", page + 1)];
    return html("nav", { class: "pager", "aria-label": "Pages" }, links);
  };
  return [rows, pager(""), pager("-below")];
}
