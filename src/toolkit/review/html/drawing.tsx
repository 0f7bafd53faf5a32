/** @jsxRuntime automatic @jsxImportSource preact */
import type { JSX } from "preact";
import { markOf, MARKS } from "../marks";
import { changeAnchor, stackAnchor } from "./anchors";
import { CARD, type Card, type DrawnStack, layOut, type Point, TILE, type Tile } from "./layout";

/** Cuts out the middle of a long name. SVG text doesn't wrap, and names differ most at their ends. */
function shorten(text: string, most: number): string {
  const characters = [...text];
  if (characters.length <= most) return text;
  const head = Math.floor(most / 3);
  return [...characters.slice(0, head), "…", ...characters.slice(head + 1 - most)].join("");
}

/** Straight down, with a step sideways halfway between two points. */
function elbows(points: readonly Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const previous = points[index - 1];
      return previous ? `V${(previous.y + y) / 2}H${x}V${y}` : `M${x} ${y}`;
    })
    .join("");
}

function Resource({ stack, tile: { node, named, x, y } }: { stack: string; tile: Tile }): JSX.Element {
  const square = { x, y, width: TILE.size, height: TILE.size, rx: 3 };
  if (!node.changed) {
    return (
      <rect class="same" {...square}>
        <title>{node.address}</title>
      </rect>
    );
  }
  const mark = markOf(node.action);
  return (
    <a class={mark} href={`#${changeAnchor(stack, node.address)}`}>
      <title>{`${MARKS[mark].label} ${node.address}`}</title>
      <rect {...square} />
      <text class="glyph" x={x + TILE.size / 2} y={y + 11.5}>
        {MARKS[mark].glyph}
      </text>
      {named && (
        <text class="address" x={x + TILE.size + 6} y={y + 11}>
          {shorten(node.address.replace(/^(module\.[^.]+\.)?(aws_)?/, ""), 33)}
        </text>
      )}
    </a>
  );
}

function Stack({ card: { stack, x, y, height, labels, tiles } }: { card: Card }): JSX.Element {
  const preview = stack.certainty === "preview" ? "preview: " : "";
  const summary = preview + stack.summary;
  const changed = tiles.filter(({ node }) => node.changed).length;
  return (
    <g class={`${stack.status} ${stack.certainty}`} transform={`translate(${x} ${y})`}>
      <rect class="card" width={CARD.width} height={height} rx={8} />
      <a href={`#${stackAnchor(stack.name)}`}>
        <title>{`${stack.name}: ${summary}`}</title>
        <text class="name" x={CARD.padding} y={22}>
          {shorten(stack.name, 26)}
        </text>
      </a>
      <text class="label" x={CARD.padding} y={39}>
        {summary.length <= 40 ? summary : `${preview}${changed} of ${tiles.length} resources change`}
      </text>
      {labels.map(({ text, y: top }) => (
        <text class="label" x={CARD.padding} y={top + 11}>
          {shorten(text, 11)}
        </text>
      ))}
      {tiles.map((tile) => (
        <Resource stack={stack.name} tile={tile} />
      ))}
    </g>
  );
}

/** Stacks and their resources as inline SVG. Changed ones link to `changeAnchor`. Needs `STYLE`. */
export function Drawing({ stacks }: { stacks: readonly DrawnStack[] }): JSX.Element {
  const { width, height, cards, arrows } = layOut(stacks);
  return (
    <svg
      class={width > 2.5 * CARD.width ? "drawing wide" : "drawing"}
      width={width}
      height={height}
      viewBox={`0 0 ${width} ${height}`}
      role="group"
      aria-label="Stacks and resources"
    >
      <marker
        id="arrowhead"
        viewBox="0 0 8 8"
        refX={8}
        refY={4}
        markerWidth={6}
        markerHeight={6}
        orient="auto"
      >
        <path d="M0 0L8 4L0 8z" />
      </marker>
      {arrows.map((points) => (
        <path class="arrow" d={elbows(points)} />
      ))}
      {cards.map((card) => (
        <Stack card={card} />
      ))}
    </svg>
  );
}
