export { Body, type WalkMode } from './walker/body.js';
export { Collider, type PropTest } from './walker/collider.js';
export { NO_INTENT, type WalkInput, type WalkIntent } from './walker/intent.js';
export { isForControl } from './walker/keyboard-input.js';
export { type TourPath, type TourPose, tourPath } from './walker/tour.js';
