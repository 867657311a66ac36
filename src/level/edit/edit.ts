import type { Brush } from './brushes.js';
import type { ImportEdit } from './import-edit.js';

/**
 * Any change to a level's voxels. An edit is plain data, so it can be stored or sent elsewhere. What it writes never
 * depends on earlier edits, so applying a run of edits a second time changes nothing.
 */
export type Edit = Brush | ImportEdit;
