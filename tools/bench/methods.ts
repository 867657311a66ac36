export const METHODS = ['none', 'frustum', 'section graph', 'PVS', 'full'] as const;

export type Method = (typeof METHODS)[number];

/** With no culling every view costs much the same, and more than all the others together, so it draws one in five. */
export const UNCULLED_STRIDE = 5;
