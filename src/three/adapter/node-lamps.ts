// Like node-shading.ts, this is only ever loaded with import().
import { Color, SpotLight } from 'three';
import * as TSL from 'three/tsl';
import type { Node } from 'three/webgpu';
import { type LampMasks, MASK_GAIN, MASK_RADIUS, type MaskedLight } from '../material/lamp-masks.js';

const uniform = TSL.uniform;

/** Masks a light under `WebGPURenderer`, which reads a point light's `colorNode` and calls a spot light's. */
export function maskLampNode(light: MaskedLight, cell: number, masks: LampMasks): void {
  const [inLevel, inCell] = [masks.inLevel[cell], masks.inCell[cell]].map((at) =>
    uniform(at).setGroup(TSL.renderGroup),
  );
  const scale = uniform(masks.scale).setGroup(TSL.renderGroup);
  const levelFromScene = uniform(masks.levelFromScene).setGroup(TSL.renderGroup);
  const toLevel = (vector: Node<'vec3'>, w: number): Node<'vec3'> => levelFromScene.mul(TSL.vec4(vector, w)).xyz;
  const offset = toLevel(TSL.positionWorld, 1).add(toLevel(TSL.normalWorld, 0).normalize().mul(0.5)).sub(inLevel);
  const longest = TSL.max(offset.x.abs(), offset.y.abs(), offset.z.abs());
  const within = inCell.add(offset.div(longest.div(MASK_RADIUS - 2).max(1))).mul(scale.xyz);
  const place = TSL.vec3(within.xy, within.z.saturate().add(cell).mul(scale.w));
  const share = TSL.texture3D(masks.texture, place, 0).r.mul(MASK_GAIN).min(1);
  const color = new Color();
  const strength = uniform(color)
    .setGroup(TSL.renderGroup)
    .onRenderUpdate(() => color.copy(light.color).multiplyScalar(light.intensity));
  Object.assign(light, { colorNode: light instanceof SpotLight ? TSL.Fn(() => share) : strength.mul(share) });
}
