// Makes inputs that no recording gives us: deep networks, several back ends, and a GPU's report.
import fs from "node:fs";
import { capture, scratchPath } from "./support.js";

const TIMELINE_PACKET = 0x04010000;
const [RETENTION, EXECUTION, LABEL] = [0, 1, 3];

/** Each value as two words of 32 bits, the low one first. */
function guids(...values) {
  const words = [];
  for (const value of values)
    words.push(Number(BigInt(value) & 0xffffffffn), Number(BigInt(value) >> 32n));
  return words;
}

/** The metadata and directories with which a real capture begins. */
function realHead() {
  const bytes = fs.readFileSync(capture("simple"));
  let at = 0;
  while (bytes.readUInt32LE(at) !== TIMELINE_PACKET) at += 8 + bytes.readUInt32LE(at + 4);
  return bytes.subarray(0, at);
}

class CaptureWriter {
  words = [];
  #labels = new Map();
  #nextGuid = 0;

  constructor() {
    this.classes = ["start_of_life", "end_of_life"].map((name, i) => {
      const guid = (3n << 62n) + BigInt(i);
      this.#send(2, guids(guid, this.#label(name)));
      return guid;
    });
  }

  entity(properties) {
    const guid = this.#nextGuid++;
    this.#send(1, guids(guid));
    for (const [key, value] of Object.entries(properties)) {
      this.#link(LABEL, guid, this.#label(value), this.#label(key));
    }
    return guid;
  }

  own(head, tail, attribute) {
    this.#link(RETENTION, head, tail, this.#label(attribute));
  }

  /** `which` is 0 for its start, and 1 for its end. */
  stamp(entity, which, time) {
    const event = this.#nextGuid++;
    this.#send(4, guids(time), 77, guids(event));
    this.#link(EXECUTION, entity, event, this.classes[which]);
  }

  #label(text) {
    if (!this.#labels.has(text)) {
      const guid = (1n << 63n) + BigInt(this.#labels.size);
      const length = Buffer.byteLength(text) + 1;
      const padded = new Uint32Array(Math.ceil(length / 4));
      Buffer.from(padded.buffer).write(text);
      this.#labels.set(text, guid);
      this.#send(0, guids(guid), length, ...padded);
    }
    return this.#labels.get(text);
  }

  #link(kind, head, tail, attribute) {
    this.#send(3, kind, guids(this.#nextGuid++, head, tail, attribute));
  }

  #send(message, ...fields) {
    const payload = [message].concat(...fields);
    this.words.push(TIMELINE_PACKET, 4 * payload.length, ...payload);
  }
}

/**
 * Writes a capture of `layers`, each a name, a back end, inputs and `nanoseconds(inference)`, which
 * is null where the layer does not run.
 */
export function writeCapture(layers, inferences) {
  const writer = new CaptureWriter();
  const network = writer.entity({ type: "network" });
  const ids = layers.map(({ name }) => writer.entity({ type: "layer", name }));
  const workloads = layers.map(({ backend, inputs }, i) => {
    writer.own(network, ids[i], "child");
    for (const input of inputs) writer.own(ids[input], ids[i], "connection");
    const workload = writer.entity({ type: "workload", backendId: backend });
    writer.own(ids[i], workload, "child");
    return workload;
  });
  let now = 1_000_000_000;
  for (let number = 0; number < inferences; number++) {
    const inference = writer.entity({ type: "inference" });
    writer.own(network, inference, "execution_of");
    writer.stamp(inference, 0, now);
    layers.forEach((layer, i) => {
      const duration = layer.nanoseconds(number);
      if (duration === null) return;
      const execution = writer.entity({ type: "workload_execution" });
      writer.own(inference, execution, "child");
      writer.own(workloads[i], execution, "execution_of");
      writer.stamp(execution, 0, now);
      writer.stamp(execution, 1, (now += duration));
    });
    writer.stamp(inference, 1, now);
    now += 1000;
  }
  const file = scratchPath("synthetic.bin");
  fs.writeFileSync(
    file,
    Buffer.concat([realHead(), Buffer.from(Uint32Array.from(writer.words).buffer)]),
  );
  return file;
}

/** Blocks of five layers, with two branches and a shortcut. Every tenth block leaves CpuAcc once. */
export function deepNetwork(blocks) {
  return Array.from({ length: blocks }, (_, block) => {
    const [before, first] = [5 * block - 1, 5 * block];
    const entry = block > 0 ? [before] : [];
    return [
      ["expand", entry],
      ["conv3x3", [first]],
      ["pool", [first]],
      ["concat", [first + 1, first + 2]],
      ["add", [first + 3, ...entry]],
    ].map(([name, inputs], i) => ({
      name: `block${block}/${name}`,
      backend: name === "concat" && block % 10 === 2 ? "CpuRef" : "CpuAcc",
      inputs,
      nanoseconds: () => 2000 + ((block * 7919 + i * 104729) % 97) ** 2 * (i < 2 ? 20 : 2),
    }));
  }).flat();
}

/** A report of one inference on a GPU: two layers enqueue in 10 µs each, and run for 3 and 5 ms. */
export function writeGpuReport() {
  const measurement = (microseconds) => ({ type: "Measurement", raw: [microseconds], unit: "us" });
  const event = (start, length, inside = {}) => ({
    type: "Event",
    "Wall clock time_#1": measurement(length),
    "Wall clock time (Start)_#1": measurement(start),
    "Wall clock time (Stop)_#1": measurement(start + length),
    ...inside,
  });
  const kernel = (name, microseconds) => ({
    [`OpenClKernelTimer/0: ${name} GWS[8,8,1] LWS[1,1,1]_#1`]: measurement(microseconds),
  });
  const execute = event(1001, 8100, {
    "ClConvolution2dWorkload_Execute_#3": event(1002, 10, kernel("gemm", 3000)),
    "ClSoftmaxWorkload_Execute_#4": event(1013, 10, kernel("softmax_norm", 5000)),
    "CopyMemGeneric_Execute_#5": event(1024, 8050, { "Synchronize buffers_#6": event(1025, 8000) }),
  });
  const inference = event(1000, 8110, { "Execute_#2": execute });
  const file = scratchPath("gpu.json");
  fs.writeFileSync(
    file,
    JSON.stringify({ ArmNN: { "inference_measurements_#1": inference } }, null, 1),
  );
  return file;
}

/** A chain of blocks with the names of a converted model: 12 layers in each of a block's units. */
export function longNamedNetwork(blocks, units) {
  const stages = ["expand", "depthwise", "squeeze", "project"];
  const operators = ["Conv2D", "BatchNorm/FusedBatchNormV3", "Relu6"];
  return Array.from({ length: blocks * units * 12 }, (_, i) => {
    const [block, unit] = [Math.floor(i / 12 / units), Math.floor(i / 12) % units];
    const place = `expanded_conv_${block}/unit_${unit}/${stages[Math.floor(i / 3) % 4]}`;
    return {
      name: `StatefulPartitionedCall/model/MobilenetV2/${place}/${operators[i % 3]}`,
      backend: "CpuAcc",
      inputs: i > 0 ? [i - 1] : [],
      nanoseconds: () => 1000 * (block + 1) + 100 * (i % 12),
    };
  });
}
