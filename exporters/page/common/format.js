// Numbers as people read them. Durations and percentages read as they do in `inferlap summary`.

/** What stands for a figure that is unknown. */
export const UNKNOWN = "–";

/** @type {[size: number, name: string][]} */
const UNITS = [
  [1e9, "s"],
  [1e6, "ms"],
  [1e3, "µs"],
  [1, "ns"],
];

/**
 * Like toFixed, except that an exact tie goes to the even digit, as it does in C++.
 * @param {number} value
 * @param {number} decimals
 */
function fixed(value, decimals) {
  const isTie = (Math.abs(value) * 2 ** (decimals + 1)) % 2 === 1;
  const scale = 10 ** decimals;
  return (isTie ? (2 * Math.round((value * scale) / 2)) / scale : value).toFixed(decimals);
}

/**
 * "541 µs", "9.21 ms", "546.7 ms".
 * @param {number | null | undefined} nanoseconds
 * @returns {string}
 */
export function formatDuration(nanoseconds) {
  if (nanoseconds === null || nanoseconds === undefined) return UNKNOWN;
  if (nanoseconds < 0) return `-${formatDuration(-nanoseconds)}`;
  if (nanoseconds < 999.5) return `${Math.round(nanoseconds)} ns`;
  const [size, unit] = UNITS[nanoseconds < 999.5e3 ? 2 : nanoseconds < 999.95e6 ? 1 : 0];
  const value = nanoseconds / size;
  const decimals = value < 9.995 ? 2 : value < 99.95 || size >= 1e6 ? 1 : 0;
  return `${fixed(value, decimals)} ${unit}`;
}

/**
 * A moment with all the digits that it has: "12.345678 ms".
 * @param {number} nanoseconds
 * @param {number} scale The size that picks the unit.
 */
export function formatMoment(nanoseconds, scale = nanoseconds) {
  const [size, unit] = UNITS.find(([least]) => Math.abs(scale) >= least) ?? UNITS[3];
  const digits = (nanoseconds / size).toFixed(Math.round(Math.log10(size)));
  return `${digits.includes(".") ? digits.replace(/\.?0+$/, "") : digits} ${unit}`;
}

/** @param {number | null} nanoseconds */
export function formatDelta(nanoseconds) {
  return (nanoseconds !== null && nanoseconds > 0 ? "+" : "") + formatDuration(nanoseconds);
}

/** @param {number | null} fraction */
export function formatPercent(fraction) {
  return fraction === null ? UNKNOWN : `${fixed(fraction * 100, 1)}%`;
}

/** @param {number | null} fraction */
export function formatChange(fraction) {
  return (fraction !== null && fraction >= 0 ? "+" : "") + formatPercent(fraction);
}

const NUMBER = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });
const SMALL_NUMBER = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/** @param {number | null} value */
export function formatNumber(value) {
  return value === null ? UNKNOWN : (Math.abs(value) < 1 ? SMALL_NUMBER : NUMBER).format(value);
}

const COMPACT_NUMBER = new Intl.NumberFormat("en-US", {
  maximumSignificantDigits: 3,
  notation: "engineering",
});

/**
 * "26.4 M".
 * @param {number} value
 */
export function formatCompact(value) {
  const [digits, power] = COMPACT_NUMBER.format(value).split("E");
  return `${digits} ${["", "k", "M", "G", "T", "P", "E"][Number(power) / 3] ?? `e${power}`}`.trim();
}

/**
 * In thousands of millions, for GMAC/s and GB/s.
 * @param {number | null | undefined} perSecond
 */
export function formatRate(perSecond) {
  if (perSecond === null || perSecond === undefined) return UNKNOWN;
  const rate = perSecond / 1e9;
  return fixed(rate, rate < 0.9995 ? 3 : rate < 9.995 ? 2 : rate < 99.95 ? 1 : 0);
}

/**
 * "1 layer", "1,024 layers".
 * @param {number} count
 * @param {string} noun
 */
export function formatCount(count, noun) {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * The last part of a path.
 * @param {string} path
 */
export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}
