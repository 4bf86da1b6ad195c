// Fills boxes by the ten thousand. A canvas takes over a microsecond for each, however small, so
// they are written into pixels here, and the canvas gets those at once.
/** @import { Pen } from "./canvas.js" */
import { penOf } from "./canvas.js";

// The bytes of a pixel, and the same as one number in the machine's byte order.
const CHANNELS = new Uint8Array([0, 0, 0, 255]);
const PIXEL = new Int32Array(CHANNELS.buffer);
// From this width on, a call to fill a line is quicker than a loop.
const WIDE = 32;

/**
 * The pixel of a colour such as "#1f62c4", laid with some opacity over another.
 * @param {string} colour
 */
export function inkOf(colour, opacity = 1, behind = colour) {
  for (let i = 0; i < 3; i++) {
    const [front, back] = [colour, behind].map((hex) =>
      parseInt(hex.slice(2 * i + 1, 2 * i + 3), 16),
    );
    CHANNELS[i] = Math.round(back + (front - back) * opacity);
  }
  return PIXEL[0];
}

/** It has CSS pixels, so that a dense screen costs no more. */
export class Bitmap {
  #carrier = document.createElement("canvas");
  #image = new ImageData(1, 1);
  #pixels = new Int32Array(0);
  #width = 0;
  #height = 0;

  /**
   * @param {number} width
   * @param {number} height
   * @param {number} ink
   */
  clear(width, height, ink) {
    if (width !== this.#width || height !== this.#height) {
      this.#width = width;
      this.#height = height;
      this.#image = new ImageData(Math.max(1, width), Math.max(1, height));
      this.#pixels = new Int32Array(this.#image.data.buffer);
      this.#carrier.width = this.#image.width;
      this.#carrier.height = this.#image.height;
    }
    this.#pixels.fill(ink);
  }

  /**
   * The box covers whole pixels, and is at least one wide.
   * @param {number} ink
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  box(ink, x, y, width, height) {
    const pixels = this.#pixels;
    const columns = this.#width;
    const left = Math.max(0, (x + 0.5) | 0);
    const right = Math.min(columns, Math.max(left + 1, (x + width + 0.5) | 0));
    const top = Math.max(0, (y + 0.5) | 0);
    const bottom = Math.min(this.#height, (y + height + 0.5) | 0);
    for (let row = top * columns; row < bottom * columns; row += columns) {
      if (right - left >= WIDE) pixels.fill(ink, row + left, row + right);
      else for (let at = row + left; at < row + right; at++) pixels[at] = ink;
    }
  }

  /**
   * Columns that stand on one floor, one every `pitch` pixels. Those wider than a pixel leave a gap.
   * All figures are whole, which keeps this loop in the engine's fastest form from the first frame.
   * @param {number} ink
   * @param {Int32Array} heights
   * @param {number} pitch
   * @param {number} x
   * @param {number} floor
   */
  columns(ink, heights, pitch, x, floor) {
    const pixels = this.#pixels;
    const stride = this.#width;
    const size = Math.max(1, pitch - 1);
    const count = Math.min(heights.length, ((stride - x) / pitch) | 0);
    const bottom = Math.min(this.#height, floor) * stride;
    for (let column = 0; column < count; column++) {
      const left = x + column * pitch;
      for (let row = Math.max(0, floor - heights[column]) * stride; row < bottom; row += stride) {
        for (let at = row + left; at < row + left + size; at++) pixels[at] = ink;
      }
    }
  }

  /**
   * Replaces all that the pen's canvas shows.
   * @param {Pen} pen
   */
  show(pen) {
    if (devicePixelRatio === 1) {
      pen.putImageData(this.#image, 0, 0);
      return;
    }
    penOf(this.#carrier).putImageData(this.#image, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.#carrier, 0, 0);
  }
}
