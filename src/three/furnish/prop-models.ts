import { Box3, type Material, Texture } from 'three';
import type { BatchMesh } from './instance-batch.js';
import type { ModelFiles } from './model-files.js';
import type { ModelPart } from './model-geometry.js';
import { Trickle } from './trickle.js';

/** A leaf may bring a dozen models, which start this many milliseconds apart so that they arrive in different frames. */
const START_INTERVAL = 16;

/** A file's model, or a simpler or mirrored version of another. It is in memory only while some prop uses it. */
export class PropModel {
  /** The props that may draw it. */
  readonly copies: number[] = [];
  users = 0;
  state: 'unused' | 'loading' | 'loaded' | 'failed' = 'unused';
  parts: ModelPart[] = [];
  readonly bounds = new Box3();
  /** Settles when it has loaded or failed, and never rejects. */
  settled = Promise.resolve();
  abort: AbortController | undefined;

  constructor(
    /** Counts up in the order of the level's props, so it is the same in every run. */
    readonly id: number,
    readonly make: (signal: AbortSignal) => Promise<ModelPart[]>,
    /** The model that this is a version of, which owns the materials. */
    readonly source?: PropModel,
  ) {}
}

export interface ModelHooks {
  prepare: (material: Material) => void;
  /** It has loaded or failed. */
  settled: (model: PropModel) => void;
  freeing: (model: PropModel) => void;
  failed: (error: Error) => void;
}

/** Equal for meshes that share a shader. Materials differ in numbers only by whether those are zero. */
function shaderKey({ material, geometry }: BatchMesh): string {
  const switches = Object.entries(material)
    .filter(([name]) => !/^(uuid|name|version|_listeners)$/.test(name))
    .map(([, value]) => (typeof value === 'number' ? Math.min(Math.ceil(value), 2) : Number(Boolean(value))));
  const layout = Object.entries(geometry.attributes).map(([name, { itemSize }]) => name + itemSize);
  return [switches.join(''), ...layout].join();
}

/** The level's models: fetched for their first user and freed after their last. */
export class PropModels {
  readonly all: PropModel[] = [];
  readonly starts = new Trickle(START_INTERVAL);
  private readonly byKey = new Map<string, PropModel>();
  /** three drops a shader with its last user, and would compile it again in the next room. So one user stays. */
  private readonly keepers = new Map<string, BatchMesh>();
  private wireframe = false;

  constructor(
    private readonly files: ModelFiles,
    private readonly hooks: ModelHooks,
  ) {}

  /** A model with `ratio` of a file's triangles. Nothing is fetched until it is acquired. */
  get(path: string, ratio: number, mirror: boolean): PropModel {
    const key = `${ratio} ${mirror} ${path}`;
    let model = this.byKey.get(key);
    if (model) return model;
    const source = mirror || ratio < 1 ? this.get(path, mirror ? ratio : 1, false) : undefined;
    const make = (signal: AbortSignal): Promise<ModelPart[]> =>
      source ? this.derive(source, mirror ? undefined : ratio, signal) : this.files.load(path, signal);
    model = new PropModel(this.all.length, make, source);
    this.all.push(model);
    this.byKey.set(key, model);
    return model;
  }

  acquire(model: PropModel): void {
    if (model.users++ > 0) return;
    if (model.source) this.acquire(model.source);
    model.state = 'loading';
    model.abort = new AbortController();
    model.settled = this.load(model, model.abort.signal);
  }

  release(model: PropModel): void {
    if (--model.users > 0) return;
    model.abort?.abort();
    this.hooks.freeing(model);
    if (model.source) this.release(model.source);
    else this.freeMaterials(model.parts);
    model.parts = [];
    model.state = 'unused';
  }

  /** Starts every model that waits its turn, since one is needed now. */
  hurry(): void {
    this.starts.flush();
  }

  showWireframe(wireframe: boolean): void {
    // Models that arrive while it is on need it too.
    if (!wireframe && !this.wireframe) return;
    this.wireframe = wireframe;
    for (const { parts } of this.all) for (const { material } of parts) Object.assign(material, { wireframe });
  }

  /** Whether to keep a mesh that is no longer drawn, as the first of its shader in a kind of pass. */
  keeps(mesh: BatchMesh, shadow: boolean): boolean {
    const key = `${shadow} ${shaderKey(mesh)}`;
    if (this.keepers.has(key)) return false;
    this.keepers.set(key, mesh);
    return true;
  }

  /** Every model must have been released. */
  dispose(): void {
    this.hurry();
    for (const mesh of this.keepers.values()) {
      mesh.dispose();
      mesh.material.dispose();
    }
    this.keepers.clear();
  }

  private async load(model: PropModel, signal: AbortSignal): Promise<void> {
    try {
      await this.starts.wait();
      if (signal.aborted) return;
      const parts = await model.make(signal);
      if (signal.aborted) return model.source ? undefined : this.freeMaterials(parts);
      if (!model.source)
        for (const material of new Set(parts.map((part) => part.material))) this.hooks.prepare(material);
      model.parts = parts;
      model.bounds.makeEmpty();
      for (const { geometry } of parts) model.bounds.union(geometry.boundingBox ?? model.bounds);
      model.state = model.source?.state ?? 'loaded';
    } catch (error) {
      if (signal.aborted) return;
      model.state = 'failed';
      this.hooks.failed(error as Error);
    }
    this.hooks.settled(model);
  }

  /** Simplifies to `ratio`, or else mirrors. */
  private async derive(source: PropModel, ratio: number | undefined, signal: AbortSignal): Promise<ModelPart[]> {
    await source.settled;
    const { parts } = source;
    const geometries = await this.files.derive(
      parts.map(({ geometry }) => geometry),
      ratio,
      signal,
    );
    return parts.map(({ material }, at) => ({ geometry: geometries[at], material }));
  }

  private freeMaterials(parts: ModelPart[]): void {
    const kept = new Set([...this.keepers.values()].map((mesh) => mesh.material));
    for (const { material } of parts) {
      for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
      if (!kept.has(material)) material.dispose();
    }
  }
}
