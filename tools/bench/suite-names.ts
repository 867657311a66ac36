/** `voxleaf bench INPUT` runs these suites. */
export const LEVEL_SUITES = ['bakes', 'frames', 'culling', 'streaming', 'meshing', 'queries', 'edits'] as const;

/** These suites run when no input is given. */
export const DEFAULT_SUITES = [...LEVEL_SUITES, 'loading', 'objects', 'level-tool', 'import', 'commands'] as const;

/** The last four bake very large levels, and run only when asked for. */
export const SUITE_NAMES = [...DEFAULT_SUITES, 'flight', 'minecraft', 'scale', 'threads'] as const;

export type SuiteName = (typeof SUITE_NAMES)[number];
