import { type Vec3, vec3 } from '../../voxels/box.js';
import { MAX_CELLS, MAX_NESTING, MAX_SCENE_NODES, badInput, checkLimit } from '../limits.js';
import type { Dictionary, VoxFile, VoxModel } from './vox-file.js';

/** A right-angle turn or mirror, then a move: `out[i] = signs[i] * in[axes[i]] + offset[i]`. */
export interface Transform {
  axes: Vec3;
  signs: Vec3;
  offset: Vec3;
}

export interface Instance {
  model: VoxModel;
  /** From the model's low corner to the level's Y-up coordinates. */
  transform: Transform;
}

const Z_UP_TO_Y_UP: Transform = { axes: [0, 2, 1], signs: [1, 1, -1], offset: [0, 0, 0] };

export const transformPoint = ({ axes, signs, offset }: Transform, point: Vec3): Vec3 =>
  vec3((axis) => signs[axis] * point[axes[axis]] + offset[axis]);

const compose = (outer: Transform, inner: Transform): Transform => ({
  axes: vec3((axis) => inner.axes[outer.axes[axis]]),
  signs: vec3((axis) => outer.signs[axis] * inner.signs[outer.axes[axis]]),
  offset: transformPoint(outer, inner.offset),
});

/** `_r` packs the axes of the first two rows in two bits each, and then a sign bit for each row. */
function frameTransform(frame: Dictionary): Transform {
  const rotation = Number(frame.get('_r') ?? 0b0100);
  const [first, second] = [rotation & 3, (rotation >> 2) & 3];
  if (first === second || first === 3 || second === 3) throw badInput('is damaged: a node has an impossible rotation');
  const move = (frame.get('_t') ?? '0 0 0').trim().split(/\s+/, 4).map(Number);
  if (move.length !== 3 || !move.every(Number.isFinite))
    throw badInput('is damaged: a node has an unreadable position');
  return {
    axes: [first, second, 3 - first - second],
    signs: vec3((axis) => ((rotation >> (4 + axis)) & 1 ? -1 : 1)),
    offset: vec3((axis) => Math.round(move[axis])),
  };
}

function sceneInstances({ nodes, models, hiddenLayers }: VoxFile): Instance[] {
  const instances: Instance[] = [];
  const ancestors = new Set<number>();
  const localTransforms = new Map<number, Transform>();
  let visits = 0;

  function visit(id: number, transform: Transform): void {
    const node = nodes.get(id);
    if (!node) throw badInput(`is damaged: its scene graph has no node ${id}`);
    if (ancestors.has(id)) throw badInput(`is damaged: its scene graph loops through node ${id}`);
    checkLimit(ancestors.size, MAX_NESTING, 'levels of nesting in its scene graph');
    checkLimit(++visits, MAX_SCENE_NODES, 'scene graph nodes, counting every instance');
    if (node.hidden) return;
    ancestors.add(id);
    if (node.type === 'group') for (const child of node.children) visit(child, transform);
    else if (node.type === 'shape') {
      const model: VoxModel | undefined = models[node.model];
      if (!model) throw badInput(`is damaged: its scene graph uses model ${node.model}, which is missing`);
      const pivot = vec3((axis) => -(model.size[axis] >> 1));
      instances.push({ model, transform: { ...transform, offset: transformPoint(transform, pivot) } });
    } else if (!hiddenLayers.has(node.layer)) {
      const local = localTransforms.get(id) ?? frameTransform(node.frame);
      localTransforms.set(id, local);
      visit(node.child, compose(transform, local));
    }
    ancestors.delete(id);
  }

  visit(0, Z_UP_TO_Y_UP);
  return instances;
}

/** The models that show in the first frame, in drawing order. With no scene graph, they stand at the origin. */
export function visibleInstances(file: VoxFile): Instance[] {
  const instances =
    file.nodes.size > 0
      ? sceneInstances(file)
      : file.models.slice(0, file.modelsAreFrames ? 1 : undefined).map((model) => ({ model, transform: Z_UP_TO_Y_UP }));
  const voxelCount = instances.reduce((sum, { model }) => sum + model.voxels.byteLength / 4, 0);
  checkLimit(voxelCount, MAX_CELLS, 'voxels, counting every instance');
  return instances.filter(({ model }) => model.voxels.byteLength > 0);
}
