import { type Camera, Color, type Object3D, type PerspectiveCamera, Scene } from 'three';
import type { Level } from '../../level/level.js';
import type { PassView } from '../content-layer.js';
import { LevelFog } from './level-fog.js';
import { SkyDome } from './sky-dome.js';

interface AtmosphereWorld extends Object3D {
  readonly level: Level;
  readonly materials: { readonly skyBrightness: number };
  readonly settings: { readonly viewDistance: number };
}

const BLACK = new Color(0);
const backdrop = new Color();

/** Fog goes by depth, and the view distance by distance. This returns their ratio in a corner of the picture. */
function cornerCosine({ projectionMatrix: { elements } }: Camera): number {
  const isPerspective = elements[15] === 0;
  return isPerspective ? 1 / Math.hypot(1, 1 / elements[0], 1 / elements[5]) : 1;
}

/** The sky and the fog. */
export class Atmosphere {
  readonly sky: SkyDome | undefined;
  private readonly fog: LevelFog;

  constructor(
    private readonly world: AtmosphereWorld,
    parent: Object3D,
  ) {
    const { content } = world.level;
    this.fog = new LevelFog(content);
    if (content.sky) parent.add((this.sky = Object.assign(new SkyDome(content.sky), { layers: world.layers })));
  }

  /** The sun and the sky are as authored at the level's own brightness. Below that, they are dimmed by this factor. */
  get daylight(): number {
    const { level, materials } = this.world;
    const authored = level.content.sky?.brightness ?? 1;
    return materials.skyBrightness < authored ? materials.skyBrightness / authored : 1;
  }

  update(view: PassView): void {
    this.sky?.material.color.setScalar(this.daylight);
    this.applyFog(view);
  }

  render(view: PassView): void {
    const { far = 0 } = view.camera as Partial<PerspectiveCamera>;
    const { matrixWorld, settings } = this.world;
    this.sky?.cull(view.visible, Math.min(far / matrixWorld.getMaxScaleOnAxis(), settings.viewDistance));
    // A mirror is drawn in the middle of its viewer's pass, and so shares its fog.
    if (view.isUpdated) this.applyFog(view);
  }

  dispose(): void {
    this.sky?.dispose();
    this.fog.detach();
  }

  private applyFog({ camera, visible }: PassView): void {
    let root: Object3D = this.world;
    while (root.parent) root = root.parent;
    if (!(root instanceof Scene) || !camera) return;
    const limit = this.world.settings.viewDistance * cornerCosine(camera);
    const color = limit < Infinity ? this.backdropOf(root) : BLACK;
    this.fog.apply(root, visible.eye, this.world.matrixWorld.getMaxScaleOnAxis(), limit, color);
  }

  /** Returns the colour that shows at the horizon where nothing is drawn. */
  private backdropOf({ children, background }: Scene): Color {
    const sky = this.sky?.visible ? this.sky : children.find((child) => child instanceof SkyDome);
    if (sky?.visible) return backdrop.set(sky.horizon).multiply(sky.material.color);
    return background instanceof Color ? background : BLACK;
  }
}
