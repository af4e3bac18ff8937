// Two pages for each formula: the whole of it, then only what lies above the baseline.
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set text(size: 10pt)
#show math.equation: set text(font: ("New Computer Modern Math", "JuliaMono"), fallback: false)

#for (source, display) in json(bytes(sys.inputs.data)) {
  let formula = eval(source, mode: "math")
  if display { formula = $display(formula)$ }
  for (edge, inset) in (("bounds", 0.5pt), ("baseline", (top: 0.5pt))) {
    set text(top-edge: "bounds", bottom-edge: edge)
    set par(leading: 0pt)
    page(box(inset: inset, formula))
  }
}
