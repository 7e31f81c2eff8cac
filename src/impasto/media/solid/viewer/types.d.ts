type Triple = [number, number, number];

/** Rows of numbers, as packing.py writes them. */
interface Table {
  steps: number[];
  bytes: string;
}

interface PackedSolid {
  vertices: Table;
  triangles: Table;
  misses?: Table;
}

/** How badly the surface near each cell is matched. A cell has that times a weight, then the weight. */
interface MissGrid {
  cells: Uint8Array;
  size: Triple;
  corner: Triple;
}

interface Solid {
  /** A place, a normal and a colour for each. */
  vertices: Float32Array;
  triangles: Uint32Array;
  misses: MissGrid;
}

/** The ball that the camera frames, and the level on which the shadow falls. */
interface Extent {
  centre: Triple;
  radius: number;
  floor: number;
}

interface View {
  /** The picture's right and up, and the direction towards the camera. */
  basis: [Triple, Triple, Triple];
  centre: Triple;
  /** The units from the middle of the picture to its nearer edge. */
  reach: number;
  /** The colours of matched and unmatched surface, or null for the solid's own. */
  scale: [Triple, Triple] | null;
}

type Draw = (view: View) => void;

declare var impastoPanel: {
  solids: Record<string, PackedSolid>;
  camera: { azimuth: number; elevation: number; zoom: number };
  spacing: number;
  scoredRadius: number;
};
