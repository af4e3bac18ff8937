// Two pages for each formula: the whole of it, then only what lies above the baseline.
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set text(size: 10pt)
#show math.equation: set text(font: ("New Computer Modern Math", "JuliaMono"), fallback: false)

#for (source, is-displayed) in json(bytes(sys.inputs.data)) {
  let formula = eval(source, mode: "math")
  if is-displayed { formula = $display(formula)$ }
  // A formula may hang below its edge by most of the leading.
  for (edge, inset, leading) in (("bounds", 0.5pt, 0em), ("baseline", (top: 0.5pt), 1000em)) {
    set text(top-edge: "bounds", bottom-edge: edge)
    set par(leading: leading)
    page(box(inset: inset, formula))
  }
}
