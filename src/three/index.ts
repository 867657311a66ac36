export { Body, type MoveMode } from './walker/body.js';
export { Collider } from './walker/collider.js';
export { NO_INTENT, type WalkInput, type WalkIntent } from './walker/intent.js';
export { isForControl } from './walker/keyboard-input.js';
export { type TourPath, tourPath } from './walker/tour.js';
export { VoxelMaterials } from './material/voxel-materials.js';
export { FrameLoop, type FrameSettings } from './furnish/frame-loop.js';
export { PRESETS, type Preset, type PresetName, applyPreset } from './furnish/presets.js';
export type { FurnishStats, Furnishings } from './furnish/furnishings.js';
export type {
  EntityHandle,
  EntityOptions,
  LightHandle,
  LightOptions,
  PropHandle,
  PropOptions,
} from './furnish/handles.js';
export type { PropHit } from './furnish/prop-queries.js';
export type { ObjectOptions } from './objects/game-objects.js';
export { VoxelWorld } from './voxel-world.js';
export type { WorldEventMap, WorldEvents } from './world-events.js';
export type { WorldOptions, WorldProgress, WorldStats } from './world-options.js';
export type { WorldSettings } from './world-settings.js';
export type { VisibilityQuery } from './cameras/camera-visibility.js';
export type { ReadyOptions } from '../stream/ready.js';
export type { VoxelIntersection } from './draw/raycast.js';
export type { AddColliders } from '../stream/collider-feed.js';
export { CULLING_MODES, type CullingMode } from '../visibility/culler.js';
export { SkyDome } from './furnish/sky-dome.js';
export { Walker } from './walker/walker.js';
export { attachVoxelAttributes } from './draw/attach-attributes.js';
