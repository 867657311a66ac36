import { Color } from 'three';
import type { LeafTree } from 'voxleaf';
import { LEAF_COLORS } from '../../ui/leaf-state.js';
import type { ShownLeaves } from '../model/analysis.js';

export const COLORS = {
  selected: LEAF_COLORS.current,
  seen: LEAF_COLORS.drawn,
  hidden: 0x454d5c,
  authored: 0x6fb7ff,
  asked: 0xff7ad9,
  refused: 0xff7d73,
  overBudget: 0xff3b30,
  opening: 0xffa23c,
};

/** Heat colours, from the cheapest leaf to the costliest. They also get lighter, for readers who cannot tell hues. */
export const HEAT_RAMP = [0x27306e, 0x7b2f8e, 0xd9485f, 0xf8963c, 0xfff07a];

/** A tint for each leaf of a tree. Its three low bytes are a linear colour, and its high byte is the opacity. */
export interface Tints {
  tree: LeafTree;
  values: Uint32Array;
}

const color = new Color();
const other = new Color();

const packed = ({ r, g, b }: Color, cover: number): number =>
  [r, g, b, cover].reduce((word, channel, at) => word | (Math.round(255 * channel) << (8 * at)), 0);

const tint = (hex: number, cover: number): number => packed(color.setHex(hex), cover);

/** The tint of a leaf that is not in the selected PVS. Props in such a leaf are dimmed. */
export const HIDDEN_TINT = tint(COLORS.hidden, 0.8);

/** With a budget, the leaves within it take only the first two colours of the ramp, so that those over it stand out. */
export function heatColor(triangles: number, most: number, budget?: number): Color {
  if (budget && triangles > budget) return color.setHex(COLORS.overBudget);
  const place = budget ? triangles / budget : (triangles / most) * (HEAT_RAMP.length - 1);
  const below = Math.min(HEAT_RAMP.length - 2, Math.floor(place));
  return color.setHex(HEAT_RAMP[below]).lerp(other.setHex(HEAT_RAMP[below + 1]), place - below);
}

/** Each automatic leaf takes its hue from its position, so that an edit elsewhere does not change it. */
export function leafTints({ tree, names }: ShownLeaves): Tints {
  const values = new Uint32Array(tree.count).map((_, leaf) => {
    const [x, y, z] = tree.edges(leaf);
    if (leaf < names.length) return tint(COLORS.authored, 0.3);
    return leaf < tree.firstOutside ? packed(color.setHSL(x * 0.618 + y * 0.271 + z * 0.414, 0.7, 0.4), 0.3) : 0;
  });
  return { tree, values };
}

export function pvsTints({ tree, leaf, pvs = new Int32Array() }: ShownLeaves, asked?: number): Tints {
  const values = new Uint32Array(tree.count).fill(HIDDEN_TINT);
  const seen = tint(COLORS.seen, 0.7);
  for (const index of pvs) values[index] = seen;
  if (asked !== undefined) values[asked] = tint(COLORS.asked, 0.7);
  if (leaf !== undefined) values[leaf] = tint(COLORS.selected, 0.8);
  return { tree, values };
}

export const greatest = (values: Float64Array): number => values.reduce((most, value) => Math.max(most, value), 1);

export function heatTints(tree: LeafTree, heat: Float64Array, budget?: number): Tints {
  const most = greatest(heat);
  const values = new Uint32Array(tree.count).map((_, leaf) =>
    leaf < heat.length ? packed(heatColor(heat[leaf], most, budget), 0.92) : tint(COLORS.hidden, 0.85),
  );
  return { tree, values };
}
