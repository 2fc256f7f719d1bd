// No Intl here: loading its locale data would be a large part of a short command's run time.

const MINUTE_S = 60;
const HOUR_S = 3600;
const DAY_S = 86_400;

/** A duration in one unit: `59s`, `2m`, `1.5h`, `11h`, `2.5d`. Seconds and minutes round up. */
export function formatRemaining(ms: number): string {
	if (!Number.isFinite(ms)) return "unknown";
	// Whole milliseconds first, or a division's last bit could turn 20m into 21m.
	const seconds = Math.max(0, Math.ceil(Math.round(ms) / 1000));
	if (seconds < MINUTE_S) return `${seconds}s`;
	if (seconds < HOUR_S) return `${Math.ceil(seconds / MINUTE_S)}m`;
	if (seconds >= DAY_S) return `${(seconds / DAY_S).toFixed(1)}d`;
	const hours = (seconds / HOUR_S).toFixed(1);
	return `${Number(hours) < 10 ? hours : Math.round(seconds / HOUR_S)}h`;
}

/** `18–20m`, `45s–2m`, or one duration when both ends read the same. */
export function formatRemainingRange(lowMs: number, highMs: number): string {
	const low = formatRemaining(lowMs);
	const high = formatRemaining(highMs);
	if (low === high) return low;
	return `${low.at(-1) === high.at(-1) ? low.slice(0, -1) : low}–${high}`;
}

/** `1,234.5`: thousands separated, at most two decimals. */
export function formatCount(value: number): string {
	const [whole = "", decimals] = String(Number(value.toFixed(2))).split(".");
	const grouped = whole.replace(/\B(?=(?:\d{3})+$)/g, ",");
	return decimals === undefined ? grouped : `${grouped}.${decimals}`;
}

/** Whole from 10 up, else to two significant digits, so that a slow job's rate is never 0. */
export function formatRate(rate: number): string {
	return rate >= 10 ? formatCount(Math.round(rate)) : String(Number(rate.toPrecision(2)));
}
