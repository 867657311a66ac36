import { Color, Group, InstancedMesh, Matrix4 } from 'three';
import type { Prop } from 'voxleaf';
import { type Model, type PropModels, matrixOf } from './prop-models.js';

const BRIGHT = new Color(1, 1, 1);
const DIMMED = new Color(0.12, 0.13, 0.17);

const matrix = new Matrix4();

/** Props, with one draw call for each part of each model. */
export class PropView extends Group {
  private readonly batches = new Map<Model, InstancedMesh[]>();

  constructor(private readonly models: PropModels) {
    super();
  }

  show(props: { prop: Prop; isDimmed: boolean }[]): void {
    const byModel = new Map<Model, typeof props>();
    for (const entry of props) {
      const model = this.models.get(entry.prop.model);
      if (!byModel.get(model)?.push(entry)) byModel.set(model, [entry]);
    }
    this.clear();
    for (const [model, entries] of byModel) {
      const batches = this.batchesOf(model, entries.length);
      entries.forEach(({ prop, isDimmed }, at) => {
        const placed = matrixOf(prop);
        batches.forEach((batch, part) => {
          batch.setMatrixAt(at, matrix.multiplyMatrices(placed, model.parts[part].matrixWorld));
          batch.setColorAt(at, isDimmed ? DIMMED : BRIGHT);
        });
      });
      for (const batch of batches) {
        batch.count = entries.length;
        batch.instanceMatrix.needsUpdate = batch.instanceColor!.needsUpdate = true;
        batch.computeBoundingSphere();
        this.add(batch);
      }
    }
  }

  private batchesOf(model: Model, count: number): InstancedMesh[] {
    const old = this.batches.get(model);
    if (old?.every((batch) => batch.instanceMatrix.count >= count)) return old;
    for (const batch of old ?? []) batch.dispose();
    const batches = model.parts.map(({ geometry, material }) => new InstancedMesh(geometry, material, 2 * count));
    this.batches.set(model, batches);
    return batches;
  }
}
