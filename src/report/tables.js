// Sorts a table by the column whose heading is clicked. The page reads the same without this.
for (const heading of document.querySelectorAll("thead tr:last-child th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener("click", () => {
    const direction = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.children) other.ariaSort = null;
    heading.ariaSort = direction > 0 ? "ascending" : "descending";
    const body = heading.closest("table").tBodies[0];
    const text = (row) => row.cells[heading.cellIndex].textContent;
    const number = (row) => Number(text(row).replace(/[,%]/g, ""));
    const isEmpty = (row) => ["", "–"].includes(text(row));
    const order = (a, b) =>
      (heading.classList.contains("text") ? 0 : number(a) - number(b)) ||
      text(a).localeCompare(text(b), "en", { numeric: true });
    body.append(...[...body.rows].sort((a, b) => isEmpty(a) - isEmpty(b) || direction * order(a, b)));
  });
}

// Says when a table is wider than the page, and frees a first column that would hide the rest.
const boxes = new ResizeObserver((changes) => {
  for (const { target: box } of changes) {
    box.classList.toggle("overflows", box.scrollWidth > box.clientWidth + 1);
    box.classList.toggle("unpinned", box.querySelector("td")?.offsetWidth > 0.6 * box.clientWidth);
  }
});
for (const box of document.querySelectorAll(".scrolls")) boxes.observe(box);
