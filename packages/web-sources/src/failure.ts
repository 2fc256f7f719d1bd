/**
 * - `missing`: there is no such source.
 * - `unreadable`: it exists, but has no text to quote.
 * - `blocked`: nobody can tell from here.
 */
export type FailureStatus = "missing" | "unreadable" | "blocked";

/** `lasting` failures would happen again, so the run remembers them. */
const FAILURES = {
	invalid_url: { status: "missing", lasting: false },
	not_found: { status: "missing", lasting: true },
	host_not_found: { status: "missing", lasting: false },
	empty_source: { status: "unreadable", lasting: true },
	unsupported_content: { status: "unreadable", lasting: true },
	too_large: { status: "unreadable", lasting: true },
	// The settings may have changed by the time that the run is resumed.
	blocked_url: { status: "blocked", lasting: false },
	bad_redirect: { status: "blocked", lasting: false },
	request_refused: { status: "blocked", lasting: true },
	server_unavailable: { status: "blocked", lasting: false },
	network_unavailable: { status: "blocked", lasting: false },
	timeout: { status: "blocked", lasting: false },
} as const satisfies Record<string, { status: FailureStatus; lasting: boolean }>;

export type FailureCode = keyof typeof FAILURES;

export interface SourceFailure {
	status: FailureStatus;
	code: FailureCode;
	message: string;
	httpStatus?: number;
}

export function failure(code: FailureCode, message: string, httpStatus?: number): SourceFailure {
	return { status: FAILURES[code].status, code, message, ...(httpStatus && { httpStatus }) };
}

export function isLasting({ code }: SourceFailure): boolean {
	return FAILURES[code].lasting;
}

/** Carries a failure out through a library's callbacks. */
export class FetchRefusal extends Error {
	readonly failure: SourceFailure;

	constructor(code: FailureCode, message: string) {
		super(message);
		this.failure = failure(code, message);
	}
}

export function httpFailure(status: number): SourceFailure {
	const answer = `The server answered HTTP ${status}`;
	if (status === 404 || status === 410) {
		return failure("not_found", `${answer}: there is no such page.`, status);
	}
	// Large sites also use 403 for rate limits, which pass.
	if (status >= 500 || [403, 408, 425, 429].includes(status)) {
		return failure("server_unavailable", `${answer}. It may answer differently later.`, status);
	}
	return failure("request_refused", `${answer} and will not serve this page.`, status);
}
