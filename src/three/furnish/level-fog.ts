import { Color, Fog, type FogExp2, type Scene } from 'three';
import type { AuthoredLeaf, Fog as FogData, LevelContent } from '../../pack/content.js';

/** Fog changes over this distance on each side of a leaf's border, in voxels. */
const BLEND = 2;

/** The `far` of no fog. */
const CLEAR = 1e9;

/** Fog that hides the view distance starts at this share of it. */
const FADE_START = 0.6;

const color = new Color();

/** Returns the share of the cube around the eye that lies in a leaf. Leaves do not overlap, so shares sum to at most 1. */
function shareOf({ min, max }: AuthoredLeaf, eye: ArrayLike<number>): number {
  let share = 1;
  for (let axis = 0; axis < 3; axis++) {
    // A small leaf still has its own fog at its centre.
    const reach = Math.min(BLEND, (max[axis] - min[axis]) / 2);
    const inside = Math.min(max[axis], eye[axis] + reach) - Math.max(min[axis], eye[axis] - reach);
    if (inside <= 0) return 0;
    share *= inside / (2 * reach);
  }
  return share;
}

/**
 * The level's fog and its leaves', blended by where the eye is and by nothing else, so every camera gets its own.
 * The scene keeps one `Fog` throughout, because swapping it would recompile every shader.
 */
export class LevelFog {
  private readonly fog = new Fog(0, CLEAR / 2, CLEAR);
  private readonly levelFog: FogData | undefined;
  private readonly leaves: (AuthoredLeaf & { fog: FogData })[];
  private scene: Scene | undefined;
  /** The scene's own fog. It holds wherever the level sets none, and is put back afterwards. */
  private own: Fog | FogExp2 | null = null;
  // Sums that weigh each fog by its density, so that a blend with clear air only thins.
  private density = 0;
  private nearShare = 0;

  constructor({ fog, leaves }: Pick<LevelContent, 'fog' | 'leaves'>) {
    this.levelFog = fog;
    this.leaves = leaves.flatMap((leaf) => (leaf.fog ? [{ ...leaf, fog: leaf.fog }] : []));
  }

  /**
   * `scale` is the size of a voxel in the scene. The fog is opaque at a depth of `limit` voxels at the latest, and
   * where there would be none it has the colour of the `backdrop`.
   */
  apply(scene: Scene, eye: ArrayLike<number>, scale: number, limit: number, backdrop: Color): void {
    const hasOwn = (scene.fog === this.fog ? this.own : scene.fog) !== null;
    if (!this.levelFog && this.leaves.length === 0 && (hasOwn || limit === Infinity)) return this.detach();
    this.attach(scene);
    const { fog, levelFog, own } = this;
    this.density = this.nearShare = 0;
    fog.color.setScalar(0);
    let rest = 1;
    for (const leaf of this.leaves) {
      const share = shareOf(leaf, eye);
      if (share > 0) this.mix(share, color.set(leaf.fog.color), leaf.fog.near * scale, leaf.fog.far * scale);
      rest -= share;
    }
    if (levelFog) this.mix(rest, color.set(levelFog.color), levelFog.near * scale, levelFog.far * scale);
    else if (own instanceof Fog) this.mix(rest, color.copy(own.color), own.near, own.far);
    else if (own) this.mix(rest, color.copy(own.color), 0, 2 / own.density);
    else if (limit < Infinity) this.mix(rest, color.copy(backdrop), FADE_START * limit * scale, limit * scale);
    const density = Math.max(this.density, 1 / CLEAR);
    fog.color.multiplyScalar(1 / density);
    fog.far = Math.min(1 / density, limit * scale);
    fog.near = (fog.far * this.nearShare) / density;
  }

  detach(): void {
    if (this.scene?.fog === this.fog) this.scene.fog = this.own;
    this.scene = undefined;
  }

  private attach(scene: Scene): void {
    if (scene.fog === this.fog) return;
    this.detach();
    this.scene = scene;
    this.own = scene.fog;
    scene.fog = this.fog;
  }

  private mix(share: number, tint: Color, near: number, far: number): void {
    if (share <= 0) return;
    const density = share / far;
    this.density += density;
    this.nearShare += (density * near) / far;
    this.fog.color.add(tint.multiplyScalar(density));
  }
}
