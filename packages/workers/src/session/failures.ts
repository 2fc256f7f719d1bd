import { fileURLToPath } from "node:url";
import type { AgentFailure } from "@piw/engine/internal";
import { loadExtensions } from "../pi/extensions.ts";
import type { PiReply, PiSdk } from "../pi/sdk.ts";

export interface ProviderResponse {
	status: number;
	headers: Record<string, string>;
	/** Where it is known. Some of Pi's adapters replace or drop what the provider said. */
	body?: string;
}

/** What Pi's own classifiers make of an error. */
interface PiVerdict {
	overflow: boolean;
	retryable: boolean;
}

type Classifiers = Record<
	"isContextOverflow" | "isRetryableAssistantError",
	(reply: Pick<PiReply, "stopReason" | "errorMessage">) => boolean
>;

const loaded = new WeakMap<PiSdk, Promise<Classifiers | undefined>>();

async function loadClassifiers(sdk: PiSdk): Promise<Classifiers> {
	const entry = fileURLToPath(new URL("./ai-entry.ts", import.meta.url));
	const { extensions } = await loadExtensions(sdk, sdk.getAgentDir(), [entry]);
	return (await extensions[0]?.handlers.get("piw:classifiers")?.[0]?.()) as Classifiers;
}

/** Loads the classifiers at the first failure. If that fails too, our own rules decide alone. */
export async function askPi(sdk: PiSdk, errorMessage: string): Promise<PiVerdict | undefined> {
	if (!loaded.has(sdk))
		loaded.set(
			sdk,
			loadClassifiers(sdk).catch(() => undefined),
		);
	const pi = await loaded.get(sdk);
	const reply = { stopReason: "error", errorMessage } as const;
	return (
		pi && { overflow: pi.isContextOverflow(reply), retryable: pi.isRetryableAssistantError(reply) }
	);
}

/** A wait longer than this is an allowance that has run out, and the user should hear of it. */
const LONGEST_COOL_DOWN_MS = 15 * 60_000;

const anyOf = (...patterns: RegExp[]): RegExp =>
	new RegExp(patterns.map(({ source }) => source).join("|"), "i");

// What is wrong with this one request, so that neither waiting nor a person's help would mend it.
const OVERFLOW = /context[ _](length|window|size)|(prompt|input) is too long/i;
const OUTSIZED = /(request|prompt|message)[ _](is )?too[ _]large|tokens must be reduced/i;
const REFUSED = anyOf(
	/moderation|flagged|guardrail|refus(al|ed to)|recitation|blocklist|prohibited|invalid_prompt/,
	/content.?(management|policy|filter|safety)|(safety|usage) (system|filter|polic)|data.?inspection/,
	/(inappropriate|unsafe|sensitive) content|stopped with: (safety|spii|sensitive)/,
);
/** Some refusals cite the same policies, but are about the account. */
const BARRED =
	/(account|organi[sz]ation|access|key)\b.{0,40}\b(suspended|deactivated|disabled|banned|terminated|revoked)/i;

// An allowance that lasts a day or more, or money.
const SPENT = anyOf(
	/insufficient.?(quota|(account )?balance|credit|funds)|(credit|account|available) balance/,
	/(out of|no|more|enough|used all( available| your)?) (extra usage|usage|credits?|funds|budget)\b(?! (were|was))/,
	/(credits?|balance|allowance|budget)\b.{0,30}\b(exhausted|depleted|exceeded|used up)/,
	/(spend(ing)?|billing|budget|credit|key|plan|session).?(hard.?)?(limit|cap)\b|extra usage/,
	/usage.?(limit|not.?included)|payment.?required|arrear/,
	/per.?(day|week|month)|\b(daily|weekly|monthly|[RT]PD)\b|limit: 0\b/,
);
const BRIEF = /per.?(sec|min)|\b[RT]P[SM]\b|concurren/i;
/** Providers use these words for limits of any length. */
const MAYBE_SPENT = /quota|billing|allowance|subscription/i;
const AUTH = anyOf(
	/api[ _-]?key|unauthori[sz]ed|unauthenticated|authentication|credentials|oauth|\/login/,
	/not configured|invalid_grant|token.{0,40}\b(expired|invalid)|(expired|invalid).?token/,
);
const THROTTLED = anyOf(
	/rate.?limit|too many (requests|connections)|overloaded|throttl|resource.?exhausted|slow.?down/,
	/(at|over) capacity|capacity exceeded|high (demand|traffic|load)|servers?.{0,16}busy|too quickly/,
);
const NETWORK =
	/connect|socket|network|fetch failed|timed? ?out|terminated|other side closed|\bE(PIPE|NOTFOUND|AI_AGAIN|CONN[A-Z]+|TIMEDOUT)\b/i;
const SERVER = anyOf(
	/(server|internal|api|upstream|stream).?error|unavailable|upstream|stream (ended|failed|was)/,
	/ended without|finish_reason: error|provider (returned|stopped with: (error|malformed))|try again/,
);

const UNITS: [names: RegExp, ms: number][] = [
	[/^(ms|milli)/i, 1],
	[/^(s$|sec)/i, 1_000],
	[/^(m$|min)/i, 60_000],
	[/^(h$|hr|hour)/i, 3_600_000],
	[/^(d$|day)/i, 86_400_000],
];

/** Such as "try again in 7m12s", "retry after 20 seconds" or Google's `"retryDelay": "3s"`. */
function waitInText(text: string): number {
	const said = /(?:(?:retry|try again) (?:in|after) ~?|retryDelay\W+)((?:[\d.]+ ?[a-z]+ ?)+)/i;
	const spans = [...(said.exec(text)?.[1] ?? "").matchAll(/([\d.]+) ?([a-z]+)/gi)];
	const inMs = spans.flatMap(([, size, unit = ""]) =>
		UNITS.flatMap(([names, ms]) => (names.test(unit) ? Number(size) * ms : [])),
	);
	return inMs.length > 0 ? inMs.reduce((sum, ms) => sum + ms) : Number.NaN;
}

function retryAfterOf(text: string, headers: Record<string, string>): number | undefined {
	const after = headers["retry-after"];
	const waitMs = [
		Number(headers["retry-after-ms"] || Number.NaN),
		Number(after || Number.NaN) * 1000,
		Date.parse(after ?? "") - Date.now(),
		waitInText(text),
	].find(Number.isFinite);
	return waitMs === undefined ? undefined : Math.max(0, Math.ceil(waitMs));
}

/** A request that is larger than a whole rate limit never fits, however long it waits. */
function isOutsized(text: string): boolean {
	const [, limit, asked] = /limit:? (\d+),(?: used:? \d+,)? requested:? ~?(\d+)/i.exec(text) ?? [];
	return OUTSIZED.test(text) || (Number(limit) > 0 && Number(asked) > Number(limit));
}

function kindOf(
	text: string,
	{ status, wasAccepted }: { status: number; wasAccepted: boolean },
	waitMs: number | undefined,
	pi: PiVerdict | undefined,
): AgentFailure["kind"] {
	const isLimit = status === 429 || THROTTLED.test(text);
	if (status === 402) return "quota";
	if (isOutsized(text)) return "fatal";
	// Pi gets this one, compacts the conversation and asks again.
	if (!isLimit && (pi?.overflow || OVERFLOW.test(text))) return "fatal";
	if (status < 500 && BARRED.test(text)) return "auth";
	if (status < 500 && status !== 429 && REFUSED.test(text)) return "fatal";
	if (status === 401) return "auth";
	// A message about a minute's limit may well go on to advertise the daily one, or more credits.
	const isBrief = isLimit && BRIEF.test(text) && !/per.?day|limit: 0\b|insufficient/i.test(text);
	if (!isBrief && SPENT.test(text)) return "quota";
	if (status >= 500) {
		return status === 529 || waitMs !== undefined || isLimit ? "throttled" : "transient";
	}
	if (!isBrief && waitMs === undefined && MAYBE_SPENT.test(text) && !pi?.retryable) return "quota";
	if (isLimit) return (waitMs ?? 0) > LONGEST_COOL_DOWN_MS ? "quota" : "throttled";
	if (status === 403) return "auth";
	if ([408, 409, 424, 425, 499].includes(status)) return "transient";
	if (status === 0 && NETWORK.test(text)) return "transient";
	if (AUTH.test(text)) return "auth";
	if (status !== 0) return "fatal";
	// A provider that had accepted the request found nothing wrong with it, unless it says so.
	const brokeOff = wasAccepted && !/invalid|validation|stopped with|finish_reason/i.test(text);
	return brokeOff || pi?.retryable || SERVER.test(text) ? "transient" : "fatal";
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
		// Google's client wraps the provider's JSON in its own.
		return text.slice(0, start) + (message.startsWith("{") ? withoutJson(message) : message);
	} catch {
		return text;
	}
}

/** Sorts a provider's error by what can be done about it. Not every adapter reports the response. */
export function classifyFailure(
	message: string,
	response?: ProviderResponse,
	pi?: PiVerdict,
): AgentFailure {
	const refusal = response && response.status >= 400 ? response : undefined;
	const text = response?.body ?? message;
	const inText = /(?:^|\(|HTTP |status(?: code)?:? |"code\\*": ?"?)([45]\d\d)\b/.exec(text);
	const retryAfterMs = retryAfterOf(text, refusal?.headers ?? {});
	const status = refusal?.status ?? Number(inText?.[1] ?? 0);
	return {
		kind: kindOf(text, { status, wasAccepted: response?.status === 200 }, retryAfterMs, pi),
		message: withoutJson(refusal && response?.body ? `${refusal.status} ${text}` : text),
		...(retryAfterMs !== undefined && { retryAfterMs }),
	};
}
