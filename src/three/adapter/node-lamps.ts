// Like node-shading.ts, this is only ever loaded with import().
import { Color, SpotLight } from 'three';
import * as TSL from 'three/tsl';
import type { Node } from 'three/webgpu';
import { type LampMasks, MASK_GAIN, MASK_RADIUS, type MaskedLight } from '../material/lamp-masks.js';

const uniform = TSL.uniform;

/** Masks a light under `WebGPURenderer`, which reads a point light's `colorNode` and calls a spot light's. */
export function maskLampNode(light: MaskedLight, cell: number, masks: LampMasks): void {
  const [cellSize, size, position] = [masks.cellSize, masks.size, masks.positions[cell]].map((vector) =>
    uniform(vector).setGroup(TSL.renderGroup),
  );
  const toLevel = uniform(masks.levelFromScene).setGroup(TSL.renderGroup);
  const fromLamp = TSL.positionWorld.sub(TSL.lightPosition(light) as Node<'vec3'>);
  const offset = toLevel.mul(fromLamp).add(toLevel.mul(TSL.normalWorld).normalize().mul(0.5));
  const longest = TSL.max(offset.x.abs(), offset.y.abs(), offset.z.abs());
  const texel = position.add(offset.div(longest.div(MASK_RADIUS - 2).max(1))).clamp(0.5, cellSize.sub(0.5));
  const place = texel.add(TSL.vec3(0, 0, cellSize.z.mul(cell))).div(size);
  const share = TSL.texture3D(masks.texture, place, 0).r.mul(MASK_GAIN).min(1);
  const color = new Color();
  const strength = uniform(color)
    .setGroup(TSL.renderGroup)
    .onRenderUpdate(() => color.copy(light.color).multiplyScalar(light.intensity));
  Object.assign(light, { colorNode: light instanceof SpotLight ? TSL.Fn(() => share) : strength.mul(share) });
}
