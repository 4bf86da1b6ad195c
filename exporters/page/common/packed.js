// Reads the integers that the exporter packs as zigzag varints, lowest digit first.

// The first 64 say that more of the number follows. Each of the others is a number's last digit.
const DIGITS =
  "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/ !#$%&'()*,-.:;=>?@[]^_`{|}~";
const BASE = 64;
const VALUES = Int8Array.from({ length: 128 }, (_, code) =>
  DIGITS.indexOf(String.fromCharCode(code)),
);

export class PackedReader {
  #text;
  #at = 0;

  /** @param {Packed} packed */
  constructor(packed) {
    this.#text = packed;
  }

  get done() {
    return this.#at >= this.#text.length;
  }

  next() {
    let digit = VALUES[this.#text.charCodeAt(this.#at++)];
    const negative = (digit & 1) === 1;
    let value = (digit % BASE) >> 1;
    // Multiplies, because JavaScript's shifts are only 32 bits wide.
    for (let weight = BASE / 2; digit < BASE; weight *= BASE) {
      digit = VALUES[this.#text.charCodeAt(this.#at++)];
      value += (digit % BASE) * weight;
    }
    return negative ? -value - 1 : value;
  }
}
