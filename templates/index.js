// Loads the parts of the site's index as they are needed, and describes a declaration from them.
const root = new URL("..", document.currentScript.src);
const waiting = new Map();
const parts = new Map();
window.proofpress = { deliver: (name, value) => waiting.get(name)(value) };

function part(name) {
  if (!parts.has(name)) {
    parts.set(name, new Promise((resolve, reject) => {
      waiting.set(name, resolve);
      const fail = () => { parts.delete(name); reject(new Error(`${name} cannot be loaded`)); };
      document.head.append(element("script", { src: new URL(`assets/index/${name}.js`, root), onerror: fail }));
    }));
  }
  return parts.get(name);
}

// In the files of names and of texts, each row starts with some characters of the one before.
function whole(rows) {
  let text = "";
  return rows.map(([shared, own, ...rest]) => [text = [...text].slice(0, shared).join("") + own, ...rest]);
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function anchorIn({ hash }) {
  try { return decodeURIComponent(hash.slice(1)); } catch { return hash.slice(1); }
}

const anchorOf = (name) => name.replace(/\s/g, (space) => `~${space.codePointAt(0).toString(16)}`);
const isTyping = (event) => event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input:not([type=radio]), textarea, select");

const MARKS = { approved: "✓", commented: "✗", stale: "△", unreviewed: "○" };
const statusOf = (status) => element("span", { className: `status ${status}` }, `${MARKS[status]} ${status}`);

// Sets code, bold and the formulas that the site has pictures of.
function prose(text, formulas = {}) {
  return text.split(/(`[^`]+`|\*\*[^*]+\*\*|\$[^$]+\$)/).map((piece, index) => {
    const inside = piece.slice(1, -1);
    if (index % 2 === 0 || (piece[0] === "$" && !Object.hasOwn(formulas, inside))) return piece;
    if (piece[0] !== "$") return piece[0] === "`" ? element("code", {}, inside) : element("b", {}, ...prose(inside.slice(1, -1), formulas));
    const [file, width, depth] = formulas[inside];
    const picture = element("img", { className: "math", alt: inside, src: new URL(`assets/${file}`, root) });
    Object.assign(picture.style, { width: `${width}em`, verticalAlign: `${-depth}em` });
    return picture;
  });
}
