export const QUALITIES = ['draft', 'normal', 'fine'] as const;

/** How much bake time is spent on a tighter PVS. Nothing visible is culled at any quality. */
export type Quality = (typeof QUALITIES)[number];
