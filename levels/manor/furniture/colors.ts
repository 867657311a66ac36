export const WALNUT = 0x6a4128;
export const MAHOGANY = 0x6e3322;
export const OAK = 0xa87a48;
export const EBONY = 0x25211f;
export const BRASS = 0xd4a849;
export const COPPER = 0xc4713f;
export const IRON = 0x3a3a40;
export const STEEL = 0xb4bac2;
export const MARBLE = 0xeae5da;
export const STONE = 0xc4bba8;
export const CHINA = 0xf6f3ec;
export const DELFT = 0x3f62a8;
export const LINEN = 0xefe6d2;
export const TERRACOTTA = 0xb9673f;
export const FLAME = 0xffc978;
export const LAMPLIGHT = 0xffe2b0;

export const FABRICS = { red: 0x9e2f35, green: 0x3c6b4e, blue: 0x36588c, gold: 0xc7963c, plum: 0x6f4270 };

export type Fabric = keyof typeof FABRICS;

export const LEATHERS = [0x7d2b2b, 0x2f4f3c, 0x2b3f63, 0x8a5a2b, 0xb9935a, 0x4a2f28, 0x9c4a2a, 0xd8c9a3];
export const GREENS = [0x3f7a38, 0x4f8f3f, 0x2f6634, 0x69a04a];
export const BLOOMS = [0xe0455a, 0xf4c542, 0xf7f0e6, 0xe88ab0, 0x9a6ad0, 0xf08a3c];
