import type { EdgeKind, Placement, Segment } from './types.ts';

/** Beyond this many, branches share the last lane. */
export const MOST_LANES = 7;

export interface Edge {
  /** The position of an earlier node. */
  readonly source: number;
  readonly kind: EdgeKind;
  readonly faint: boolean;
}

interface Trunk {
  /** The position of the last node that it leads to, and the edge into that node. */
  readonly until: number;
  readonly edge: Edge;
}

function trunksOf(nodes: ReadonlyArray<readonly Edge[]>): Map<number, Trunk> {
  const trunks = new Map<number, Trunk>();
  nodes.forEach((edges, position) => {
    for (const edge of edges.toReversed()) trunks.set(edge.source, { until: position, edge });
  });
  return trunks;
}

/**
 * Places nodes, each given by the edges into it, as a git history does. A node keeps its lane until its last child,
 * which takes it over. Earlier children branch off, so a fork of any width needs two lanes.
 */
export function placeInLanes(nodes: ReadonlyArray<readonly Edge[]>): Placement[] {
  const trunks = trunksOf(nodes);
  const laneOf: number[] = [];
  const open: Array<Trunk | undefined> = [];

  return nodes.map((edges, position) => {
    const segments: Segment[] = [];
    open.forEach((trunk, lane) => {
      if (!trunk || trunk.until === position) open[lane] = undefined;
      else segments.push({ from: lane, to: lane, kind: trunk.edge.kind, faint: trunk.edge.faint });
    });

    const inherited = edges.map(({ source }) => laneOf[source] ?? 0).find((lane) => !open[lane]);
    const free = open.indexOf(undefined);
    const lane = inherited ?? Math.min(free < 0 ? open.length : free, MOST_LANES - 1);
    laneOf.push(lane);

    edges.forEach(({ source, kind, faint }, rank) => {
      const bowed = rank > 0 && source === edges[0]?.source;
      segments.push({ from: laneOf[source] ?? 0, to: lane, kind, faint, ...(bowed && { bowed }) });
    });
    const trunk = trunks.get(position);
    if (trunk && trunk.until > (open[lane]?.until ?? -1)) open[lane] = trunk;
    return { lane, segments };
  });
}
