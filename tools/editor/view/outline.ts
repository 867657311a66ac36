import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { LineSegments2 } from 'three/addons/lines/LineSegments2.js';
import { LineSegmentsGeometry } from 'three/addons/lines/LineSegmentsGeometry.js';
import type { Box } from 'voxleaf';
import { boxEdges } from '../../ui/leaf-boxes.js';

/** Lines that show through walls. Outlines that are created later are drawn on top. */
export class Outline extends LineSegments2 {
  constructor(color: number, linewidth: number, opacity = 1) {
    super(
      new LineSegmentsGeometry(),
      new LineMaterial({ color, linewidth, opacity, transparent: true, depthTest: false }),
    );
    this.frustumCulled = this.visible = false;
    this.renderOrder = this.id;
  }

  showBoxes(boxes: (Box | undefined)[]): void {
    this.showLines(boxes.flatMap((box) => (box ? boxEdges(box) : [])));
  }

  /** Takes six numbers for each line: its two ends. */
  showLines(points: number[]): void {
    this.visible = points.length > 0;
    this.geometry.dispose();
    if (this.visible) this.geometry = new LineSegmentsGeometry().setPositions(points);
  }
}
