export const count = (number) => number.toLocaleString();
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const readable = (name) => capital(name.replaceAll("_", " "));
export const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** A shop's currency is whatever its file said, which may be a sign and not a code. */
export function money(amount, currency) {
  if (amount == null) return "";
  if (/^[a-z]{3}$/i.test(currency ?? "")) return amount.toLocaleString(undefined, { style: "currency", currency });
  return `${amount.toLocaleString(undefined, { minimumFractionDigits: 2, maximumFractionDigits: 2 })} ${currency ?? ""}`.trim();
}
