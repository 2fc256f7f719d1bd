import pLimit from "p-limit";
import { failure, isLasting, type SourceFailure } from "../failure.ts";
import type { Network } from "../fetch/safe-fetch.ts";
import { isSourceRef, parseSourceUrl, sourceRefOf } from "../fetch/source-url.ts";
import { LIMITS } from "../limits.ts";
import type { Answer, Records, Source } from "./records.ts";

/** Lets all who ask for one key while its work is under way share that work. */
class SharedWork<T> {
	readonly #running = new Map<string, Promise<T>>();

	has(key: string): boolean {
		return this.#running.has(key);
	}

	join(key: string, start: () => Promise<T>): Promise<T> {
		let work = this.#running.get(key);
		if (!work) {
			work = start().finally(() => this.#running.delete(key));
			this.#running.set(key, work);
		}
		return work;
	}

	async settled(): Promise<void> {
		await Promise.allSettled(this.#running.values());
	}
}

/** Stops waiting when the signal aborts. The work goes on, for the others who wait for it. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
	if (!signal) return work;
	return new Promise((resolve, reject) => {
		// A signal of our own keeps a large batch from piling listeners on the caller's.
		const own = AbortSignal.any([signal]);
		const abort = (): void => reject(signal.reason);
		own.addEventListener("abort", abort);
		work.then(resolve, reject).finally(() => own.removeEventListener("abort", abort));
		if (signal.aborted) abort();
	});
}

export type Outcome = { source: Source } | { failure: SourceFailure };

export interface SourceCache {
	/** What the run already knows of a ref or URL, after redirects. */
	find(refOrUrl: string): Outcome | undefined;
	/** Resolves once the outcome is stored. `duplicate`: someone else had asked first. */
	fetch(url: string, signal?: AbortSignal): Promise<Outcome & { duplicate: boolean }>;
	/** Aborts the fetches under way. Nothing is stored after it resolves. */
	close(): Promise<void>;
}

export function createSourceCache(
	records: Records,
	network: Network,
	timeoutMs: number,
): SourceCache {
	const closing = new AbortController();
	const slots = pLimit(LIMITS.concurrentFetches);
	const fetches = new SharedWork<Outcome>();
	// Shared as well, because several URLs may redirect to one.
	const requests = new SharedWork<Answer>();

	function stored(ref: string): Outcome | undefined {
		let answer = records.get(ref);
		for (let hops = 0; answer && "redirect" in answer; hops++) {
			if (hops === LIMITS.redirects) return undefined;
			answer = records.get(sourceRefOf(new URL(answer.redirect)));
		}
		return answer;
	}

	function find(refOrUrl: string): Outcome | undefined {
		if (isSourceRef(refOrUrl)) return stored(refOrUrl);
		const url = parseSourceUrl(refOrUrl);
		return url instanceof URL ? stored(sourceRefOf(url)) : { failure: url };
	}

	async function request(url: URL, signal: AbortSignal): Promise<Answer> {
		const sourceRef = sourceRefOf(url);
		const { safeFetch } = await import("../fetch/safe-fetch.ts");
		// A DNS lookup cannot be aborted, only abandoned.
		const outcome = await unlessAborted(safeFetch(url, network, signal), signal).catch(() => {
			closing.signal.throwIfAborted();
			return { failure: failure("timeout", `No whole answer came within ${timeoutMs / 1000} s.`) };
		});
		if ("redirect" in outcome) return redirectAnswer(outcome.redirect, url);
		const answer =
			"page" in outcome ? { source: { sourceRef, url: url.href, ...outcome.page } } : outcome;
		if (isKept(answer)) await records.add(sourceRef, url, answer);
		return answer;
	}

	async function follow(first: URL): Promise<Outcome> {
		closing.signal.throwIfAborted();
		const deadline = AbortSignal.timeout(timeoutMs);
		const signal = AbortSignal.any([closing.signal, deadline]);
		const redirects: [URL, Answer][] = [];
		for (let url = first; redirects.length <= LIMITS.redirects; ) {
			const ref = sourceRefOf(url);
			const answer = records.get(ref) ?? (await requests.join(ref, () => request(url, signal)));
			if ("redirect" in answer) {
				redirects.push([url, answer]);
				url = new URL(answer.redirect);
				continue;
			}
			// A redirect to a passing failure, such as a maintenance page, may pass with it.
			if (isKept(answer)) {
				await Promise.all(redirects.map(([from, to]) => records.add(sourceRefOf(from), from, to)));
			}
			return answer;
		}
		return {
			failure: failure("bad_redirect", `The URL redirects more than ${LIMITS.redirects} times.`),
		};
	}

	return {
		find,
		async fetch(text, signal) {
			signal?.throwIfAborted();
			const url = parseSourceUrl(text);
			if (!(url instanceof URL)) return { failure: url, duplicate: false };
			const known = stored(sourceRefOf(url));
			if (known) return { ...known, duplicate: true };
			const duplicate = fetches.has(url.href);
			const work = fetches.join(url.href, () => slots(follow, url));
			return { ...(await unlessAborted(work, signal)), duplicate };
		},
		async close() {
			closing.abort(new Error("The run's web sources are closed."));
			await fetches.settled();
		},
	};
}

function isKept(outcome: Outcome): boolean {
	return "source" in outcome || isLasting(outcome.failure);
}

function redirectAnswer(location: string, from: URL): Answer {
	const target = parseSourceUrl(location, from);
	if (target instanceof URL) return { redirect: target.href };
	return { failure: failure("bad_redirect", `The redirect was not followed. ${target.message}`) };
}
