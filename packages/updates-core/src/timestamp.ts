const RFC_3339 =
	/^(\d{4})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(?:\.\d+)?(?:Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/i;
const DAY_MS = 86_400_000;

export const TIMESTAMP_RULE =
	"must be a real RFC 3339 time with an offset, such as 2030-01-31T09:00:00Z";

/** Milliseconds since 1970, or NaN. `Date.parse` alone would take prose, and 30 February. */
export function parseTimestamp(text: unknown): number {
	const match = typeof text === "string" ? RFC_3339.exec(text) : null;
	if (!match) return Number.NaN;
	const [whole, year, month, day, second] = match;
	if (Number(day) > daysInMonth(Number(year), Number(month))) return Number.NaN;
	if (second !== "60") return Date.parse(whole.toUpperCase());
	// A leap second can only end a UTC day. Date has none, so it counts as the second after.
	const ms = Date.parse(whole.toUpperCase().replace(":60", ":59")) + 1000;
	return Math.abs(ms % DAY_MS) < 1000 ? ms : Number.NaN;
}

export function nowMsOf(now: Date): number {
	const ms = now?.getTime?.();
	if (!Number.isFinite(ms)) throw new TypeError("now must be a valid Date");
	return ms;
}

function daysInMonth(year: number, month: number): number {
	if (month === 2) return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 29 : 28;
	return month === 4 || month === 6 || month === 9 || month === 11 ? 30 : 31;
}
