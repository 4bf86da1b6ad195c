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

interface Named {
  name: string;
  /** Shorter forms that keep what tells it from the others, the longest first. */
  short?: string[];
}

/** What a profile of averages says. Only `perInference` adds up an inference's executions. */
interface Average {
  perInference: number;
  count: number | null;
  mean: number | null;
  min: number | null;
  median: number | null;
  p90: number | null;
  p99: number | null;
  max: number | null;
  stddev: number | null;
}

interface Layer extends Named {
  id: string;
  backend: string;
  op: string;
  /** A path, with "/" between its levels. */
  module: string;
  /** The layer that it runs inside, which comes before it. */
  parent?: number;
  /** The runtime inserted it. */
  added?: boolean;
  inputs: number[];
  tensors: { role: string; shape: string; type: string }[];
  properties: { key: string; value: string }[];
  /** The figure to show: its own time in one inference. It is a median, unless `isMean`. */
  perInference: number | null;
  isMean: boolean;
  meaning: "work" | "deviceWork" | "queueing" | "waiting";
  share: number;
  first: number | null;
  /** Of its time in each inference in which it ran. */
  time: Stats | null;
  histogram: Histogram;
  average?: Average;
  executions: number;
  /** Executions in one inference. */
  calls: number | null;
  /** The medians of one execution's own cost, and of its wall time. */
  call: number | null;
  wall: number | null;
  kernels: (Named & { perInference: number | null })[];
  /** Of one execution, where anything is known of it. Rates are only of true work. */
  work?: {
    multiplies: boolean;
    kind?: string;
    layout: string;
    macs: number | null;
    bytes: number | null;
    macsPerSecond: number | null;
    bytesPerSecond: number | null;
  };
  /** What it stands for in the model file, if one was joined. */
  source?: {
    origin: "name" | "order" | "added" | "unknown";
    nodes: { name: string; op: string }[];
  };
}

/** A stretch whose records were lost. The number of inferences is an estimate. */
interface Loss {
  start: number;
  duration: number;
  inferences: number;
}

interface Network {
  name: string;
  startsArePlaced: boolean;
  /** What was taken for one inference, where the runtime marks none. */
  inferencesAre: string;
  warmup: number;
  finished: number;
  first: number | null;
  inferences: Stats | null;
  average?: Average;
  averageIsSumOfLayers: boolean;
  losses: Loss[];
  /** The input is cut off, so shares are of the inference and not of the layers that are known. */
  lacksLayers: boolean;
  /** How much of a model file matched, in phrases. */
  match: string[];
  kernels: Stats | null;
  histogram: Histogram;
  ranking: number[];
  slowest: { number: number; duration: number }[];
  overheads: { name: string; waitsForGpu: boolean; time: Stats | null }[];
  groups: { backends: Group[]; operators: Group[]; kernels: Group[] };
  layers: Layer[];
}

interface Group extends Named {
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

type Role = "inference" | "layer" | "overhead" | "kernel" | "entity" | "event" | "loss" | "counter";

interface SpanKind {
  /** None for a layer's execution. */
  name?: string;
  detail?: string;
  waitsForGpu?: boolean;
  /** Of a kernel: its start was not measured. */
  placed?: boolean;
  network?: number;
  layer?: number;
}

interface TimelineRow {
  /** A thread, a device's stream, or one kind of entity. */
  group: string;
  role: Role;
  /** Spans that overlap in part are in further lanes, and those that nest at a greater depth. */
  lane: number;
  depth: number;
  count: number;
  /**
   * For each span: its distance from the end of the last, then its duration (-1 if it never
   * finished). Its kind, and the step from the last span's inference to its own (-1 is none), are
   * those that last followed the kind before it. Where that fails, the distance is given as
   * -1 - distance, and is followed by the two. A kernel ends with the step from the start of the
   * execution that launched the last one to that of its own.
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
  /** How to make this runtime name its operators. */
  noOperatorsTip: string;
  processes: {
    runtime: string;
    startup: { name: string; duration: number }[];
    fallbacks: { op: string; backend: string; reason: string; count: number }[];
  }[];
  networks: Network[];
  counters: Counter[];
  findings: {
    code: string;
    message: string;
    advice: string;
    network: number | null;
    layers: number[];
  }[];
  diagnostics: { code: string; severity: string; message: string }[];
  /**
   * For each: network, number, excess, rest, the time between layers and what that added, a
   * position in `inputShapes`, a count, and that many of layer, cost and added.
   */
  explanations: Packed;
  inputShapes: string[];
  timeline: Timeline;
}

type GateVerdict = "pass" | "regression" | "inconclusive";
type ChangeVerdict = "same" | "slower" | "faster" | "added" | "removed" | "unclear";

interface Side {
  count: number;
  median: number;
  p99: number | null;
  /** The runs gave only averages, which stand for their medians. */
  ofAverages: boolean;
  /** Evenly spaced, from the minimum to the maximum. */
  quantiles: number[];
  runMedians: number[];
}

interface Difference {
  name: string;
  verdict: ChangeVerdict;
  /** The estimate that the verdict rests on. */
  change: number | null;
  measuredChange: number | null;
  threshold: number;
  suspect: boolean;
  fails: boolean;
  /** As the terminal has them; empty where there is nothing to say. */
  words: Record<"verdict" | "change" | "estimate" | "interval" | "detectable" | "remark", string>;
  before: Side | null;
  after: Side | null;
}

interface ComparedLayer {
  name: string;
  short?: string[];
  op: string;
  backendBefore: string;
  backendAfter: string;
  delta: number | null;
  share: number | null;
  changes: { what: string; before: string; after: string }[];
  moved: boolean;
  fellBack: boolean;
  ignored: boolean;
  inputs: number[];
  time: Difference;
}

interface ComparedNetwork {
  name: string;
  layerDetectable: string;
  estimateTitle: string;
  /** The whole inference, then any tail and first inference. */
  inferences: Difference[];
  explanations: string[];
  ranking: number[];
  /** The layers that the terminal lists. */
  shown: number[];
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
  inputs: string;
  baseRuns: string[];
  newRuns: string[];
  networks: ComparedNetwork[];
  budgets: Budget[];
  failures: GateMessage[];
  obstacles: GateMessage[];
  notes: GateMessage[];
}
