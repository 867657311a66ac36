import { Matrix4, type PerspectiveCamera, type Scene } from 'three';
import { type DoorHandle, type Vec3, seededRandom } from 'voxleaf';
import { bakeInWorker } from 'voxleaf/bake';
import { type LightHandle, type PropHandle, VoxelWorld, Walker, type WorldOptions } from 'voxleaf/three';
import { type Dungeon, type Room, generateDungeon } from './dungeon.js';
import { GEM } from './models.js';
import { Skeletons } from './skeletons.js';

const METRES_A_VOXEL = 0.5;
const [DOOR_REACH, PICKUP_REACH] = [7, 2];

/** One floor of the dungeon, with everything on it. */
export class Floor {
  readonly walker: Walker;
  readonly skeletons: Skeletons;
  readonly gems = new Map<PropHandle, Vec3>();
  readonly doors = new Map<DoorHandle, Vec3>();
  private readonly torches: LightHandle[];
  private time = 0;

  static async enter(depth: number, scene: Scene, camera: PerspectiveCamera, options?: WorldOptions): Promise<Floor> {
    const dungeon = generateDungeon(depth);
    const world = await VoxelWorld.load(await bakeInWorker(dungeon.source), {
      lightFloor: 0.3,
      edits: false,
      ...options,
    });
    world.scale.setScalar(METRES_A_VOXEL);
    scene.add(world);
    // The skeletons walk and look by themselves, so all the voxels stay in memory. Meshes still stream.
    await world.level.hold(world.level.bounds).ready;
    const floor = new Floor(depth, dungeon, world, camera);
    await world.ready(camera);
    return floor;
  }

  private constructor(
    readonly depth: number,
    readonly dungeon: Dungeon,
    readonly world: VoxelWorld,
    camera: PerspectiveCamera,
  ) {
    const { furnishings } = world;
    this.walker = new Walker(world, camera);

    for (const [at, { min, max }] of dungeon.doorways.entries()) {
      const door = world.addDoor({ name: `door ${at}`, min, max, color: 0x9c7248, motion: 'swing' });
      this.doors.set(door, [(min[0] + max[0]) / 2, min[1], (min[2] + max[2]) / 2]);
    }

    this.torches = dungeon.flames.map(([x, y, z]) => {
      const sparks = { color: '#ff9030', count: 10, size: 0.08, lifetime: 1 };
      furnishings.addEntity({ type: 'particles', position: [x, y + 0.6, z], size: [0.4, 1.4, 0.4], data: sparks });
      return furnishings.addLight({ position: [x, y + 0.3, z], color: 0xff9a48, range: 16 });
    });
    const [x, y, z] = this.portal;
    furnishings.addEntity({ type: 'particles', position: [x, y + 3, z], size: [3, 6, 3], data: { color: '#60e0ff' } });

    const random = seededRandom(depth);
    const placeIn = ({ centre, reach }: Room): Vec3 =>
      centre.map((at, axis) => (axis === 1 ? at : at + (2 * random() - 1) * (reach[axis] - 3))) as Vec3;
    const rooms = dungeon.rooms.slice(1);
    for (const position of [...rooms, ...rooms].map(placeIn))
      this.gems.set(furnishings.addProp({ model: GEM, position, collides: false }), position);
    this.skeletons = new Skeletons(
      world,
      rooms.flatMap((room) => Array.from({ length: 1 + depth }, () => placeIn(room))),
    );
  }

  get portal(): Vec3 {
    return this.dungeon.rooms[this.dungeon.rooms.length - 1].centre;
  }

  /** Moves everything on, and says what happened to the player. */
  update(seconds: number): { gems: number; biting: number; isAtPortal: boolean } {
    const { walker } = this;
    const time = (this.time += seconds);
    const isWithin = (reach: number, place: Vec3): boolean =>
      Math.hypot(...place.map((at, axis) => at - walker.position[axis])) < reach;
    walker.update(seconds);

    for (const [door, place] of this.doors) door.open = isWithin(DOOR_REACH, place);
    for (const [at, torch] of this.torches.entries())
      torch.set({ intensity: 30 + 3 * Math.sin(11 * time + at) + 2 * Math.sin(23 * time + 3 * at) });

    const before = this.gems.size;
    for (const [gem, [x, y, z]] of this.gems) {
      gem.setMatrix(new Matrix4().makeRotationY(2 * time).setPosition(x, y + 1.5 + 0.2 * Math.sin(3 * time + x), z));
      if (isWithin(PICKUP_REACH, [x, y, z]) && this.gems.delete(gem)) gem.remove();
    }

    const biting = this.skeletons.update(seconds, time, walker);
    return { gems: before - this.gems.size, biting, isAtPortal: isWithin(PICKUP_REACH, this.portal) };
  }

  async dispose(): Promise<void> {
    this.walker.dispose();
    this.skeletons.dispose();
    await this.world.dispose();
  }
}
