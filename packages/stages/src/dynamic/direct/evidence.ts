import { isJsonObject, type JsonObject, type JsonValue, type Task } from "@piw/engine";
import { isFilled } from "../../output/contract.ts";
import type { Sections } from "../../output/sections.ts";
import { outputOf } from "../../plan/result.ts";
import type { StageRun } from "../../plan/stage-run.ts";
import type { OutputProfile } from "../decision/profiles.ts";
import { objectsIn } from "../decision/state-index.ts";

const MAX_URLS = 60;
const CHECKS_AT_ONCE = 6;
const POSITIVE = new Set(["supports", "supported", "verified", "partial", "partially_supported"]);
const LOCATOR_KEYS = ["url", "ref", "source", "href", "uri", "link", "path"];

/** Drops the punctuation of the sentence or the link around a URL, but not its own brackets. */
function trimUrl(found: string): string {
	const count = (text: string, mark: string): number => text.split(mark).length;
	let url = found;
	while (/[.,;:!?\]]$/.test(url) || (url.endsWith(")") && count(url, ")") > count(url, "(")))
		url = url.slice(0, -1);
	return url;
}

/** The web addresses among some refs, without fragments. */
export function urlsIn(refs: JsonValue | undefined): string[] {
	const locators = (Array.isArray(refs) ? refs : []).flatMap((ref) =>
		(isJsonObject(ref) ? LOCATOR_KEYS.map((key) => ref[key]) : [ref]).filter(isFilled),
	);
	return locators
		.flatMap((locator) => locator.match(/https?:\/\/[^\s<>"]{1,2048}/gi) ?? [])
		.map((found) => trimUrl(found).split("#")[0] as string)
		.map((url) => URL.parse(url)?.href ?? url);
}

/** A verifier that rejected its finding, or could not tell, lends support to nothing. */
function positiveSupports({ verdict, claimSupports }: JsonObject): JsonObject[] {
	if (verdict === "rejected" || verdict === "inconclusive") return [];
	return objectsIn(claimSupports).filter(({ status }) =>
		POSITIVE.has(String(status).toLowerCase()),
	);
}

function citedUrls({ control, refs }: Sections): string[] {
	return [
		...urlsIn(refs),
		...objectsIn(control.findings).flatMap(({ evidenceRefs }) => urlsIn(evidenceRefs)),
		...positiveSupports(control).flatMap(({ sourceLocators }) => urlsIn(sourceLocators)),
	];
}

/** The URLs that an answer may cite: those that verifiers found support in, or else all from its sources. */
function ledgerOf(run: StageRun, task: Task): { urls: Set<string>; isVerified: boolean } {
	const outputs = run.sources.for(task).list.flatMap(({ task: source }) => {
		const profile = (source.data as JsonObject | undefined)?.outputProfile;
		const output = profile === undefined ? undefined : outputOf(source);
		return output ? { output, profile } : [];
	});
	const supports = outputs.flatMap(({ output, profile }) =>
		profile === "verification_result_v1" ? positiveSupports(output.control) : [],
	);
	const urls =
		supports.length > 0
			? supports.flatMap(({ sourceLocators }) => urlsIn(sourceLocators))
			: outputs.flatMap(({ output }) => citedUrls(output));
	return { urls: new Set(urls), isVerified: supports.length > 0 };
}

/** What an answer's writer is told of the ledger, so that it need not find out by being refused. */
export function describeLedger(run: StageRun, task: Task): string {
	const { urls, isVerified } = ledgerOf(run, task);
	if (urls.size === 0)
		return "No URL may appear in your refs. Cite files, or the names of your sources.";
	const whose = isVerified ? "in which a verifier found support" : "that your colleagues cited";
	return `The only URLs that may appear in your refs are those ${whose}:\n${[...urls].map((url) => `- ${url}`).join("\n")}`;
}

async function reachProblem(run: StageRun, url: string, signal: AbortSignal): Promise<string[]> {
	const found = (await run.web?.sources.check(url, { signal })) as
		| { status: string; message?: string }
		| undefined;
	const { status, message = "" } = found ?? {
		status: "blocked",
		message: "This run has no web access.",
	};
	if (status === "ok" || status === "unreadable") return [];
	return status === "missing"
		? [
				`${url} does not exist. ${message} Cite a page that you opened, or withdraw what rests on this one.`,
			]
		: [
				`${url} cannot be reached. ${message} Take it out of your refs and evidence, and mark what rests on it as verification_blocked in the analysis.`,
			];
}

/** A quote counts as invented only when every place named for it is a page that we hold in full. */
async function quoteProblem(
	run: StageRun,
	{ excerpt, sourceLocators }: JsonObject,
): Promise<string[]> {
	const urls = urlsIn(sourceLocators);
	if (
		!isFilled(excerpt) ||
		urls.length === 0 ||
		urls.length < (sourceLocators as JsonValue[]).length
	)
		return [];
	for (const url of urls) {
		const page = (await run.web?.sources.read(url, { quote: excerpt })) as JsonObject | undefined;
		if (page?.status !== "ok" || page.match || page.truncated) return [];
	}
	return [
		`An excerpt in claimSupports is not in ${urls.join(" or ")}. Copy one passage exactly, or change the status.`,
	];
}

/** What is wrong with the sources that an agent of the direct run cites. It goes back for repair. */
export async function checkEvidence(
	run: StageRun,
	task: Task,
	profile: OutputProfile,
	sections: Sections,
	signal: AbortSignal,
): Promise<string[]> {
	const urls = [...new Set(citedUrls(sections))];
	if (urls.length > MAX_URLS)
		return [`You cite ${urls.length} URLs. Keep the ${MAX_URLS} that matter most.`];
	if (profile === "synthesis_v1") {
		const ledger = ledgerOf(run, task);
		const strangers = urls.filter((url) => !ledger.urls.has(url));
		if (strangers.length > 0) {
			return [
				...strangers.map((url) => `${url} is not among the sources that you may cite.`),
				describeLedger(run, task),
			];
		}
	}
	const problems: string[] = [];
	for (let start = 0; start < urls.length; start += CHECKS_AT_ONCE) {
		const checks = urls
			.slice(start, start + CHECKS_AT_ONCE)
			.map((url) => reachProblem(run, url, signal));
		problems.push(...(await Promise.all(checks)).flat());
	}
	for (const support of positiveSupports(sections.control))
		problems.push(...(await quoteProblem(run, support)));
	return problems;
}
