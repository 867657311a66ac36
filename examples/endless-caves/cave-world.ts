import { Color, Fog, HemisphereLight, type PerspectiveCamera, PointLight, Scene, Vector3 } from 'three';
import { OcclusionCuller, type Visibility, threeView } from 'voxleaf/cull';
import { Chunks, boxOf, chunkAt } from './chunks.js';
import { CHUNK_SIZE } from './mesher.js';
import type { Vec3 } from './terrain.js';

export const VIEW_DISTANCE = 96;
const LOAD_RADIUS = VIEW_DISTANCE / CHUNK_SIZE;
const CHUNKS_PER_FRAME = 4;
const DIG_REACH = 24;
const DARKNESS = 0x0a1420;

/** Lists the offsets of the chunks that are kept loaded around the camera, nearest first. */
const NEARBY: Vec3[] = [];
for (let z = -LOAD_RADIUS; z <= LOAD_RADIUS; z++)
  for (let y = -LOAD_RADIUS; y <= LOAD_RADIUS; y++)
    for (let x = -LOAD_RADIUS; x <= LOAD_RADIUS; x++) if (Math.hypot(x, y, z) <= LOAD_RADIUS) NEARBY.push([x, y, z]);
NEARBY.sort((a, b) => Math.hypot(...a) - Math.hypot(...b));

/** An endless world of chunks, in which the culler decides what is loaded first and what is drawn. */
export class CaveWorld {
  /** When this is false, only three's own frustum culling is left. */
  occlusion = true;
  readonly scene = new Scene();
  readonly culler = new OcclusionCuller();
  readonly chunks = new Chunks(this.culler);
  private readonly headlamp = new PointLight(0xffd9a8, 16, 0, 0.9);
  private visible: Visibility | undefined;

  constructor() {
    this.scene.background = new Color(DARKNESS);
    this.scene.fog = new Fog(DARKNESS, 8, VIEW_DISTANCE);
    this.scene.add(this.chunks.meshes, this.headlamp, new HemisphereLight(0x9cc0ff, 0x40384c, 1.1));
  }

  /** Loads a few chunks and unloads distant ones. Returns how many it loaded. */
  stream(camera: PerspectiveCamera): number {
    const visible = this.cull(camera);
    const [cx, cy, cz] = chunkAt(camera.position.toArray());

    for (const { index } of this.chunks.loaded.values()) {
      const isFar = Math.hypot(index[0] - cx, index[1] - cy, index[2] - cz) > LOAD_RADIUS + 1;
      if (isFar && !visible.sees(boxOf(index))) this.chunks.unload(index);
    }

    // A line of sight that runs into an unloaded chunk is a hole in the picture, so those chunks come first.
    const wanted = visible.unsetChunks(CHUNK_SIZE, { limit: CHUNKS_PER_FRAME });
    for (const index of wanted) this.chunks.load(index);

    // Any time that is left goes to the chunks that the player may turn towards or dig into.
    let count = wanted.length;
    for (let at = 0; at < NEARBY.length && count < CHUNKS_PER_FRAME; at++) {
      const index: Vec3 = [cx + NEARBY[at][0], cy + NEARBY[at][1], cz + NEARBY[at][2]];
      if (this.chunks.get(index)) continue;
      this.chunks.load(index);
      count++;
    }
    return count;
  }

  /** Hides the meshes that the camera cannot see. Call it last before rendering. */
  update(camera: PerspectiveCamera): void {
    this.headlamp.position.copy(camera.position);
    for (const mesh of this.chunks.meshes.children) mesh.visible = !this.occlusion;
    if (!this.occlusion) return;
    for (const index of this.cull(camera).chunks(CHUNK_SIZE)) {
      const mesh = this.chunks.get(index)?.mesh;
      if (mesh) mesh.visible = true;
    }
  }

  /** Digs a hole in the first wall straight ahead of the camera, if one is within reach. */
  dig(camera: PerspectiveCamera): void {
    const direction = camera.getWorldDirection(new Vector3());
    for (let distance = 0; distance < DIG_REACH; distance += 0.25) {
      const point = camera.position.clone().addScaledVector(direction, distance).toArray();
      if (this.chunks.isSolid(point)) return this.chunks.dig(point);
    }
  }

  private cull(camera: PerspectiveCamera): Visibility {
    camera.updateMatrixWorld();
    // Passing the last result back in lets the culler reuse its memory.
    return (this.visible = this.culler.cull(threeView(camera), this.visible));
  }
}
