import { Group, Matrix4, type Object3D } from 'three';

/**
 * A group whose children cost nothing in the frames that do not draw them. Both renderers read `children` once as they
 * walk the scene for a pass, so that one read can be given a shorter list. Everyone else still finds them all.
 */
export class CulledGroup extends Group {
  private readonly all = this.children;
  private drawnNext: Object3D[] | undefined;
  private readonly lastMatrixWorld = new Matrix4();

  constructor() {
    super();
    // V8 keeps the first getter that objects of a class are given, so it must not be a closure over this group.
    // oxlint-disable-next-line typescript/unbound-method
    Object.defineProperty(this, 'children', { get: this.nextChildren });
  }

  /** Unless the group has moved, this leaves the children alone. Update one that you move. */
  override updateMatrixWorld(): void {
    this.updateWorldMatrix(false, false);
    if (this.lastMatrixWorld.equals(this.matrixWorld)) return;
    this.lastMatrixWorld.copy(this.matrixWorld);
    super.updateMatrixWorld(true);
  }

  /** Call this during a pass, before the renderer reaches the group. */
  protected drawOnly(children: Object3D[]): void {
    for (const child of children) child.updateMatrixWorld(true);
    if (this.visible) this.drawnNext = children;
  }

  private nextChildren(): Object3D[] {
    const { drawnNext } = this;
    this.drawnNext = undefined;
    return drawnNext ?? this.all;
  }
}
