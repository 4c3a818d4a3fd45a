// Mermaid answers with a promise, so one call of `draw` starts a drawing and the next collects it.

mermaid.initialize({ deterministic: true, gantt: { useWidth: 700 } });

let answer;

// biome-ignore lint/correctness/noUnusedVariables: diagrams.py calls it
function draw(request) {
  if (request) {
    answer = { error: "Mermaid did not finish." };
    mermaid.render(...JSON.parse(request)).then(
      (drawing) => {
        answer = drawing;
      },
      ({ shortMessage, message, line }) => {
        answer = { error: shortMessage ?? message, line };
      },
    );
  }
  return JSON.stringify(answer);
}
