import type { Axis, Window } from "./axis";
import type { Box, Surface } from "./surface";

const FINEST_BRANCH = 3;

interface Node {
  /** The places under it. */
  span: Window;
  centre: number;
  height: number;
  children: Node[];
}

/** A tree left of the genes or above the samples, which follows its axis's zoom. */
export class Dendrogram {
  private readonly root: Node;

  /** @param merges Triples of left, right and height, numbered as in SciPy, leaves by place. */
  constructor(
    private readonly axis: Axis,
    merges: Float32Array,
  ) {
    const nodes = Array.from({ length: merges.length / 3 + 1 }, (_, place): Node => {
      return { span: [place, place + 1], centre: place + 0.5, height: 0, children: [] };
    });
    for (let at = 0; at < merges.length; at += 3) {
      const [left, right] = [nodes[merges[at]], nodes[merges[at + 1]]];
      nodes.push({
        span: [left.span[0], right.span[1]],
        centre: (left.centre + right.centre) / 2,
        height: merges[at + 2],
        children: [left, right],
      });
    }
    this.root = nodes[nodes.length - 1];
  }

  draw(surface: Surface, box: Box): void {
    const { axis } = this;
    const along = axis.scale(box);
    const [lengthwise, crosswise] = axis.vertical ? "VH" : "HV";
    const crisp = (pixel: number) => Math.floor(Math.max(-9, Math.min(pixel, 1e5))) + 0.5;
    const depth = (height: number) => crisp(this.depth(box, height));
    const reach = (node: Node) =>
      along(node.span[1]) - along(node.span[0]) < FINEST_BRANCH ? 0 : 1;
    let path = "";
    const pending = [this.root];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (!node.children.length || !reach(node)) continue;
      if (node.span[1] <= axis.start || node.span[0] >= axis.stop) continue;
      const [from, to] = node.children.map((child) => crisp(along(child.centre)));
      const [foot, otherFoot] = node.children.map((child) => depth(child.height * reach(child)));
      path += axis.vertical ? `M${foot},${from}` : `M${from},${foot}`;
      path += `${crosswise}${depth(node.height)}${lengthwise}${to}${crosswise}${otherFoot}`;
      pending.push(...node.children);
    }
    surface.clipped(box, () => surface.stroke(path, surface.theme.muted, 0.8));
  }

  /** The places under the branch that a point is on or just above. */
  branchAt(box: Box, x: number, y: number): Window {
    const place = this.axis.placeAt(box, x, y);
    const pointer = this.axis.vertical ? x : y;
    let node = this.root;
    while (node.children.length && this.depth(box, node.height) < pointer - 2) {
      node = node.children[place < node.children[0].span[1] ? 0 : 1];
    }
    return node.span;
  }

  private depth(box: Box, height: number): number {
    // On a linear scale Ward's top merges would squash all the rest.
    const share = Math.sqrt(height / (this.root.height || 1));
    const [from, length] = this.axis.vertical ? [box.x, box.width] : [box.y, box.height];
    return from + (length - 1) * (1 - share);
  }
}
