// The module that the worker supplies. See bundle.py.

import type { CanvasKit } from "canvaskit-wasm";

export const skia: CanvasKit & {
  HEAPU8: Uint8Array;
  HEAPF32: Float32Array;
  _malloc(bytes: number): number;
  _free(address: number): void;
};
/** What CanvasKit's C++ declared as it started. Names are addresses; functions, places in `table`. */
export const registry: {
  table: { get(index: number): (...args: number[]) => number };
  classes: { type: number; name: number; destructor: number }[];
  methods: { type: number; name: number; invoker: number; context: number }[];
};
/** The classes of the errors that CanvasKit throws when it breaks. */
export const crashes: Function[];
export const namedColours: Record<string, [number, number, number]>;
/** Every font file, end to end. */
export const fontData: ArrayBuffer;
/** JSON that says where in `fontData` each file lies and what it covers. */
export const fontIndex: string;
/** Whether the engine or CanvasKit may read a property of this name. */
export function mentions(name: string): boolean;
export const limits: {
  canvas_side: number;
  canvas_pixels: number;
  total_pixels: number;
  painting_calls: number;
  callbacks: number;
  console_lines: number;
  line_length: number;
};
