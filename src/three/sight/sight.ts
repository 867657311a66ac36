export type { CameraVisibility as Sight } from '../cameras/camera-visibility.js';
