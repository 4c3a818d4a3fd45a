// <course-print>: prints the page as a worksheet or with its answers. worksheet.css does the rest.

const { dataset } = document.documentElement;

class CoursePrint extends HTMLElement {
  connectedCallback() {
    for (const button of this.querySelectorAll("button")) {
      button.addEventListener("click", async () => {
        dataset.coursePrint = button.value;
        // `print()` would not let them finish.
        const charts = [...document.querySelectorAll("course-chart")];
        await Promise.all(charts.map((chart) => chart.drawForPaper()));
        print();
      });
    }
  }
}

addEventListener("afterprint", () => delete dataset.coursePrint);
customElements.define("course-print", CoursePrint);
