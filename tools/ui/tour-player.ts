import { type Level, voxelBox } from 'voxleaf';
import { type TourPath, type Walker, tourPath } from 'voxleaf/three';

/** The speed of a tour, in body heights a second. */
const TOUR_SPEED = 1.6;
/** Doors open this many body heights ahead of the eye. */
const DOOR_DISTANCE = 1;
/** A tour waits this many seconds at its last stop, so that the caption can be read. */
const END_PAUSE = 3;

/** Carries a walker along a level's tour. */
export class TourPlayer {
  caption = '';
  private readonly level: Level;
  private readonly walker: Walker;
  private readonly path: TourPath;
  private time = 0;

  constructor(level: Level, walker: Walker) {
    this.level = level;
    this.walker = walker;
    this.path = tourPath(level.content.tour, TOUR_SPEED * level.content.start.height);
  }

  /** Returns whether the tour goes on. */
  advance(seconds: number): boolean {
    const { level, walker, path } = this;
    this.time += seconds;
    const { position, lookAt, caption = '' } = path.at(this.time);
    walker.teleportEye(position);
    walker.lookAt(lookAt);
    this.caption = caption;
    // Only doors on the path are opened, so that the others go on hiding their rooms.
    for (let ahead = 0; ahead <= DOOR_DISTANCE / TOUR_SPEED; ahead += 0.5 / (TOUR_SPEED * level.content.start.height)) {
      const next = path.at(this.time + ahead).position;
      for (const door of level.doorsIn(voxelBox(...next))) level.setDoor(door.name, true);
    }
    return this.time < path.duration + END_PAUSE;
  }
}
