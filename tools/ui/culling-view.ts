import { Matrix4, type PerspectiveCamera } from 'three';
import type { CullingMode, VoxelWorld } from 'voxleaf/three';
import { Comparison, type ComparisonKind, type Cost } from './comparison.js';
import type { Reduction } from './hud.js';
import type { Display } from './display.js';

/** Counting the leaves in the frustum is slow in a huge level, so it may take only this fraction of the time. */
const COUNTING_SHARE = 0.01;

/** Draws a world, alone or against frustum culling, and works out what occlusion saves. */
export class CullingView {
  readonly overlay = new Comparison();
  private kind: ComparisonKind = 'off';
  private readonly display: Display;
  private readonly world: VoxelWorld;
  private readonly camera: PerspectiveCamera;
  private readonly inFrustum: ReturnType<VoxelWorld['createSight']>;
  /** The mode that turning occlusion on goes back to. */
  private occluding: CullingMode = 'full';
  /** The triangles that each mode has drawn from the pose `countedAt`, with the projection `countedWith`. */
  private readonly counted = new Map<CullingMode, number>();
  private readonly countedAt = new Matrix4();
  private readonly countedWith = new Matrix4();
  private drawnAs: CullingMode | undefined;
  private inLeaves: (Reduction & { until: number }) | undefined;

  constructor(display: Display, world: VoxelWorld, camera: PerspectiveCamera, signal: AbortSignal) {
    this.display = display;
    this.world = world;
    this.camera = camera;
    this.inFrustum = world.createSight();
    this.overlay.hidden = true;
    signal.addEventListener('abort', () => (display.exactDepth = false));
    for (const event of ['door', 'doorchange', 'change'] as const)
      signal.addEventListener(
        'abort',
        world.level.on(event, () => this.forgetCounts()),
      );
  }

  get culling(): CullingMode {
    return this.world.culling;
  }

  set culling(mode: CullingMode) {
    this.count();
    this.world.culling = mode;
    this.inLeaves = undefined;
    if (this.occlusion) this.occluding = mode;
    else this.comparison = 'off';
  }

  /** With occlusion off, the world uses frustum culling, which is what three does by itself. */
  get occlusion(): boolean {
    return this.culling === 'full' || this.culling === 'pvs';
  }

  set occlusion(on: boolean) {
    this.culling = on ? this.occluding : 'frustum';
  }

  get comparison(): ComparisonKind {
    return this.kind;
  }

  set comparison(kind: ComparisonKind) {
    this.kind = kind;
    this.display.exactDepth = kind === 'difference';
    if (kind !== 'off') this.occlusion = true;
  }

  /** The triangles of voxels and props in the camera's pass. */
  get triangles(): number {
    return this.world.stats.triangles + this.world.furnishings.stats.triangles;
  }

  draw(): void {
    const { display, world, overlay, kind, culling } = this;
    const { matrixWorld, projectionMatrix } = this.camera;
    if (!world.frozen && !nearlyEqual(matrixWorld, this.countedAt)) {
      this.countedAt.copy(matrixWorld);
      this.counted.clear();
    }
    if (!projectionMatrix.equals(this.countedWith)) {
      this.countedWith.copy(projectionMatrix);
      this.forgetCounts();
    }
    const isPlain = kind === 'off' || (kind === 'difference' && !display.exactDepth);
    overlay.hidden = isPlain;
    if (isPlain) return this.drawAs(culling);
    this.drawAs('frustum');
    const reference = this.count();
    overlay.keepReference(display.renderer.domElement);
    this.drawAs(culling);
    if (kind === 'split') overlay.showSplit(this.count(), reference);
    else overlay.showDifference(display.renderer.domElement, this.count(), reference);
  }

  /**
   * Compares occlusion with frustum culling. It counts triangles if both have been drawn from this pose, and otherwise
   * leaves, which can be counted without loading what is hidden.
   */
  reduction(): Reduction | string {
    const { counted } = this;
    this.count();
    const [culled, frustum] = [counted.get(this.occluding), counted.get('frustum')];
    if (!this.occlusion) {
      const drawn = counted.get(this.culling);
      if (culled === undefined || drawn === undefined) return 'Rooms behind walls are being drawn too.';
      return { culled, other: drawn, text: 'as many triangles as with occlusion on' };
    }
    if (culled !== undefined && frustum !== undefined)
      return { culled, other: frustum, text: 'fewer triangles than with frustum culling' };
    return this.reductionInLeaves();
  }

  private reductionInLeaves(): Reduction {
    const { world, inFrustum } = this;
    const start = performance.now();
    if (this.inLeaves && start < this.inLeaves.until) return this.inLeaves;
    if (!world.frozen) inFrustum.look(this.camera, 'frustum');
    const until = start + (performance.now() - start) / COUNTING_SHARE;
    const text = 'fewer leaves than with frustum culling';
    this.inLeaves = { culled: world.stats.drawn, other: inFrustum.count, text, until };
    return this.inLeaves;
  }

  private forgetCounts(): void {
    this.counted.clear();
    this.inLeaves = this.drawnAs = undefined;
  }

  private drawAs(mode: CullingMode): void {
    this.world.culling = mode;
    this.world.update(this.camera);
    this.display.render(this.camera);
    this.drawnAs = mode;
  }

  private count(): Cost {
    const { world, triangles } = this;
    const holes = world.missingLeaves.length;
    if (holes === 0 && this.drawnAs) this.counted.set(this.drawnAs, triangles);
    return { triangles, missing: holes + world.furnishings.stats.loading };
  }
}

/** Poses are compared with a tolerance, since a walker that stops slows down without ever reaching zero speed. */
const nearlyEqual = (a: Matrix4, b: Matrix4): boolean =>
  a.elements.every((value, at) => Math.abs(value - b.elements[at]) < 1e-3);
