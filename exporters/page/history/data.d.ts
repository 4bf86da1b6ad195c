// What exporters/src/history/page_data.cpp writes. Times are nanoseconds, and builds, runs,
// networks and layers are positions in their lists.

interface PackedCourse {
  /** For each run: its position, and the logarithms of its usual and measured times. */
  runs: Packed;
  /** For each build: the same, and the fitted time. All are differences from the point before. */
  builds: Packed;
  /** The measured time in the last build that has one. */
  now: number | null;
}

interface StoredBuild {
  id: string;
  runs: number;
  time: string | null;
  /** Always http or https. */
  link: string | null;
  labels: Record<string, string>;
}

interface FollowedLayer extends Named {
  op: string;
  backend: string;
  removed: boolean;
  time: PackedCourse;
}

interface FollowedNetwork {
  name: string;
  explanation: string;
  inference: PackedCourse;
  /** Its times are factors, where 1 is as in the newest builds. */
  machine: PackedCourse;
  ranking: number[];
  layers: FollowedLayer[];
}

interface BuildChange {
  kind: "step" | "creep";
  build: number;
  lastBuild: number;
  network: number;
  layer: number | null;
  change: number;
  before: number;
  after: number;
  share: number | null;
  /** Such as ", new shapes", or empty. */
  differences: string;
}

interface BuildRemark {
  build: number;
  network: number;
  layer: number | null;
  sentence: string;
  ofMachine: boolean;
}

interface BuildHistory {
  kind: "history";
  series: string;
  /** How many of a packed logarithm's steps make 1. */
  logSteps: number;
  threshold: number;
  conclusion: string;
  builds: StoredBuild[];
  runBuilds: number[];
  networks: FollowedNetwork[];
  changes: BuildChange[];
  remarks: BuildRemark[];
}
