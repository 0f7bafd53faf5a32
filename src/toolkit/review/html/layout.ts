import { Graph, layout } from "@dagrejs/dagre";
import { groupBy } from "../../../support/lists";
import type { ResourceNode, StackReview } from "../model";

export const CARD = { width: 260, padding: 12, header: 50, label: 76 };
export const TILE = { size: 14, pitch: 16 };
const NAMED_ROW = 20;
const GROUP_GAP = 5;
const MOST_GROUPS = 12;
/** With more changes than this in a stack, their names would bury its shape. */
const MOST_NAMED = 8;

export type DrawnStack = Pick<
  StackReview,
  "name" | "dependencies" | "certainty" | "status" | "summary" | "nodes"
>;

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Tiles and labels are placed from their card's top left corner. */
export interface Tile extends Point {
  readonly node: ResourceNode;
  readonly named: boolean;
}

export interface Card extends Point {
  readonly stack: DrawnStack;
  readonly height: number;
  readonly labels: readonly { readonly text: string; readonly y: number }[];
  readonly tiles: readonly Tile[];
}

export interface Layout {
  readonly width: number;
  readonly height: number;
  readonly cards: readonly Card[];
  readonly arrows: readonly (readonly Point[])[];
}

/** A resource's outermost module, or else its construct: the first word of its name, with any number after it. */
function groupOf({ address }: ResourceNode): string {
  return (
    (/^module\.([^.[]+)/.exec(address) ?? /^[^.]+\.([^_[]+(?:_\d+(?=_|$))?)/.exec(address))?.[1] ?? "other"
  );
}

/** A construct's name may have several words: `file_system` rather than `file`, if all its members agree. */
function fullName(group: string, members: readonly ResourceNode[]): string {
  const [first = [], ...others] = members.map(({ address }) => address.split(/[.[]/)[1]?.split("_") ?? []);
  const differs = first.findIndex((word, index) => others.some((words) => words[index] !== word));
  return (differs < 0 ? first : first.slice(0, differs)).join("_") || group;
}

function groups(nodes: readonly ResourceNode[]): [string, ResourceNode[]][] {
  const largestFirst = [...groupBy(nodes, groupOf)]
    .map(([name, members]): [string, ResourceNode[]] => [fullName(name, members), members])
    .sort(([, a], [, b]) => b.length - a.length);
  if (largestFirst.length <= MOST_GROUPS) return largestFirst;
  const rest = largestFirst.splice(MOST_GROUPS - 1).flatMap(([, members]) => members);
  return [...largestFirst, ["the rest", rest]];
}

function fill(stack: DrawnStack, grouped: boolean): Omit<Card, "x" | "y"> {
  const left = CARD.padding + (grouped ? CARD.label : 0);
  const columns = Math.floor((CARD.width - CARD.padding - left) / TILE.pitch);
  const naming = stack.nodes.filter(({ changed }) => changed).length <= MOST_NAMED;
  const labels = [];
  const tiles: Tile[] = [];
  let y = CARD.header;
  for (const [text, members] of grouped ? groups(stack.nodes) : [["", stack.nodes] as const]) {
    if (grouped) labels.push({ text, y });
    const plain = members.filter(({ changed }) => !(naming && changed));
    plain.forEach((node, index) =>
      tiles.push({
        node,
        named: false,
        x: left + (index % columns) * TILE.pitch,
        y: y + Math.floor(index / columns) * TILE.pitch,
      }),
    );
    y += Math.max(1, Math.ceil(plain.length / columns)) * TILE.pitch;
    for (const node of members.filter(({ changed }) => naming && changed)) {
      tiles.push({ node, named: true, x: CARD.padding, y: y + 3 });
      y += NAMED_ROW;
    }
    y += GROUP_GAP;
  }
  return { stack, labels, tiles, height: y + GROUP_GAP };
}

/** Pairs of indexes, upstream first, without those that a longer path implies. Stacks come in dependency order. */
function directDependencies(stacks: readonly DrawnStack[]): [number, number][] {
  const indexes = new Map(stacks.map(({ name }, index) => [name, index]));
  const ancestors: Set<number>[] = [];
  return stacks.flatMap(({ dependencies }, index) => {
    const parents = dependencies.flatMap((name) => indexes.get(name) ?? []);
    const implied = new Set(parents.flatMap((parent) => [...(ancestors[parent] ?? [])]));
    ancestors.push(new Set([...parents, ...implied]));
    return parents
      .filter((parent) => !implied.has(parent))
      .map((parent): [number, number] => [parent, index]);
  });
}

/** Places the stacks' cards and arrows. Only stacks go through dagre. Resources fill a grid, in linear time. */
export function layOut(stacks: readonly DrawnStack[]): Layout {
  // While any stack changes, the unchanged ones are drawn compactly, without groups.
  const quiet = stacks.every(({ status }) => status !== "changed");
  const boxes = stacks
    .map((stack) => fill(stack, quiet || stack.status !== "unchanged"))
    .map((card) => ({ card, width: CARD.width, height: card.height, x: 0, y: 0 }));
  const edges = directDependencies(stacks).map(([from, to]) => ({ from, to, points: [] as Point[] }));
  const frame = { nodesep: 16, ranksep: 28, marginx: 2, marginy: 2, width: 0, height: 0 };
  const graph = new Graph();
  boxes.forEach((box, index) => graph.setNode(String(index), box));
  for (const edge of edges) graph.setEdge(String(edge.from), String(edge.to), edge);
  const widthWith = (align?: "UL" | "UR"): number => {
    layout(graph.setGraph(Object.assign(frame, { align })));
    return frame.width;
  };
  // A centred layout looks best, unless one that leans to a side is narrower.
  if (boxes.length > 0) {
    const alignments = [undefined, "UL", "UR"] as const;
    const widths = alignments.map((align) => widthWith(align));
    widthWith(alignments[widths.indexOf(Math.min(...widths))]);
  }

  // Dagre centres the cards of a row. They read better hung from its top.
  const reach = (row: number): number =>
    Math.max(...boxes.filter(({ y }) => y === row).map(({ height }) => height / 2));
  const route = ({ from, to, points }: (typeof edges)[number]): Point[] => {
    const [source, target] = [boxes[from], boxes[to]];
    if (!source || !target) return points;
    const rows = boxes.map(({ y }) => y);
    return [
      { x: source.x, y: source.y - reach(source.y) + source.height },
      { x: source.x, y: source.y + reach(source.y) },
      ...points
        .slice(1, -1)
        .filter(({ y }) => rows.includes(y))
        .flatMap(({ x, y }) => [
          { x, y: y - reach(y) },
          { x, y: y + reach(y) },
        ]),
      { x: target.x, y: target.y - reach(target.y) },
    ];
  };
  return {
    width: frame.width,
    height: frame.height,
    cards: boxes.map(({ card, x, y }) => ({ ...card, x: x - CARD.width / 2, y: y - reach(y) })),
    arrows: edges.map(route),
  };
}
