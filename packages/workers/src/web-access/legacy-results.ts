import { createHash } from "node:crypto";
import type { RunDocuments } from "@piw/web-sources/internal";
import { untilAborted } from "../base/waiting.ts";
import type { FetchedPage, ProviderThread, StoredResult } from "./provider-thread.ts";
import { REFUSALS } from "./search.ts";

export type LegacyFetch = { responseId: string; page: FetchedPage } | { error: string };

/** What the legacy tools have fetched and found in one run, by `responseId`. */
export interface LegacyResults {
	fetch(url: URL, mode: string | undefined, signal?: AbortSignal): Promise<LegacyFetch>;
	keep(results: StoredResult[]): void;
	get(responseId: string): StoredResult | undefined;
}

const FOLDER = "source-cache/fetch-content";
const CACHED_ID = /^fetch_[0-9a-f]{32}$/;

/** Without `documents`, each call fetches anew and its pages last only as long as this object. */
export function createLegacyResults(
	thread: ProviderThread,
	documents: RunDocuments | undefined,
): LegacyResults {
	const inMemory = new Map<string, StoredResult>();
	const underWay = new Map<string, Promise<LegacyFetch>>();

	function get(id: string): StoredResult | undefined {
		const text = CACHED_ID.test(id) ? documents?.document(`${FOLDER}/${id}.json`) : undefined;
		if (text === undefined) return inMemory.get(id);
		return { id, type: "fetch", urls: [(JSON.parse(text) as { page: FetchedPage }).page] };
	}

	async function download(params: object, signal?: AbortSignal): Promise<LegacyFetch> {
		const reply = await thread.call({ tool: "fetch_content", params }, signal);
		if (reply.refusal) return { error: REFUSALS[reply.refusal].message };
		const [result] = reply.stored;
		const page = result?.urls?.[0];
		if (!result || !page || page.error) return { error: page?.error ?? reply.text };
		return { responseId: result.id, page };
	}

	async function downloadInto(store: RunDocuments, id: string, params: object) {
		// No one caller's signal: others may be waiting too.
		const fetched = await download(params);
		if ("error" in fetched) return fetched;
		const { url, title, content } = fetched.page;
		const page = { url, title, content, error: null };
		const record = { schema: "piw.fetch-content.v1", at: new Date().toISOString(), page };
		await store.saveDocument(`${FOLDER}/${id}.json`, `${JSON.stringify(record)}\n`);
		return { responseId: id, page };
	}

	return {
		get,
		keep(results) {
			for (const result of results) inMemory.set(result.id, result);
		},
		async fetch(url, mode, signal) {
			const params = { url: url.href, mode };
			if (!documents || isRepository(url)) {
				const fetched = await download(params, signal);
				if ("error" in fetched) return fetched;
				const id = fetched.responseId;
				inMemory.set(id, { id, type: "fetch", urls: [fetched.page] });
				return fetched;
			}
			const key = JSON.stringify([url.href.replace(/#.*/, ""), mode === "raw"]);
			const id = `fetch_${createHash("sha256").update(key).digest("hex").slice(0, 32)}`;
			const page = get(id)?.urls?.[0];
			if (page) return { responseId: id, page };
			const work =
				underWay.get(id) ?? downloadInto(documents, id, params).finally(() => underWay.delete(id));
			underWay.set(id, work);
			return untilAborted(work, signal);
		},
	};
}

/** The answer for a GitHub URL names a temporary clone, which is gone by the time of a resume. */
function isRepository(url: URL): boolean {
	return /^(www\.)?github\.com$/.test(url.hostname);
}
