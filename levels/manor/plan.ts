// The house stands on a grid of cells, north at the top. A small letter is a room of one cell. Capitals and the corridors -
// and | join their like on either side, and capitals also those above and below. A dot is the courtyard's open air.
// room-kinds.ts says what each letter stands for.

export const VOXELS_PER_METRE = 3;

/** Floor, ten open voxels, ceiling. The ground floor's surface is at y = 0. */
export const STOREY = 12;

/** Each row and column of cells in voxels, walls included. */
export const TRACKS = [22, 10, 22, 20, 22, 24, 22, 20, 22, 10, 22];

export const CELLAR = -1;

//  cellar       ground       first        second       attic        towers
const PLAN = `
    snWWWocWWns  snLLLelDDns  snLLLybbtns  snbpBBBpbns  snvfBBBvvns  s_________s  z_________z
    -----------  -----------  -----------  -----------  -----------  ___________  ___________
    r|wcorowc|o  y|apegpar|K  b|dbtpbld|b  b|atbebyd|b  v|ovtvyvo|v  ___________  ___________
    r|o_____w|c  l|y.OOO.e|K  t|b.....b|u  y|b.....b|t  f|v.....v|x  ___________  ___________
    x|r_____o|c  M|m.....r|r  G|y.....t|b  b|l.....u|b  v|u.....l|v  ___________  ___________
    o|c_____x|w  M|p.....y|C  G|b.....b|C  t|b.....b|m  x|v.....v|f  ___________  ___________
    w|w_____r|Q  p|l.....p|C  G|t.....m|C  b|p.....t|b  v|t.....o|v  ___________  ___________
    c|o_____c|Q  I|y.....l|C  G|b.....b|C  u|b.....b|l  o|v.....v|t  ___________  ___________
    o|xworcow|o  I|apegpma|y  b|dbupbtd|y  b|dbtibfd|b  v|rvfuvmo|v  ___________  ___________
    -----------  ----HHH----  ----HHH----  -----------  -----------  ___________  ___________
    snocwaxrons  snpyHHHplns  snbtHHHblns  snbyAAAtbns  snvlvyvovns  s_________s  z_________z
`;

/** The letters of each floor, from the cellar up, by row and column. */
export const FLOORS = PLAN.trim()
  .split('\n')
  .map((line) => line.trim().split('  '))
  .reduce<string[][]>((floors, rows) => rows.map((row, floor) => [...(floors[floor] ?? []), row]), []);

/** The floors that the whole house has. Only the towers go higher. */
export const FULL_FLOORS = 4;

export const HALF_WIDTH = TRACKS.reduce((sum, track) => sum + track) / 2;

/** Where a row or column of cells begins. The house is centred on the origin. */
export const trackStart = (index: number): number =>
  TRACKS.slice(0, index).reduce((sum, track) => sum + track, -HALF_WIDTH);

/** The courtyard runs from minus this to this, in x and z. */
export const HALF_COURT = -trackStart(3);
