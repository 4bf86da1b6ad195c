// The data inside the page, as exporters/src/html/ writes it.
// Times are nanoseconds. Networks and layers are named by position. Unknown text is empty.

/** Integers as zigzag varints of printable digits: see common/packed.js. */
type Packed = string;

interface Stats {
  count: number;
  total: number;
  min: number;
  median: number;
  mean: number;
  p90: number;
  p99: number;
  max: number;
  stddev: number | null;
}

interface Histogram {
  low: number;
  high: number;
  bins: number[];
  above: number;
}

interface Layer {
  name: string;
  id: string;
  backend: string;
  op: string;
  /** Its wall time is only the time to put work on a GPU's queue. */
  onlyEnqueued: boolean;
  inputs: number[];
  tensors: { role: string; shape: string; type: string }[];
  properties: { key: string; value: string }[];
  share: number;
  first: number | null;
  cost: Stats | null;
  wall: Stats | null;
  kernels: Stats | null;
  histogram: Histogram;
}

interface Network {
  name: string;
  startsArePlaced: boolean;
  warmup: number;
  finished: number;
  first: number | null;
  inferences: Stats | null;
  kernels: Stats | null;
  histogram: Histogram;
  ranking: number[];
  slowest: { number: number; duration: number }[];
  overheads: { name: string; waitsForGpu: boolean; time: Stats | null }[];
  layers: Layer[];
}

interface Group {
  name: string;
  layers: number;
  perInference: number;
  share: number;
}

/** Values have the counter's multiplier applied. */
interface Counter {
  /** Position in Timeline.counters. */
  track: number;
  name: string;
  description: string;
  unit: string;
  delta: boolean;
  samples: number;
  min: number | null;
  mean: number | null;
  max: number | null;
  last: number | null;
  total: number | null;
}

type Role = "inference" | "layer" | "overhead" | "kernel" | "entity" | "event";

interface SpanKind {
  name: string;
  detail?: string;
  waitsForGpu?: boolean;
  network?: number;
  layer?: number;
}

interface TimelineRow {
  thread: string;
  role: Role;
  count: number;
  /**
   * For each span: its distance from the end of the last, then its duration (-1 if it never
   * finished). Its kind is the one that last followed the kind before it, and an inference's number
   * is the next. Where that fails, the distance is given as -1 - distance, and is followed by the
   * kind and, for an inference, the step from the last one's number.
   */
  spans: Packed;
}

interface Timeline {
  kinds: SpanKind[];
  rows: TimelineRow[];
  crowdedOut: number;
  counters: { steps: Packed; values: (number | null)[] }[];
  thinned: { inferences: number; outlined: number; full: number; looseStride: number } | null;
}

interface Profile {
  kind: "profile";
  name: string;
  processes: {
    name: string;
    runtime: string;
    startup: { name: string; duration: number }[];
    fallbacks: { op: string; backend: string; reason: string; count: number }[];
  }[];
  networks: Network[];
  backends: Group[];
  operators: Group[];
  kernels: Group[];
  counters: Counter[];
  findings: {
    code: string;
    message: string;
    advice: string;
    network: number | null;
    layers: number[];
  }[];
  diagnostics: { code: string; severity: string; message: string }[];
  /** For each: network, number, excess, rest, a count, and that many of layer, cost and added. */
  explanations: Packed;
  timeline: Timeline;
}

type GateVerdict = "pass" | "regression" | "inconclusive";
type ChangeVerdict = "same" | "slower" | "faster" | "added" | "removed" | "unclear";

interface Side {
  count: number;
  median: number;
  p99: number;
  /** Evenly spaced, from the minimum to the maximum. */
  quantiles: number[];
  runMedians: number[];
}

interface Difference {
  verdict: ChangeVerdict;
  change: number | null;
  interval?: [number, number];
  corrected: boolean;
  threshold: number;
  detectable: number | null;
  suspect: boolean;
  fails: boolean;
  before: Side | null;
  after: Side | null;
}

interface ComparedLayer {
  name: string;
  op: string;
  backendBefore: string;
  backendAfter: string;
  delta: number | null;
  moved: boolean;
  fellBack: boolean;
  ignored: boolean;
  inputs: number[];
  time: Difference;
}

interface ComparedNetwork {
  name: string;
  layerDetectable: number | null;
  inference: Difference;
  ranking: number[];
  layers: ComparedLayer[];
}

interface GateMessage {
  code: string;
  message: string;
}

interface Budget {
  network: number;
  layer: number | null;
  statistic: string;
  limit: number;
  measured: number | null;
  verdict: GateVerdict;
}

interface Comparison {
  kind: "diff";
  verdict: GateVerdict;
  paired: boolean;
  threshold: number;
  baseRuns: string[];
  newRuns: string[];
  networks: ComparedNetwork[];
  budgets: Budget[];
  failures: GateMessage[];
  obstacles: GateMessage[];
  notes: GateMessage[];
}
