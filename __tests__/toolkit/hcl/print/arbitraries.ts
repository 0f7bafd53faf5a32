import fc from "fast-check";

const AWKWARD = [
  ...["$", "%", "{", "}", "~", '"', "\\", "\\n", "#", "//", "=", "<", "&", "${", "%{", "$${", "%%{"],
  ...["\n", "\n", "\n", "\n\n", "\n  ", " ", "  ", "\t", "EOT", "\nEOT\n", "\nEOF\n", "word", "a line\n"],
  ...["é", "e\u0301", "\u0301", "世界", "🚀", "👩‍👩‍👧", "क्षि", "\u00a0"],
];
const INVISIBLE = ["\r\n", "\r", "\0", "\b", "\x1b", "\x7f", "\u0085", "\u2028", "\ufeff", "\u{e0001}"];

const joined = (piece) => fc.array(piece, { maxLength: 9 }).map((pieces) => pieces.join(""));
const visible = joined(fc.constantFrom(...AWKWARD));

export const text = fc.oneof(
  visible,
  visible.map((lines) => `${lines}\n`),
  joined(fc.constantFrom(...AWKWARD, ...INVISIBLE)),
  fc.string({ unit: "binary", maxLength: 6 }),
);

const escapeTags = (plain) => plain.replace(/([$%])\{/g, "$1$1{");
/** Text that can stand before a tag without escaping it or hiding it behind a lone CR. */
const between = text.map((plain) => escapeTags(plain.replace(/\r(?!\n)/g, "")).replace(/[$%]$/, "$& "));
const quote = (plain) =>
  `"${escapeTags(plain).replace(/["\\\r\n]/g, (found) => JSON.stringify(found).slice(1, -1))}"`;
const format = (write, ...parts) => fc.tuple(...parts).map((values) => write(...values));
const tilde = fc.constantFrom("", "", "~");
const tag = (sigil, inside) =>
  format(
    (a, code, b) => `${sigil}{${a} ${code} ${b}}`,
    tilde,
    typeof inside === "string" ? fc.constant(inside) : inside,
    tilde,
  );

/** Well-typed expressions, so that Terraform evaluates every one. */
const code = fc.letrec((tie) => {
  const [number, bool, string, list, any] = ["number", "bool", "string", "list", "any"].map(tie);
  const choice = (...options) => fc.oneof({ maxDepth: 4, depthIdentifier: "code" }, ...options);
  const maybeGrouped = (inner) =>
    fc.oneof(
      inner,
      inner.map((source) => `(${source})`),
    );
  return {
    number: choice(
      fc.constantFrom("1", "2.5", "-3", "1e3", "local.n", "local.rows.0.id", "local.rows[1].id /* second */"),
      format(
        (a, operator, b) => `${a}${operator}${b}`,
        maybeGrouped(number),
        fc.constantFrom(" + ", " - ", "*"),
        maybeGrouped(number),
      ),
      format((a) => `-(${a})`, number),
      format((c, a, b) => `(${c} ? ${a} : ${b})`, bool, number, number),
      format((a) => `max(0, ${a}...)`, list),
    ),
    bool: choice(
      fc.constantFrom("true", "false", "!true"),
      format(
        (a, operator, b) => `${a} ${operator} ${b}`,
        maybeGrouped(bool),
        fc.constantFrom("&&", "||"),
        maybeGrouped(bool),
      ),
      format((a, b) => `${a} <= ${b}`, number, number),
      format((a, b) => `!((${a}) == (${b}))`, any, any),
    ),
    string: choice(
      text.map(quote),
      format(
        (a, inner, b) => `${quote(`${a} `).slice(0, -1)}${inner}${quote(b).slice(1)}`,
        visible,
        tag("$", string),
        visible,
      ),
      format((a) => `"\${${a}}"`, string),
      format((a) => `lower(${a})`, string),
      format((a) => `jsonencode(${a})`, any),
      format(
        (dash, a, b) => `(<<${dash}END\n  x${a}\${local.s}\n   ${b}\n  END\n)`,
        fc.constantFrom("", "-"),
        ...Array(2).fill(fc.constantFrom("", " ", "\n", "\n \n", "\n\ty", "$x")),
      ),
    ),
    list: choice(
      fc.constantFrom(
        "[]",
        "local.rows[*].id",
        "local.rows.*.id",
        "local.rows.*.ids.0",
        "local.rows.*.ids[0]",
        "(local.rows[*].ids)[1]",
        "local.rows[*].ids[1]",
      ),
      fc.array(number, { maxLength: 4 }).map((items) => `[${items.join(", # item\n")}]`),
      format((a, b, c) => `[for v in ${a}: ${b} + v if ${c}]`, list, number, bool),
    ),
    any: choice(
      number,
      bool,
      string,
      list,
      format((k, a, b) => `{${k} = ${a}, "for": ${b}\n(local.s) = null}`, text.map(quote), any, any),
      format((a, b) => `merge({a = ${a}}, {"b" = ${b}})`, any, any),
      format((a, b) => `{for i, v in ${a} : "k\${i}" => (${b})...}`, list, any),
      format((a, b) => `[${a}, ${b}][1]`, any, any),
    ),
  };
});

/** The locals that generated expressions refer to. */
export const LOCALS = {
  n: 7,
  s: "text\n",
  rows: [
    { id: 1, ids: [2, 3] },
    { id: 4, ids: [5, 6] },
  ],
};

const concat = (...parts) => format((...pieces) => pieces.join(""), ...parts);
const template = joined(
  fc
    .oneof(
      between,
      between,
      tag("$", fc.oneof(code.string, code.number, fc.constantFrom("local.s", "local.n", '"$"', '"%"', '""'))),
      concat(
        tag(
          "%",
          code.bool.map((condition) => `if ${condition}`),
        ),
        between,
        tag("%", "else"),
        between,
        tag("%", "endif"),
      ),
      concat(tag("%", "for v in [1, 2]"), between, tag("$", "v"), between, tag("%", "endfor")),
    )
    .map((piece) => piece.replace(/^\{/, "_{")),
);

const key = fc.oneof(
  text,
  fc.constantFrom("for", "null", "true", "__proto__", "", "0", "1e3", "//", "a-b", "a.b", "name"),
);
const scalar = fc.oneof(
  fc.constantFrom(null, true, false),
  fc.integer(),
  // JSON.stringify drops the sign of -0, so the two forms would be given different numbers.
  fc.double({ min: -1e30, max: 1e30, noNaN: true }).filter((number) => !Object.is(number, -0)),
);
const identity = (name) => name.normalize().replaceAll("\ufeff", "");
const nested = (leaf, keys) =>
  fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc.array(tie("value"), { maxLength: 3 }),
      fc
        .uniqueArray(fc.tuple(keys, tie("value")), { maxLength: 4, selector: ([name]) => identity(name) })
        .map(Object.fromEntries),
    ),
  })).value;

export const literal = nested(fc.oneof(text, scalar), key);

const jsonText = format(
  (value, escape) => {
    const json = JSON.stringify(value);
    return escapeTags(escape ? json.replaceAll("<", "\\u003c").replaceAll("&", "\\u0026") : json);
  },
  literal,
  fc.boolean(),
);

/** JSON that is too long for a line, in several spellings, with values interpolated in and between its strings. */
export const document = format(
  (value, indent, inside, outside, end) => {
    const json = JSON.stringify({ z: "INSIDE", a: [value, "x".repeat(90), "OUTSIDE"] }, null, indent);
    return escapeTags(json.replace(/\n */g, " "))
      .replace("INSIDE", () => inside)
      .replace('"OUTSIDE"', () => outside)
      .concat(end);
  },
  literal,
  fc.constantFrom(0, 0, 1),
  fc.constantFrom("", "${local.s}", "${md5(local.s)}"),
  fc.constantFrom("1", "${local.n}", "${jsonencode(local.rows)}", "${jsonencode({a = local.s})}"),
  fc.constantFrom("", "\n", "\n\n", " "),
).chain((json) => fc.constantFrom(json, [json], { key: json }));

export const expression = nested(
  fc.oneof(
    scalar,
    text.map(escapeTags),
    template,
    template.map((lines) => `${lines}\n`),
    jsonText,
    code.any.map((source) => `\${${source}}`),
  ),
  fc.oneof(key.map(escapeTags), fc.constantFrom("${local.n}", "key-${local.n}")),
);
