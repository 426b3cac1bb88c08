for (const chart of document.querySelectorAll(".chart")) {
  const { data, layout } = JSON.parse(chart.firstElementChild.textContent);
  Plotly.newPlot(chart, data, layout, { displayModeBar: false, responsive: true });
}

for (const listing of document.querySelectorAll(".listing")) {
  const body = listing.querySelector("tbody");
  const rows = [...body.rows];
  const [search, ...limits] = listing.querySelectorAll("input");
  const number = (row, column) => Number(row.cells[column].dataset.number ?? -Infinity);

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const text = row.textContent.toLowerCase();
      const fails = (limit) => limit.value !== "" && number(row, limit.dataset.column) < limit.valueAsNumber;
      row.hidden = !words.every((word) => text.includes(word)) || limits.some(fails);
    }
    listing.querySelector("output").value = `${rows.filter((row) => !row.hidden).length.toLocaleString("en")} shown`;
  }
  listing.addEventListener("input", filter);
  filter();

  const headings = listing.querySelectorAll("th");
  headings.forEach((heading, column) => heading.addEventListener("click", () => {
    const isNumber = heading.classList.contains("number");
    const descends = heading.ariaSort ? heading.ariaSort === "ascending" : isNumber;
    const compare = isNumber
      ? (a, b) => number(a, column) - number(b, column) || 0
      : (a, b) => a.cells[column].textContent.localeCompare(b.cells[column].textContent);
    headings.forEach((each) => each.removeAttribute("aria-sort"));
    heading.ariaSort = descends ? "descending" : "ascending";
    body.append(...[...rows].sort(descends ? (a, b) => compare(b, a) : compare));
  }));
}
