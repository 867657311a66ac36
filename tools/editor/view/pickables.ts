import { type Box, type LevelDesign, type Start, type Vec3, growBox, vec3 } from 'voxleaf';
import type { Selection } from '../model/items.js';

/** A door, prop, light or entity, or the start: something in the level that can be clicked. */
export interface Pickable {
  selection: Selection;
  box: Box;
  /** The colour of its marker. A prop has a model instead. */
  color?: number;
}

const ENTITY_COLOR = 0xc08bff;
const START_COLOR = 0x4fd98a;

/** The radius of a light's marker, in body heights. */
const LIGHT_RADIUS = 0.16;

const boxAround = (position: Vec3, size: Vec3): Box => ({
  min: vec3((axis) => position[axis] - size[axis] / 2),
  max: vec3((axis) => position[axis] + size[axis] / 2),
});

/** Lists the objects that are drawn as markers: all but the props. */
export function markersOf({ doors, lights, entities }: LevelDesign, start: Start): Pickable[] {
  const {
    position: [x, y, z],
    height,
  } = start;
  return [
    ...doors.map(({ min, max, color }, index): Pickable => ({
      selection: { kind: 'doors', index },
      box: { min, max },
      color,
    })),
    ...lights.map(({ position, color }, index): Pickable => ({
      selection: { kind: 'lights', index },
      box: growBox({ min: position, max: position }, LIGHT_RADIUS * height),
      color,
    })),
    ...entities.map(({ position, size }, index): Pickable => ({
      selection: { kind: 'entities', index },
      box: boxAround(position, size),
      color: ENTITY_COLOR,
    })),
    {
      selection: { kind: 'start' },
      box: boxAround([x, y + height / 2, z], [height / 3, height, height / 3]),
      color: START_COLOR,
    },
  ];
}
