import type { AgentFailure } from "@piw/engine";

export interface ProviderResponse {
	status: number;
	headers: Record<string, string>;
}

/** A wait longer than this is an allowance that has run out, and the user should hear of it. */
const LONGEST_COOL_DOWN_MS = 15 * 60_000;

const OVERFLOW = /context[ _](length|window|size)|(prompt|input) is too long/i;
const SPENT = /insufficient[ _](quota|balance|credits|funds)|credit balance|usage.?limit/i;
/** Google uses these words for its per-minute limits too, but then says how long to wait. */
const MAYBE_SPENT = /quota|billing|allowance|out of budget/i;
const AUTH =
	/api[ _-]?key|unauthori[sz]ed|authentication|credentials|oauth|\/login|not configured/i;
const THROTTLED =
	/rate.?limit|too many requests|overloaded|throttl|at capacity|resource.exhausted/i;
const NETWORK =
	/connect|socket|network|fetch failed|timed? ?out|terminated|other side closed|\bE(PIPE|NOTFOUND|AI_AGAIN|CONN[A-Z]+|TIMEDOUT)\b/i;
const SERVER =
	/(server|internal|api|upstream).?error|unavailable|upstream|stream (ended|failed|was)|ended without|finish_reason: error|provider (returned|stopped)|try again/i;

function retryAfterOf(message: string, headers: Record<string, string>): number | undefined {
	const after = headers["retry-after"];
	const inText = /(?:retry in |try again in |retryDelay\W+)([\d.]+) ?(ms|s)/i.exec(message);
	const waitMs = [
		Number(headers["retry-after-ms"] || Number.NaN),
		Number(after || Number.NaN) * 1000,
		Date.parse(after ?? "") - Date.now(),
		Number(inText?.[1]) * (inText?.[2] === "ms" ? 1 : 1000),
	].find(Number.isFinite);
	return waitMs === undefined ? undefined : Math.max(0, Math.ceil(waitMs));
}

function kindOf(message: string, status: number, waitMs: number | undefined): AgentFailure["kind"] {
	// Left to Pi, which compacts the conversation and asks again.
	if (status !== 429 && OVERFLOW.test(message)) return "fatal";
	if (status === 402 || SPENT.test(message)) return "quota";
	if (status >= 500) {
		const busy = status === 529 || waitMs !== undefined || THROTTLED.test(message);
		return busy ? "throttled" : "transient";
	}
	if (waitMs === undefined && MAYBE_SPENT.test(message)) return "quota";
	if (status === 429 || THROTTLED.test(message)) {
		return (waitMs ?? 0) > LONGEST_COOL_DOWN_MS ? "quota" : "throttled";
	}
	if (status === 401 || status === 403) return "auth";
	if (status === 408 || status === 409) return "transient";
	if (status === 0 && NETWORK.test(message)) return "transient";
	if (AUTH.test(message)) return "auth";
	return status === 0 && SERVER.test(message) ? "transient" : "fatal";
}

/** Pi quotes the body of a refusal. Where that is JSON, a person needs only its message. */
function withoutJson(text: string): string {
	const start = text.indexOf("{");
	try {
		const body = JSON.parse(text.slice(start));
		const message = body.error?.message ?? body.message;
		// Gateways put the real cause beside a message that says nothing.
		const cause = (body.error ?? body).metadata?.raw;
		if (typeof message !== "string" || message === "" || cause) return text;
		return text.slice(0, start) + message;
	} catch {
		return text;
	}
}

/** Sorts a provider's error by what can be done about it. Not every adapter reports the response. */
export function classifyFailure(message: string, response?: ProviderResponse): AgentFailure {
	const refusal = response && response.status >= 400 ? response : undefined;
	const inText = /(?:^|\(|HTTP |status(?: code)?:? |"code\\?": ?)([45]\d\d)\b/.exec(message);
	const retryAfterMs = retryAfterOf(message, refusal?.headers ?? {});
	const kind = kindOf(message, refusal?.status ?? Number(inText?.[1] ?? 0), retryAfterMs);
	return {
		kind,
		message: withoutJson(message),
		...(retryAfterMs !== undefined && { retryAfterMs }),
	};
}
