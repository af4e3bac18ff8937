// Typesets this page's document with other settings, through the server's queue.
function openExport() {
  const settings = JSON.parse(document.body.dataset.settings), told = element("p", { role: "status" });
  const dialog = form("Export", [
    choice("Paper", "paper", ["a4", "letter"], settings.paper),
    input("Margin, in mm", "margin", { type: "number", min: 10, max: 40, step: "any", required: true, value: settings.margin }),
    choice("Text, in points", "fontSize", [10, 11, 12], settings.fontSize),
    input("Code, in points", "codeSize", { type: "number", min: 6, max: 12, step: 0.5, required: true, value: settings.codeSize }),
    input("Table of contents", "contents", { type: "checkbox", checked: settings.contents }),
    told,
  ], {
    async Typeset({ paper, margin, fontSize, codeSize, contents }) {
      const chosen = { paper, margin: Number(margin), fontSize: Number(fontSize), codeSize: Number(codeSize), contents: Boolean(contents) };
      const progress = (words) => told.replaceChildren(element("progress", { ariaLabel: words }), ` ${words}`);
      progress("Composing…");
      let answer;
      try {
        answer = await call("agent/export", { view: viewHere, target: targetHere, settings: chosen }, `page ${pageId}`);
        while (answer.next && dialog.open) {
          progress(answer.job.waiting ? "Waiting in the queue…" : "Typesetting…");
          await pause(0.4);
          answer = await call(`agent/export/job?id=${answer.job.id}`);
        }
      } finally { told.replaceChildren(); }
      if (answer.job.error) throw new Error(answer.job.error);
      const links = Object.entries({ pdf: "PDF", typ: "Typst source", zip: "Source with fonts" })
        .map(([what, label]) => element("a", { className: "download", href: new URL(`.${answer.files?.[what]}`, root) }, label));
      told.append(`${answer.job.pages} ${answer.job.pages === 1 ? "page" : "pages"}: `, ...links.flatMap((link) => [link, " "]));
      return true;
    },
  });
}

if (viewHere || targetHere) document.querySelector("p.downloads")?.append(button("Export…", openExport, { className: "download" }));
