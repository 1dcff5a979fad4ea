// Appended to a report: uses the page as a person would, and leaves what it saw in the title.
{
  const texts = (selector) =>
    [...document.querySelectorAll(selector)].map((node) => node.textContent);
  const names = () => texts("#students tbody th");
  const type = (id, value, event) =>
    Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event(event));
  const seen = { first: names().slice(0, 2), rows: names().length, charts: texts("figure h3") };
  if (seen.rows > 1) {
    document.getElementById("next").click();
    seen.secondPage = names().length;
    document.getElementById("sort-1").click();
    seen.best = names()[0];
    seen.focus = document.activeElement.id;
    type("verdict-filter", "CE", "change");
    seen.uncompiled = names();
    type("verdict-filter", "", "change");
    type("name-filter", "IMG", "input");
    document.querySelector("#students tbody button").click();
    seen.isOpen = document.getElementById("details").open;
  }
  seen.blocks = texts("pre").join("\n");
  const paper = () => getComputedStyle(document.body).backgroundColor;
  const before = paper();
  document.getElementById("theme").click();
  seen.themeChanged = paper() !== before;
  seen.injected = document.querySelectorAll("img, marquee").length;
  document.title = encodeURIComponent(JSON.stringify(seen));
}
