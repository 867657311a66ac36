declare module 'greedy-mesher' {
  interface Options<Extra> {
    /** Lists the axes of the array, starting with the one whose index changes fastest. */
    order: number[];
    extraArgs: 1;
    append(u0: number, v0: number, u1: number, v1: number, value: number, extra: Extra): void;
  }

  interface Ndarray {
    data: ArrayLike<number>;
    shape: number[];
    stride: number[];
    offset: number;
  }

  export default function compile<Extra>(options: Options<Extra>): (plane: Ndarray, extra: Extra) => void;
}
