// Reads the integers that the exporter packs as zigzag varints in base64.

export class PackedReader {
  #bytes;
  #at = 0;

  /** @param {Packed} packed */
  constructor(packed) {
    this.#bytes = atob(packed);
  }

  get done() {
    return this.#at >= this.#bytes.length;
  }

  next() {
    // Multiplies, because JavaScript's shifts are only 32 bits wide.
    let byte = this.#bytes.charCodeAt(this.#at++);
    const negative = (byte & 1) === 1;
    let value = (byte & 0x7f) >> 1;
    for (let weight = 64; byte >= 0x80; weight *= 128) {
      byte = this.#bytes.charCodeAt(this.#at++);
      value += (byte & 0x7f) * weight;
    }
    return negative ? -value - 1 : value;
  }
}
