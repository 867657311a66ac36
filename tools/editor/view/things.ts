import { type Box, type LevelDesign, type Start, type Vec3, growBox, vec3 } from 'voxleaf';
import type { Selection } from '../model/items.js';
import type { PropModels } from './prop-models.js';

/** An object in the level that can be clicked. */
export interface Thing {
  selection: Selection;
  box: Box;
  color: number;
}

const ENTITY_COLOR = 0xc08bff;
const START_COLOR = 0x4fd98a;

/** The radius of a light's marker, in body heights. */
const MARKER = 0.16;

export const markerBox = (position: Vec3, bodyHeight: number): Box =>
  growBox({ min: position, max: position }, MARKER * bodyHeight);

export const entityBox = (position: Vec3, size: Vec3): Box => ({
  min: vec3((axis) => position[axis] - size[axis] / 2),
  max: vec3((axis) => position[axis] + size[axis] / 2),
});

export const bodyBox = ([x, y, z]: Vec3, height: number): Box =>
  entityBox([x, y + height / 2, z], [height / 3, height, height / 3]);

export function thingsOf(
  design: LevelDesign,
  start: Start,
  models: PropModels,
): Record<'doors' | 'props' | 'lights' | 'entities' | 'start', Thing[]> {
  return {
    doors: design.doors.map((door, index) => ({ selection: { kind: 'doors', index }, box: door, color: door.color })),
    props: design.props.map((prop, index) => ({
      selection: { kind: 'props', index },
      box: models.boxOf(prop),
      color: 0,
    })),
    lights: design.lights.map(({ position, color }, index) => ({
      selection: { kind: 'lights', index },
      box: markerBox(position, start.height),
      color,
    })),
    entities: design.entities.map(({ position, size }, index) => ({
      selection: { kind: 'entities', index },
      box: entityBox(position, size),
      color: ENTITY_COLOR,
    })),
    start: [{ selection: { kind: 'start' }, box: bodyBox(start.position, start.height), color: START_COLOR }],
  };
}

export type Things = ReturnType<typeof thingsOf>;

/** Drops the things above the cut. Lights and entities just above it stay, because they belong to that storey. */
export function thingsUnder(
  { doors, props, lights, entities, start }: Things,
  cut: number,
  bodyHeight: number,
): Things {
  const under = (things: Thing[], height: number): Thing[] => things.filter(({ box }) => box.min[1] < height);
  return {
    doors: under(doors, cut),
    props: under(props, cut),
    lights: under(lights, cut + bodyHeight),
    entities: under(entities, cut + bodyHeight / 2),
    start: under(start, cut),
  };
}
