// Times as the current member reads them, in that member's zone.

import { me } from "./state.js";

const DAY = { year: "numeric", month: "long", day: "numeric" };
const CLOCK = { hour: "numeric", minute: "2-digit" };
const FORMATS = new Map([
  ["date", DAY],
  ["date_short", { ...DAY, month: "short" }],
  ["date_long", { ...DAY, weekday: "long" }],
  ["time", CLOCK],
  ["time_secs", { ...CLOCK, second: "2-digit" }],
]);

const format = (date, options, locale = "en-US") =>
  new Intl.DateTimeFormat(locale, { ...options, timeZone: me().tz }).format(date);

// Swedish writes dates as ISO 8601 does.
const isoDay = (date) => format(date, {}, "sv-SE");

function nearbyDay(date) {
  const days = (Date.parse(isoDay(date)) - Date.parse(isoDay(new Date()))) / 86_400_000;
  return ["yesterday", "today", "tomorrow"][days + 1];
}

/** Fill in a template such as "{date_short_pretty} at {time}". Undefined if it cannot be read. */
export function formatDate(seconds, template) {
  const date = new Date(seconds * 1000);
  if (Number.isNaN(date.getTime()) || !template) return undefined;
  let understood = true;
  const text = template.replace(/\{(\w+?)(_pretty)?\}/g, (_, name, pretty, position) => {
    if (name === "date_num") return isoDay(date);
    understood &&= FORMATS.has(name);
    const day = pretty && nearbyDay(date);
    if (!day) return format(date, FORMATS.get(name));
    return position ? day : day[0].toUpperCase() + day.slice(1);
  });
  return understood ? text : undefined;
}

export function sentAt(ts) {
  const today = nearbyDay(new Date(ts * 1000)) === "today";
  return formatDate(ts, today ? "{time}" : "{date_short_pretty}, {time}");
}

export const cityOf = (zone) => zone.split("/").at(-1).replaceAll("_", " ");
