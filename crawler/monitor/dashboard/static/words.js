// Numbers and times as people read them.

export const number = (value, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** Only the whole reads as 100%. */
export const percent = (part, whole) => `${whole ? Math.floor((100 * part) / whole + 1e-9) : 0}%`;

export function duration(seconds) {
  if (seconds > 0 && seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 10) return `${+seconds.toFixed(1)} s`;
  if (seconds < 90) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const clock = (time, timeStyle = "medium") => new Date(time).toLocaleTimeString("en-GB", { timeStyle });

export const day = (time) => new Date(time).toLocaleDateString("en-GB", { day: "numeric", month: "short" });

export const moment = (time) => `${day(time)} ${clock(time, "short")}`;

export const date = (time) => `${day(time)} ${new Date(time).getFullYear()}, ${clock(time, "short")}`;

export const facts = (...parts) => parts.filter(Boolean).join(" · ");

/** The amount is exact text, and stays so. */
export function price({ price: amount, currency }) {
  if (amount == null) return "–";
  const [whole, fraction = ""] = amount.split(".");
  const digits = fraction.replace(/0+$/, "");
  return `${whole.replace(/\B(?=(\d{3})+$)/g, ",")}${digits && `.${digits.padEnd(2, "0")}`} ${currency ?? ""}`.trim();
}

export const availability = (word) => (word ?? "").replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
