import { AXES, type Box, type Vec3, boxesOverlap, growBox, unionBox } from 'voxleaf';
import type { Placement } from '../draft.js';
import { Model } from '../modelling/model.js';
import type { House } from './house.js';
import { VOXELS_PER_METRE } from './plan.js';
import type { Room } from './room.js';
import { type Wall, opposite } from './wall.js';

/** A model within a group: metres to the right of the group's origin and in front of it, and degrees about +Y. */
export type Piece = [model: Model, right?: number, front?: number, yaw?: number, scale?: Vec3 | number];

export type Group = Model | Piece[];

/** From a wall to the back of what stands against it, which clears the wainscot. */
const WALL_GAP = 0.2;
/** The free floor around what stands in the open, in voxels. */
const AISLE = 2;
/** What is no higher than this, such as a rug, takes no space. */
const FLAT = 0.2;

const piecesOf = (group: Group): Piece[] => (group instanceof Model ? [[group]] : group);

/** Finds places in a room where furniture blocks no doorway, window or other piece. */
export class Furnisher {
  readonly house: House;
  readonly room: Room;
  /** The wall that faces whoever comes in, then those to the sides. */
  private readonly walls: Wall[];
  private readonly dealt = new Set<Model>();
  private turn = 0;

  constructor(house: House, room: Room) {
    this.house = house;
    this.room = room;
    const door = room.doorways[0]?.wall.side ?? 'south';
    const sides = Object.values(room.walls).filter(({ side }) => side !== door && side !== opposite(door));
    this.walls = [room.walls[opposite(door)], sides[1], sides[0], room.walls[door]];
  }

  /** The main group of a room, as near to the middle of a wall as it fits. */
  feature(group: Group): Placement[] {
    const tries = this.walls.flatMap((wall) => offsets(wall.length).map((offset) => ({ wall, offset })));
    for (const { wall, offset } of tries.sort((a, b) => Math.abs(a.offset) - Math.abs(b.offset))) {
      const placements = this.backTo(wall, group, wall.length / 2 + offset);
      if (this.put(placements)) return placements;
    }
    throw new Error(`${piecesOf(group)[0][0].name} does not fit into the room at ${this.room.box.min.join()}`);
  }

  /** Up to `count` of the choices, around the walls in turn. */
  against(choices: Model | readonly Model[], count = 1): void {
    for (let left = count, full = 0; left > 0 && full < this.walls.length;) {
      const wall = this.walls[this.turn++ % this.walls.length];
      const model = this.deal(choices);
      const fits = offsets(wall.length).some((offset) => this.put(this.backTo(wall, model, wall.length / 2 + offset)));
      [left, full] = fits ? [left - 1, 0] : [left, full + 1];
    }
  }

  /** One every `spacing` voxels along each wall, wherever there is room. */
  every(spacing: number, choices: Model | readonly Model[], up = 0, scale = 1): void {
    for (const wall of this.walls) {
      const count = Math.floor(wall.length / spacing);
      for (let index = 0; index < count; index++) {
        const group: Group = [[this.deal(choices), 0, 0, 0, scale]];
        this.put(this.backTo(wall, group, wall.length / 2 + (index - (count - 1) / 2) * spacing, up));
      }
    }
  }

  corners(model: Model, count = 4): void {
    const inset = VOXELS_PER_METRE * model.bounds.max.x + 2 * WALL_GAP + 0.3;
    let left = count;
    for (const wall of this.walls) if (left > 0 && this.put(this.backTo(wall, model, inset))) left--;
  }

  /** In the open, with a way around it, as near to `middle` as it fits. Its right runs along the room's length. */
  centre(group: Group, middle = this.room.point(0.5, 0, 0.5)): void {
    const { north, west } = this.room.walls;
    const yaw = north.length >= west.length ? 0 : 90;
    const shifts = offsets(8).flatMap((dx) => offsets(8).map((dz) => [dx, dz]));
    for (const [dx, dz] of shifts.sort((a, b) => Math.hypot(...a) - Math.hypot(...b))) {
      const placements = arrange(group, [middle[0] + dx, middle[1], middle[2] + dz], yaw);
      const boxes = this.boxesOf(placements);
      if (boxes.length === 0 ? this.put(placements) : this.putWithAisle(placements, boxes.reduce(unionBox))) return;
    }
  }

  /** A lamp that hangs at the middle of each cell. */
  hang(model: Model, scale = 1): void {
    for (const [x, , z] of this.room.middles)
      this.house.place({ model, position: [x, this.room.box.max[1], z], scale });
  }

  /** The choices in a random order, with none twice before all have had their turn. */
  deal(choices: Model | readonly Model[]): Model {
    if (choices instanceof Model) return choices;
    const fresh = choices.filter((model) => !this.dealt.has(model));
    if (fresh.length === 0) for (const model of choices) this.dealt.delete(model);
    const model = this.room.pick(fresh.length > 0 ? fresh : choices);
    this.dealt.add(model);
    return model;
  }

  private putWithAisle(placements: Placement[], box: Box): boolean {
    if (!this.isInside(growBox(box, AISLE), [0, 2]) || !this.put(placements)) return false;
    const { min, max } = growBox(box, AISLE);
    this.room.taken.push({ min, max: [max[0], box.min[1] + 1, max[2]] });
    return true;
  }

  private backTo(wall: Wall, group: Group, along: number, up = 0): Placement[] {
    const [[model]] = piecesOf(group);
    const hangs = model.bounds.min.y > 1;
    const out = hangs ? 0 : WALL_GAP - VOXELS_PER_METRE * model.bounds.min.z;
    return arrange(group, wall.point(along, up, out), wall.yaw);
  }

  private put(placements: Placement[]): boolean {
    const boxes = this.boxesOf(placements);
    const { taken } = this.room;
    if (boxes.some((box) => !this.isInside(box, AXES) || taken.some((other) => boxesOverlap(box, other)))) return false;
    taken.push(...boxes);
    for (const placement of placements) this.house.place(placement);
    return true;
  }

  private boxesOf(placements: Placement[]): Box[] {
    return placements
      .map((placement) => this.house.boundsOf(placement))
      .filter(({ min, max }) => max[1] - min[1] > FLAT);
  }

  private isInside({ min, max }: Box, axes: readonly number[]): boolean {
    const { box } = this.room;
    return axes.every((axis) => min[axis] > box.min[axis] - FLAT && max[axis] < box.max[axis] + FLAT);
  }
}

/** Half-voxel steps to either side of the middle of a span, nearest first. */
const offsets = (length: number): number[] =>
  Array.from({ length: 2 * length + 1 }, (_, index) => (index % 2 ? index + 1 : -index) / 4);

function arrange(group: Group, [x, y, z]: Vec3, yaw: number): Placement[] {
  const [sin, cos] = [Math.sin, Math.cos].map((part) => VOXELS_PER_METRE * part((yaw * Math.PI) / 180));
  return piecesOf(group).map(([model, right = 0, front = 0, turn = 0, scale]) => ({
    model,
    position: [x + right * cos + front * sin, y, z + front * cos - right * sin],
    yaw: yaw + turn,
    scale,
  }));
}
