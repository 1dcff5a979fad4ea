// The first view: how the class did, and where the teacher is needed.

/** @param {string} value @param {string} name @param {Place} place */
function keyFigure(value, name, place) {
  return link(place, [html("b", {}, [value]), html("span", { class: "quiet" }, [name])]);
}

function keyFigures() {
  const totals = gradedPoints(-1);
  const middle = totals.slice((totals.length - 1) >> 1, (totals.length >> 1) + 1);
  const count = (/** @type {string} */ mark) =>
    students.filter((student) => student.work.some((one) => MARKS[mark][1](one, student))).length;
  const marked = (/** @type {string} */ show) =>
    count(show) > 0 && keyFigure(String(count(show)), show, listOf({ show }));
  const byTotal = listOf({ sort: "total" });
  return html("div", { class: "figures" }, [
    keyFigure(String(students.length), "students", listOf({})),
    keyFigure(outOf(mean(totals), topPoints(-1)), "mean", byTotal),
    keyFigure(rounded(mean(middle)), "median", byTotal),
    ...["absent", "late", "adjusted"].map(marked),
  ]);
}

function problemsSection() {
  const shares = problems.map((_, index) => (mean(gradedPoints(index)) ?? 0) / topPoints(index));
  const [lowest, highest] = [Math.min(...shares), Math.max(...shares)];
  const row = (/** @type {Problem} */ { id, title }, /** @type {number} */ index) => {
    const solved = students.filter((student) => student.work[index].outcome === "AC").length;
    return html("div", { class: "problem" }, [
      link({ view: "problem", problem: id }, [
        html("b", {}, [id]),
        ` ${title}`,
        shares[index] === lowest && lowest < highest && html("small", {}, ["hardest"]),
      ]),
      html("span", {}, [`${solved} of ${students.length} solved`]),
      html("span", {}, [`mean ${outOf(mean(gradedPoints(index)), topPoints(index))}`]),
      outcomeBar(index),
    ]);
  };
  return section("problems", "Problems", problems.map(row));
}

function overview() {
  const note = quiet("The means and bars leave out absent students and grades that are held back.");
  return [
    keyFigures(),
    attentionSection(),
    problemsSection(),
    html("div", { class: "columns" }, [
      section("spread", "Totals", [histogram(-1), note]),
      mistakesSection(-1),
    ]),
  ];
}
