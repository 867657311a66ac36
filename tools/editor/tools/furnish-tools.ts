import { effect } from '@preact/signals-core';
import { MathUtils } from 'three';
import { type Box, type Vec3, boxSize, boxesOverlap, intersectBox, vec3, voxelBox } from 'voxleaf';
import { button, el } from '../../ui/dom.js';
import { pickFiles } from '../../ui/files.js';
import { RoomFinder, isSolidCube } from '../model/fit-room.js';
import { FURNITURE_METRES, furnitureFiles, isFurniture } from '../model/furniture.js';
import { add, freshName, tidy, withFields } from '../model/items.js';
import { standingPlace } from '../model/pick.js';
import { attempt, choice, labelled, setChoices } from '../panels/controls.js';
import type { Workspace } from '../workspace.js';
import { snap } from './drags.js';
import type { Tool } from './tool.js';

/** glTF is in metres, and a body is about this many. */
const BODY_METRES = 1.75;

/** A new light's height over the floor and its range, in body heights. */
const LIGHT_HEIGHT = 1.2;
const LIGHT_RANGE = 5;

/** A gap wider than this many body heights is a room rather than a doorway. */
const WIDEST_DOORWAY = 3;

/** Snaps a point to the fine grid, but keeps its height. */
const snapOnFloor = ([x, y, z]: Vec3): Vec3 => [snap(x), tidy(y), snap(z)];

export function propTool(workspace: Workspace): Tool {
  const { document, models } = workspace;
  const list = choice({});
  const chooser = labelled('Model', list);
  const adder = button('Add a model…', () => pickFiles((files) => models.add(files)));
  const furniture = button('Add basic furniture', () => attempt(() => models.add(furnitureFiles())));
  list.addEventListener('change', () => (models.chosen = list.value));
  effect(() => {
    setChoices(list, Object.fromEntries(models.paths.map((path) => [path, path])));
    list.value = models.chosen ?? '';
    chooser.hidden = models.paths.length === 0;
    furniture.hidden = models.paths.some(isFurniture);
  });
  return {
    label: 'Prop',
    key: 'm',
    icon: 'M4 2v12M4 9h8v5M4 4h1M4 7h1',
    options: el('div', '', chooser, furniture, adder),
    begin: () => models.list(),
    hint: () =>
      models.chosen
        ? 'Click to place the model. R turns it.'
        : 'There are no models beside this level yet. Add the basic furniture, or a .glb, .gltf or .vox file of your own.',
    plan({ hit }) {
      const model = models.chosen;
      if (!model) return { refusal: 'Add a model first: a .glb, .gltf or .vox file.' };
      // A new prop takes the scale of the last prop with the same model, or else is life size.
      const sibling = document.file.props?.findLast((prop) => prop.model === model);
      const metres = isFurniture(model) ? FURNITURE_METRES : /\.vox$/i.test(model) ? undefined : 1;
      const lifeSize = metres ? Number(((metres * workspace.start.height) / BODY_METRES).toPrecision(2)) : 1;
      const scale = sibling ? (sibling.scale ?? 1) : lifeSize;
      const prop = hit && { model, position: snapOnFloor(hit.point), ...(scale !== 1 && { scale }) };
      return prop && { label: 'Place prop', state: add(document.file, 'props', prop) };
    },
  };
}

export const lightTool = (workspace: Workspace): Tool => ({
  label: 'Light',
  key: 'l',
  icon: 'M6 12c0-2-2.5-3-2.5-6a4.5 4.5 0 019 0c0 3-2.5 4-2.5 6zM6.5 14.5h3',
  hint: () => 'Click a floor or a wall to hang a light there. Walk to see it shine.',
  plan({ hit }) {
    if (!hit) return undefined;
    const { point, normal, cell } = hit;
    const { file, model, bounds } = workspace.document;
    const { height } = workspace.start;
    const position = vec3((axis) => snap(point[axis] + normal[axis] / 2));
    // Over a floor, a light hangs above head height, but under the ceiling.
    const ceiling = new RoomFinder(model, bounds).fit(voxelBox(...cell), 1, cell[1]).max[1];
    if (normal[1] > 0) position[1] = Math.min(snap(point[1] + LIGHT_HEIGHT * height), ceiling - 0.5);
    const [range, intensity] = [Math.round(LIGHT_RANGE * height), Math.round(3 * height ** 2)];
    const light = { name: freshName(file, 'lights', 'light'), position, color: '#ffd9a0', range, intensity };
    return { label: 'Place light', state: add(file, 'lights', light) };
  },
});

/** Fits a box to the doorway at a voxel. In the open it gives a door of ordinary size. */
function doorwayAt({ document: { model, bounds }, start: { height } }: Workspace, [x, y, z]: Vec3): Box {
  const isSolid = (at: number): boolean => isSolidCube(model.materials[model.voxels.get(x, at, z)]);
  // From above, it may be the lintel that is hit.
  let under = y;
  while (isSolid(under) && under > y - 2 * height) under--;
  const gap = new RoomFinder(model, bounds, [], isSolidCube).doorway([x, isSolid(under) ? y : under, z]);
  const [width, , depth] = boxSize(gap);
  if (Math.max(width, depth) <= WIDEST_DOORWAY * height) return gap;
  const half = Math.max(1, Math.round(height / 3));
  return intersectBox(gap, {
    min: [x - half + 1, gap.min[1], z - half + 1],
    max: [x + half + 1, gap.min[1] + Math.ceil(1.2 * height), z + half + 1],
  });
}

export const doorTool = (workspace: Workspace): Tool => ({
  label: 'Door',
  key: 'o',
  icon: 'M4 14V2h8v12M2 14h12M9.5 8v1',
  hint: () => 'Click the floor of a doorway, and a door is fitted to it. While closed, a door hides what is behind it.',
  plan({ hit }) {
    if (!hit) return undefined;
    const { file } = workspace.document;
    const box = doorwayAt(workspace, hit.cell);
    const other = file.doors?.find((door) => boxesOverlap(door, box));
    if (other) return { box, refusal: `The door "${other.name}" is already here.` };
    return { label: 'Place door', state: add(file, 'doors', { name: freshName(file, 'doors', 'door'), ...box }) };
  },
});

export const entityTool = (workspace: Workspace): Tool => ({
  label: 'Entity',
  key: 'n',
  icon: 'M8 1.5l2 4.5 4.5.5-3.4 3.2 1 4.8L8 12l-4.1 2.5 1-4.8L1.5 6.5 6 6z',
  hint: () => "Click to place something of your game's own, such as a spawn point. It wakes while it can be seen.",
  plan({ hit }) {
    if (!hit) return undefined;
    const { file } = workspace.document;
    const edge = Math.max(1, Math.round(workspace.start.height / 2));
    const position = vec3((axis) => snap(hit.point[axis] + (hit.normal[axis] * edge) / 2));
    const type = file.entities?.at(-1)?.type ?? 'marker';
    return { label: 'Place entity', state: add(file, 'entities', { type, position, size: [edge, edge, edge] }) };
  },
});

export const startTool = (workspace: Workspace, finish: () => void): Tool => ({
  label: 'Start',
  key: 't',
  icon: 'M4 14V2M4 3h9l-2 2.5L13 8H4',
  hint: () => 'Click where the player starts. They face the way that you look.',
  plan({ hit }) {
    if (!hit) return undefined;
    const { document, level, start, cameras } = workspace;
    const position = snapOnFloor(standingPlace(level, hit.cell[1] + 1, hit.cell, start.height) ?? hit.point);
    const yaw = snap(MathUtils.radToDeg(cameras.yaw), 15);
    const state = withFields({ file: document.file, selection: { kind: 'start' } }, { position, yaw });
    return { label: 'Place start', state, run: finish };
  },
});
