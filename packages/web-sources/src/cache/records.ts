import type { PlanContext } from "@piw/engine";
import type { SourceFailure } from "../failure.ts";
import type { PageText } from "../fetch/page.ts";

/** Where a run keeps text for as long as it exists. A `PlanContext` is one. */
export type RunDocuments = Pick<PlanContext, "document" | "documentNames" | "saveDocument">;

export interface Source extends PageText {
	sourceRef: string;
	url: string;
}

/** What one URL answered. */
export type Answer = { source: Source } | { redirect: string } | { failure: SourceFailure };

export interface Records {
	get(ref: string): Answer | undefined;
	/** Stores an answer and its ledger entry. The first answer for a URL stays. */
	add(ref: string, url: URL, answer: Answer): Promise<void>;
}

/**
 * `sources/` has each page's title and text, `redirects/` where a URL leads, and `negative/` the
 * failures that would happen again. `index/` is a ledger with one entry for each, in order.
 */
const ROOT = "web-source-cache";
const FOLDERS = ["sources", "redirects", "negative"] as const;
const SCHEMA = "piw.web-source.v1";

export function createRecords(documents: RunDocuments): Records {
	const saving = new Map<string, Promise<void>>();
	let lastEntry: number | undefined;

	function get(ref: string): Answer | undefined {
		for (const folder of FOLDERS) {
			const text = documents.document(`${ROOT}/${folder}/${ref}.json`);
			if (text !== undefined) return JSON.parse(text) as Answer;
		}
		return undefined;
	}

	/** Each entry is a document of its own, so the ledger is never rewritten. */
	function nextEntryName(): string {
		lastEntry ??= documents
			.documentNames(`${ROOT}/index/`)
			.reduce((last, name) => Math.max(last, Number(/(\d+)\.json$/.exec(name)?.[1] ?? 0)), 0);
		return `${ROOT}/index/${String(++lastEntry).padStart(6, "0")}.json`;
	}

	async function save(ref: string, url: URL, answer: Answer): Promise<void> {
		const { folder, summary } = describe(answer);
		const file = `${folder}/${ref}.json`;
		const head = { schema: SCHEMA, url: url.href, at: new Date().toISOString() };
		await Promise.all([
			documents.saveDocument(`${ROOT}/${file}`, `${JSON.stringify({ ...head, ...answer })}\n`),
			documents.saveDocument(nextEntryName(), `${JSON.stringify({ ...head, file, ...summary })}\n`),
		]);
	}

	return {
		get,
		async add(ref, url, answer) {
			if (!saving.has(ref) && get(ref) === undefined) {
				saving.set(
					ref,
					save(ref, url, answer).finally(() => saving.delete(ref)),
				);
			}
			await saving.get(ref);
		},
	};
}

function describe(answer: Answer): { folder: (typeof FOLDERS)[number]; summary: object } {
	if ("redirect" in answer) return { folder: "redirects", summary: { redirect: answer.redirect } };
	if ("failure" in answer) return { folder: "negative", summary: { code: answer.failure.code } };
	const { sourceRef, title, text } = answer.source;
	return { folder: "sources", summary: { sourceRef, title, textChars: text.length } };
}
