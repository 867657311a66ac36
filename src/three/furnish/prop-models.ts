import { Box3, type Material } from 'three';
import type { ModelSource } from './handles.js';
import { type BatchMesh, capacityOf } from './instance-batch.js';
import type { ModelFiles } from './model-files.js';
import { MIRROR, type Model, type ModelAnimation, type ModelPart, bytesOf, texturesOf } from './model.js';

/** A model, or a simplified or mirrored version of one. Only `PropModels` writes its fields. */
export class PropModel<Copy> {
  /** Maps each prop that may draw it to the number of its LODs that do. */
  readonly copies = new Map<Copy, number>();
  /** The number of copies that its batches have room for. It never falls. */
  capacity = 0;
  /** Counts the copies and the versions that refer to it. At 0 it is forgotten. */
  references = 0;
  /** Counts those that need it in memory. At 0 it is freed. */
  users = 0;
  state: 'unused' | 'loading' | 'loaded' | 'failed' = 'unused';
  parts: ModelPart[] = [];
  animation: ModelAnimation | undefined;
  bytes = 0;
  /** It is empty until the first load, and is kept afterwards. */
  readonly bounds = new Box3();
  isMeasured = false;
  /** Resolves when it has loaded or failed, and never rejects. */
  settled = Promise.resolve();
  abort: AbortController | undefined;

  constructor(
    /** Models are numbered in the order of their first props, so the number is the same in every run. */
    readonly id: number,
    readonly key: string,
    readonly source: ModelSource,
    readonly ratio: number,
    readonly isMirrored: boolean,
    /** The model that this is a version of, which owns the materials. */
    readonly original?: PropModel<Copy>,
  ) {}
}

export interface ModelHooks<Copy> {
  prepare: (material: Material) => void;
  /** Called for each copy of a model whose bounds have changed. */
  onMeasured: (copy: Copy) => void;
  /** Called when the batches of a model must go, because it is freed or has outgrown them. */
  onOutdated: (model: PropModel<Copy>) => void;
  onError: (error: Error) => void;
}

/** Is equal for meshes that share a shader. A number in a material matters only by being zero, a fraction or more. */
function shaderKey({ material, geometry }: BatchMesh): string {
  const switches = Object.entries(material)
    .filter(([name]) => !/^(uuid|name|version|_listeners)$/.test(name))
    .map(([, value]) => (typeof value === 'number' ? Math.min(Math.ceil(value), 2) : Number(Boolean(value))));
  const layout = Object.entries(geometry.attributes).map(([name, { itemSize }]) => name + itemSize);
  return [switches.join(''), ...layout].join();
}

/** The models of all props. Each is loaded for its first user and freed after its last. */
export class PropModels<Copy> {
  /** The models that are loading, loaded or failed. */
  readonly inUse = new Set<PropModel<Copy>>();
  bytes = 0;
  /** Increases whenever a model arrives or its batches go. */
  version = 0;
  private readonly byKey = new Map<string, PropModel<Copy>>();
  private readonly measuring = new Map<PropModel<Copy>, Promise<void>>();
  /** three drops a shader with its last user, and would compile it again in the next room. So one user stays. */
  private readonly shaderUsers = new Map<string, BatchMesh>();
  private nextId = 0;
  private wireframe = false;

  constructor(
    private readonly files: ModelFiles,
    private readonly hooks: ModelHooks<Copy>,
  ) {}

  /** Registers a copy of a model with `ratio` of its triangles. Nothing is fetched until the model is acquired. */
  take(source: ModelSource, ratio: number, isMirrored: boolean, copy: Copy): PropModel<Copy> {
    const model = this.refer(source, ratio, isMirrored);
    const { copies } = model;
    copies.set(copy, (copies.get(copy) ?? 0) + 1);
    if (copies.size > model.capacity) {
      model.capacity = capacityOf(copies.size);
      this.dropBatches(model);
    }
    return model;
  }

  drop(model: PropModel<Copy>, copy: Copy): void {
    const count = model.copies.get(copy)! - 1;
    if (count > 0) model.copies.set(copy, count);
    else model.copies.delete(copy);
    let unused: PropModel<Copy> | undefined = model;
    for (; unused && --unused.references === 0; unused = unused.original) this.byKey.delete(unused.key);
  }

  acquire(model: PropModel<Copy>): void {
    if (model.users++ > 0) return;
    if (model.original) this.acquire(model.original);
    this.inUse.add(model);
    model.state = 'loading';
    model.abort = new AbortController();
    model.settled = this.load(model, model.abort.signal);
  }

  release(model: PropModel<Copy>): void {
    if (--model.users > 0) return;
    model.abort?.abort();
    this.dropBatches(model);
    if (model.original) this.release(model.original);
    else this.freeMaterials(model, model.parts);
    this.inUse.delete(model);
    this.bytes -= model.bytes;
    Object.assign(model, { state: 'unused', parts: [], animation: undefined, bytes: 0 });
  }

  /** Loads a model once to learn its bounds, without which nobody can say which leaves its copies touch. */
  measure(model: PropModel<Copy>): void {
    if (model.isMeasured || this.measuring.has(model)) return;
    this.acquire(model);
    const finish = (): void => {
      if (this.measuring.delete(model)) this.release(model);
    };
    this.measuring.set(model, model.settled.then(finish));
  }

  async allMeasured(): Promise<void> {
    await Promise.all(this.measuring.values());
  }

  showWireframe(wireframe: boolean): void {
    // Models that arrive while it is on need it too.
    if (!wireframe && !this.wireframe) return;
    this.wireframe = wireframe;
    for (const { parts } of this.inUse) for (const { material } of parts) Object.assign(material, { wireframe });
  }

  /** Whether to keep a mesh that is no longer drawn, as the first user of its shader in a kind of pass. */
  keeps(mesh: BatchMesh, isShadow: boolean): boolean {
    const key = `${isShadow} ${shaderKey(mesh)}`;
    if (this.shaderUsers.has(key)) return false;
    this.shaderUsers.set(key, mesh);
    return true;
  }

  /** Every prop must have released its models. */
  dispose(): void {
    for (const model of this.measuring.keys()) if (this.measuring.delete(model)) this.release(model);
    for (const mesh of this.shaderUsers.values()) {
      mesh.dispose();
      mesh.material.dispose();
    }
    this.shaderUsers.clear();
  }

  private refer(source: ModelSource, ratio: number, isMirrored: boolean): PropModel<Copy> {
    const key = `${ratio} ${isMirrored} ${typeof source === 'string' ? source : source.uuid}`;
    let model = this.byKey.get(key);
    if (!model) {
      const original = isMirrored || ratio < 1 ? this.refer(source, isMirrored ? ratio : 1, false) : undefined;
      this.byKey.set(key, (model = new PropModel(this.nextId++, key, source, ratio, isMirrored, original)));
    }
    model.references++;
    return model;
  }

  private dropBatches(model: PropModel<Copy>): void {
    this.hooks.onOutdated(model);
    this.version++;
  }

  private async load(model: PropModel<Copy>, signal: AbortSignal): Promise<void> {
    const { original, source } = model;
    const before = model.bounds.clone();
    try {
      const loaded = await (original ? this.derive(model, original, signal) : this.files.load(source, signal));
      const { parts, bounds, animation } = loaded;
      if (signal.aborted) return original ? undefined : this.freeMaterials(model, parts);
      const geometries = parts.map(({ geometry }) => geometry);
      if (!original) new Set(parts.map(({ material }) => material)).forEach(this.hooks.prepare);
      const bytes = original
        ? bytesOf(geometries, [])
        : bytesOf([...geometries, ...(animation?.geometries ?? [])], texturesOf(parts));
      Object.assign(model, { state: original?.state ?? 'loaded', parts, animation, bytes });
      model.bounds.copy(bounds);
      this.bytes += bytes;
    } catch (error) {
      if (signal.aborted) return;
      model.state = 'failed';
      this.hooks.onError(error as Error);
    }
    model.isMeasured = true;
    this.version++;
    if (!model.bounds.equals(before)) for (const copy of model.copies.keys()) this.hooks.onMeasured(copy);
  }

  /** A mirrored version plays the original's animation, and a simplified one stands still. */
  private async derive(model: PropModel<Copy>, original: PropModel<Copy>, signal: AbortSignal): Promise<Model> {
    await original.settled;
    const { parts, bounds, animation } = original;
    const from = parts.map(({ geometry }) => geometry);
    const geometries = await this.files.derive(from, model.isMirrored ? undefined : model.ratio, signal);
    return {
      parts: parts.map(({ material }, at) => ({ geometry: geometries[at], material })),
      ...(model.isMirrored ? { bounds: bounds.clone().applyMatrix4(MIRROR), animation } : { bounds }),
    };
  }

  /** The textures of an object that was made in code remain the caller's. */
  private freeMaterials({ source }: PropModel<Copy>, parts: ModelPart[]): void {
    if (typeof source === 'string') for (const texture of texturesOf(parts)) texture.dispose();
    const kept = new Set([...this.shaderUsers.values()].map(({ material }) => material));
    for (const { material } of parts) if (!kept.has(material)) material.dispose();
  }
}
