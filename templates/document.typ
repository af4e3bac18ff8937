// A document as a paper. `publish/typst_pdf.py` prepares the data, and `styles/print.css` is its twin.
#let data = json(bytes(sys.inputs.data))
#let settings = data.settings
#let body-size = settings.fontSize * 1pt
#let code-size = settings.codeSize * 1pt

#let ink = rgb("#1c1b19")
#let faint = rgb("#66625b")
#let rule = rgb("#cfcabf")
#let accent = rgb("#1d4f91")
#let alarm = rgb("#a32015")
#let tones = (good: rgb("#1f6b3a"), warning: rgb("#8a4a0b"), bad: alarm)
#let colours = (
  keyword: rgb("#7a2a6b"), type: rgb("#7a2a6b"), comment: faint, doc: rgb("#3f6637"), string: rgb("#8a4a0b"),
  number: rgb("#8a4a0b"), attr: faint, sorry: alarm, variable: faint,
)

// A long word comes in pieces, between which a line may break.
#let words(pieces) = if pieces.len() == 1 { pieces.first() } else { pieces.map(text).join(box()) }
// As one script, a line with Greek letters is shaped in one go.
#let mono = text.with(font: "JuliaMono", features: (calt: 0), kerning: false, script: "latn", hyphenate: false, style: "normal", weight: "regular")

#set document(title: data.title.join(), author: if data.author == "" { () } else { data.author }, date: none)
#set text(font: ("Libertinus Serif", "JuliaMono"), fallback: false, size: body-size, fill: ink, lang: "en", cjk-latin-spacing: none)
#set par(justify: true, leading: 0.6em, spacing: 0.75em, justification-limits: (tracking: (min: -0.01em, max: 0.02em)))
#show math.equation: set text(font: ("New Computer Modern Math", "JuliaMono"))
#set list(indent: 0.6em)
#set enum(indent: 0.3em)
#set page(
  paper: if settings.paper == "letter" { "us-letter" } else { "a4" },
  margin: (x: settings.margin * 1mm, y: calc.max(settings.margin, 16) * 1mm),
  header: context if here().page() > 1 {
    set text(size: 0.8em, fill: faint)
    set par(justify: false)
    grid(columns: (1fr, auto), gutter: 2em, align: bottom,
      emph(words(data.title)), mono(size: 0.8em, data.fingerprint))
  },
  footer: context align(center, text(size: 0.9em, str(here().page()))),
)

// Drawn, not typed, so that it is not copied with the code.
#let hanging-mark(columns) = box(width: columns * 0.6em, height: 0.6em, place(right, dx: -0.45em, pdf.artifact(curve(
  stroke: (paint: faint, thickness: 0.4pt, cap: "round", join: "round"),
  curve.move((0em, -0.05em)), curve.line((0em, 0.35em)), curve.line((0.7em, 0.35em)),
  curve.move((0.5em, 0.18em)), curve.line((0.7em, 0.35em)), curve.line((0.5em, 0.52em)),
))))

// Only a declaration is shaded, so that an example in its docstring is not taken for it.
#let listing(lines, size: code-size, shaded: false, sticky: false) = block(
  width: 100%, inset: (left: 7pt, y: if shaded { 6pt } else { 2pt }), spacing: 0.7em,
  fill: if shaded { rgb("#f7f5f0") }, radius: 1.5pt,
  breakable: lines.len() > 8, sticky: sticky,
  mono(size: size, par(justify: false, leading: 0.58em, linebreaks: "simple", lines.map(((hang, runs)) => {
    if hang > 0 { hanging-mark(hang) }
    for (kind, piece, target) in runs {
      if target != none { link(label(target), text(fill: accent, piece)) }
      else if kind == "" { piece }
      else if kind == "removed" { highlight(fill: rgb("#f9e2de"), top-edge: 0.9em, bottom-edge: -0.25em, strike(stroke: 0.3pt, text(fill: alarm, piece))) }
      else if kind == "added" { h(0.1em); highlight(fill: rgb("#dff0e1"), stroke: 0.3pt + tones.good, top-edge: 0.9em, bottom-edge: -0.25em, text(fill: tones.good, piece)) }
      else if kind == "elided" { highlight(fill: rgb("#e2ddd0"), extent: 0.1em, radius: 0.2em, top-edge: 0.55em, bottom-edge: -0.2em, piece) }
      else { text(fill: colours.at(kind), piece) }
    }
  }).join(linebreak()))),
)

#let formula(source, alt, block: false) = math.equation(eval(source, mode: "math").body, alt: alt, block: block)

#let inlines(items) = for (kind, content, target, em, bold, address, tone) in items {
  let piece = if kind == "text" and target == none { words(content) }
    else if kind == "text" { link(label(target), text(fill: accent, words(content))) }
    else if kind == "br" { linebreak() }
    else if kind == "math" { formula(content, target) }
    else if target == none { mono(size: 0.8em, words(content)) }
    else { link(label(target), mono(size: 0.8em, fill: accent, words(content))) }
  if em { piece = emph(piece) }
  if bold { piece = strong(piece) }
  if tone != "" { piece = text(fill: tones.at(tone), piece) }
  if address == none { piece } else { link(address, text(fill: accent, piece)) }
}

#let prose(blocks) = for (index, each) in blocks.enumerate() {
  // A receipt never opens a page alone, nor does a listing leave its caption behind.
  if each.t == "p" and index + 1 < blocks.len() and blocks.at(index + 1).t in ("summary", "code") { block(sticky: true, par(inlines(each.inlines))) }
  else if each.t == "p" { par(inlines(each.inlines)) }
  else if each.t == "figure" {
    layout(room => block(width: 100%, breakable: false, spacing: 1em, align(center, {
      let shrink = calc.min(1, (room.width.pt() - 4) / each.width, 450 / each.height)
      box(stroke: 0.5pt + faint, inset: 1pt, image("/" + each.file, width: shrink * each.width * 1pt, alt: each.alt))
      block(above: 0.6em, text(size: 0.85em, fill: faint, inlines(each.inlines)))
    })))
  }
  else if each.t == "summary" { par(text(size: 0.88em, fill: faint, inlines(each.inlines))) }
  else if each.t == "heading" { block(sticky: true, above: 1em, strong(inlines(each.inlines))) }
  else if each.t == "code" { listing(each.lines, size: each.size * 1pt) }
  else if each.t == "declaration" { listing(each.lines, shaded: true) }
  else if each.t == "field" {
    set par(justify: false)
    set text(hyphenate: false)
    let opens-with-code = each.blocks.first().t == "code"
    block(spacing: 0.65em, grid(columns: (6.6em, 1fr),
      pad(top: 0.07em, text(size: 0.9em, fill: tones.at(each.tone, default: faint), smallcaps(each.label))),
      pad(left: if opens-with-code { -7pt } else { 0pt }, top: if opens-with-code { -1pt } else { 0pt }, prose(each.blocks))))
  }
  else if each.t == "math" {
    layout(room => {
      let shown = formula(each.source, each.alt, block: true)
      let width = measure(shown).width
      block(width: 100%, if width > room.width { scale(room.width / width * 100%, reflow: true, box(width: width, shown)) } else { shown })
    })
  }
  else if each.t == "list" {
    let items = each.items.map(item => [#prose(item)])
    if each.start == none { list(spacing: 0.65em, ..items) } else { enum(start: each.start, spacing: 0.65em, ..items) }
  }
  else if each.t == "quote" { block(inset: (left: 1em, y: 0.2em), stroke: (left: 0.6pt + rule), prose(each.blocks)) }
  else if each.t == "table" {
    set par(justify: false)
    set text(size: each.scale * 1em)
    let sides = (left: left, center: center, right: right)
    let (header, ..rows) = each.rows.map(row => row.map(cell => [#inlines(cell)]))
    block(width: 100%, breakable: rows.len() > 8, align(center, table(
      columns: if each.shares == none { each.align.len() } else { each.shares.map(share => share * 1fr) },
      align: each.align.map(side => sides.at(side)), stroke: none, inset: (x: 0.55em, y: 0.36em),
      table.header(table.hline(stroke: 0.7pt), ..header, table.hline(stroke: 0.35pt)),
      ..rows.flatten(), table.hline(stroke: 0.7pt),
    )))
  }
  else { line(length: 100%, stroke: 0.4pt + rule) }
}

// Headings are there for the bookmarks and tags. What surrounds each one gives it its look.
#show heading: it => it.body
#show heading: set text(size: body-size, weight: "regular")

#let section(part) = {
  let size = (1.35, 1.15, 1.0, 1.0).at(part.level - 1) * body-size
  let title = [#if part.number != "" [#part.number#"\u{2003}"]#words(part.title)]
  set par(justify: false)
  block(sticky: true, above: if part.level == 1 { 2.2em } else { 1.9em }, below: 0em, if part.t == "section" {
    [#heading(level: part.level, text(size: size, weight: "bold", hyphenate: false, title))#label(part.label)]
  } else {
    text(size: size, strong(title)) + text(fill: faint, emph[ (continued)])
  })
}

#let entry(part) = {
  block(sticky: true, width: 100%, above: 1.55em, below: 0.7em, {
    set par(justify: false)
    set text(hyphenate: false)
    let title = [#strong(part.caption)#"\u{2002}"#mono(size: 0.85em, words(part.name))]
    let head = [#heading(level: part.level, title)#label(part.label)]
    let location = text(size: 0.75em, fill: faint, words(part.location))
    // A grid is far slower.
    if part.one-line { head; place(top + right, dy: 0.16em, location) }
    else { grid(columns: (1fr, auto), column-gutter: 1.5em, align: (left, right), head, pad(top: 0.16em, location)) }
  })
  if part.doc != () { block(sticky: part.short-doc, spacing: 0.7em, width: 100%, prose(part.doc)) }
  listing(part.code, shaded: true, sticky: part.code.len() <= 8 and (part.assumptions, part.remarks) != (none, none))
  if part.assumptions != none { block(above: 0.55em, text(size: 0.9em, fill: alarm, hyphenate: false, words(part.assumptions))) }
  if part.remarks != none { block(above: 0.55em, text(size: 0.85em, fill: faint, emph(words(part.remarks)))) }
  prose(part.after)
  if part.review != () { text(size: 0.92em, prose(part.review)) }
}

#let contents-line(each) = block(
  above: if each.section and each.depth == 0 { 0.95em } else { 0.55em }, below: 0.55em,
  inset: (left: each.depth * 0.9em), sticky: false, breakable: false,
  link(label(each.label), {
    let title = [#if each.number != "" [#each.number#h(0.6em)] else if each.section { h(2.2em) }#words(each.title)]
    if not each.section { mono(size: 0.8em, title) } else if each.depth == 0 { strong(title) } else { title }
    box(width: 1fr, inset: (x: 0.4em), pdf.artifact(line(length: 100%, stroke: (paint: faint, thickness: 0.6pt, cap: "round", dash: (0pt, 4pt)))))
    context str(locate(label(each.label)).page())
  }),
)

#align(center, {
  set par(justify: false)
  v(1.2em)
  show title: set text(size: 1.9 * body-size, weight: "regular", hyphenate: false)
  title(words(data.title))
  if data.author != "" { block(above: 1.5em, text(size: 1.1em, data.author)) }
})

#if data.notice != none { align(center, block(above: 1.4em, text(size: 0.9em, fill: tones.warning, emph(words(data.notice))))) }

#if data.lead != () { block(above: 2em, width: 100%, prose(data.lead)) }

#block(above: if data.lead == () { 2em } else { 1.2em }, below: 1.2em, width: 100%, inset: (y: 0.7em), stroke: (y: 0.5pt + ink), {
  set text(size: 0.9em, hyphenate: false)
  set par(justify: false)
  grid(columns: (auto, 1fr), column-gutter: 1.4em, row-gutter: 0.62em, ..data.card.map(((name, value, is-code)) => (
    smallcaps(text(fill: faint, name)), if is-code { mono(size: 0.85em, words(value)) } else { words(value) },
  )).flatten())
})

#for gap in data.gaps { par(text(size: 0.9em, [#strong[Gap.] #words(gap)])) }

#if data.contents != () {
  block(sticky: true, above: 1.6em, below: 1em, text(size: 1.15em, strong[Contents]))
  set text(size: 0.92em, hyphenate: false)
  set par(justify: false)
  let lines = data.contents.map(contents-line)
  // Typst does not balance columns, so a list that fits on the first page is split here.
  if lines.len() <= 64 {
    let half = calc.ceil(lines.len() / 2)
    if half > 1 and half < lines.len() and data.contents.at(half - 1).section and data.contents.at(half).depth > data.contents.at(half - 1).depth { half -= 1 }
    grid(columns: (1fr, 1fr), gutter: 2.4em, lines.slice(0, half).join(), lines.slice(half).join())
  } else {
    columns(2, gutter: 2.4em, lines.join())
  }
  v(0.6em)
}

#for part in data.parts {
  if part.t == "entry" { entry(part) } else if part.t == "note" { v(0.9em, weak: true); prose(part.doc) } else {
    section(part)
    if part.after != () { v(0.9em, weak: true); prose(part.after) }
  }
}

#set par(justify: false)
#for each in data.closing {
  if each.t == "heading" { block(sticky: true, above: 2em, below: 0.9em, text(size: 1.15em, strong(inlines(each.inlines)))) } else { prose((each,)) }
}
