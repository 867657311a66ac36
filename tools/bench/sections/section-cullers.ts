import { Box3, Frustum, Matrix4, type PerspectiveCamera } from 'three';
import { OcclusionCuller, type Visibility, threeView } from 'voxleaf/cull';
import { SectionGraph } from './section-graph.js';
import { type SectionedLevel, meshedSections } from './sectioned-level.js';

/** One way to choose the sections to draw. */
export interface SectionCuller {
  /** Adds the sections that the camera may see. The camera's matrices must be up to date. */
  cull: (camera: PerspectiveCamera, into: Set<number>) => void;
  /** Takes in a section's voxels again, as an engine must after each change to them. */
  update?: (section: number) => void;
}

class FrustumView {
  readonly eye = new Float64Array(3);
  private readonly frustum = new Frustum();
  private readonly matrix = new Matrix4();
  private readonly box = new Box3();

  setFromCamera({ position, projectionMatrix, matrixWorldInverse }: PerspectiveCamera): this {
    position.toArray(this.eye);
    this.frustum.setFromProjectionMatrix(this.matrix.multiplyMatrices(projectionMatrix, matrixWorldInverse));
    return this;
  }

  meetsBox(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): boolean {
    this.box.min.set(x0, y0, z0);
    this.box.max.set(x1, y1, z1);
    return this.frustum.intersectsBox(this.box);
  }
}

export function frustumCuller({ sections }: SectionedLevel): SectionCuller {
  const view = new FrustumView();
  const meshed = meshedSections(sections);
  return {
    cull(camera, into) {
      view.setFromCamera(camera);
      for (const section of meshed) {
        const { min, max } = sections[section].box;
        if (view.meetsBox(min[0], min[1], min[2], max[0], max[1], max[2])) into.add(section);
      }
    },
  };
}

export function graphCuller({ bounds, sections }: SectionedLevel): SectionCuller {
  const view = new FrustumView();
  const graph = new SectionGraph(bounds);
  const update = (section: number): void => graph.setSection(section, sections[section].opaque);
  for (const section of sections.keys()) update(section);
  return { cull: (camera, into) => graph.search(view.setFromCamera(camera), into), update };
}

export function sweepCuller({ sections }: SectionedLevel): SectionCuller {
  const culler = new OcclusionCuller();
  const update = (section: number): void => culler.setVoxels(sections[section].box, sections[section].opaque);
  for (const section of sections.keys()) update(section);
  const meshed = meshedSections(sections);
  let visible: Visibility | undefined;
  return {
    cull(camera, into) {
      visible = culler.cull(threeView(camera), visible);
      for (const section of meshed) if (visible.sees(sections[section].box)) into.add(section);
    },
    update,
  };
}
