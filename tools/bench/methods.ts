export const METHODS = ['none', 'frustum', 'section graph', 'PVS', 'full'] as const;

export type Method = (typeof METHODS)[number];

/** The method `none` draws only every fifth view, because it is slow and all its views cost about the same. */
export const UNCULLED_STRIDE = 5;
