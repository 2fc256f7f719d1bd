import { formatCount } from "@piw/updates-core";

export function plural(count: number, one: string, many: string = `${one}s`): string {
	return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** `a, b and 3 more` */
export function nameSome(names: readonly string[], limit: number): string {
	const more = names.length - limit;
	return names.slice(0, limit).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function formatUsd(usd: number): string {
	if (usd > 0 && usd < 0.0001) return "<$0.0001";
	return `$${usd > 0 && usd < 0.01 ? Number(usd.toFixed(4)) : usd.toFixed(2)}`;
}

export function formatTokens(tokens: number): string {
	if (tokens < 10_000) return formatCount(tokens);
	if (tokens < 999_500) return `${Math.round(tokens / 1e3)}k`;
	return `${formatCount(tokens / 1e6)}M`;
}

/** Time that has passed, to two units: `350ms`, `42s`, `4m 05s`, `2h 10m`, `3d 04h`. */
export function formatDuration(ms: number): string {
	if (ms < 1000) return `${Math.max(0, Math.floor(ms))}ms`;
	const seconds = Math.floor(ms / 1000);
	const part = (size: number, wrap: number): string =>
		String(Math.floor(seconds / size) % wrap).padStart(2, "0");
	if (seconds < 60) return `${seconds}s`;
	if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${part(1, 60)}s`;
	if (seconds < 86_400) return `${Math.floor(seconds / 3600)}h ${part(60, 60)}m`;
	return `${Math.floor(seconds / 86_400)}d ${part(3600, 24)}h`;
}

/** How long ago, to one unit: `7m ago`. */
export function formatAge(at: string, now: number): string {
	const ms = now - Date.parse(at);
	return `${ms < 1000 ? "0s" : formatDuration(ms).split(" ")[0]} ago`;
}

/** `2026-03-01 10:15:27Z` */
export function formatTime(at: string): string {
	const ms = Date.parse(at);
	if (Number.isNaN(ms)) return "an unreadable time";
	return new Date(ms).toISOString().replace("T", " ").replace(/\.\d+/, "");
}

/** Joins the parts that are present. */
export function dotted(...parts: (string | false | undefined)[]): string {
	return parts.filter(Boolean).join(" · ");
}
