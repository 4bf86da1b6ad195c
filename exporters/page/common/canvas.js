// What all drawing on a canvas shares: sharp pixels, the theme's colours, and text that fits.

const COLOURS = /** @type {const} */ ([
  "surface",
  "sunken",
  "line",
  "text",
  "muted",
  "accent",
  "accent-wash",
  "bar",
  "warm",
  "warm-text",
  "warm-wash",
  "crowd",
  "span-text",
  "span-inference",
  "span-overhead",
]);
const SPAN_COLOURS = 6;

/** @typedef {Record<typeof COLOURS[number], string> & {spans: string[], font: string}} Theme */
/** @typedef {CanvasRenderingContext2D} Pen */

/** @returns {Theme} */
export function readTheme() {
  const style = getComputedStyle(document.body);
  /** @param {string} name */
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  return /** @type {Theme} */ ({
    ...Object.fromEntries(COLOURS.map((name) => [name, colour(name)])),
    spans: Array.from({ length: SPAN_COLOURS }, (_, i) => colour(`span-${i}`)),
    font: style.fontFamily,
  });
}

/**
 * Gives the canvas as many pixels as it covers. The pen works in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {Theme} theme
 */
export function beginDrawing(canvas, theme) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [columns, rows] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== columns) canvas.width = columns;
  if (canvas.height !== rows) canvas.height = rows;
  const pen = penOf(canvas);
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.font = `12px ${theme.font}`;
  pen.textAlign = "left";
  pen.textBaseline = "middle";
  return { pen, width, height };
}

/** @param {HTMLCanvasElement} canvas */
export function penOf(canvas) {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  return pen;
}

/**
 * The text, without as much of its middle as it takes to fit. Layers' names differ at both ends.
 * @param {Pen} pen
 * @param {string} text
 * @param {number} width
 */
export function elide(pen, text, width) {
  const whole = pen.measureText(text).width;
  if (whole <= width) return text;
  const letters = Array.from(text);
  for (let kept = Math.floor((letters.length * width) / whole) - 1; kept >= 3; kept--) {
    const head = Math.floor(kept / 2);
    const shorter = [...letters.slice(0, head), "…", ...letters.slice(head - kept)].join("");
    if (pen.measureText(shorter).width <= width) return shorter;
  }
  return "";
}

/**
 * The longest form of the name that fits.
 * @param {Pen} pen
 * @param {Named} named
 * @param {number} width
 */
export function fitName(pen, { name, short = [] }, width) {
  const forms = [name, ...short];
  const fitting = forms.slice(0, -1).find((form) => pen.measureText(form).width <= width);
  return fitting ?? elide(pen, forms[forms.length - 1], width);
}

/**
 * Wraps `draw` so that it runs once before the next frame, however often it is asked for.
 * @param {AbortSignal} signal
 * @param {() => void} draw
 */
export function oncePerFrame(signal, draw) {
  let waiting = false;
  return () => {
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() => {
      waiting = false;
      if (!signal.aborted) draw();
    });
  };
}
