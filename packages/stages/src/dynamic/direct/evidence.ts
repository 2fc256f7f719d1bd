import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import type { JsonObject, JsonValue, Task } from "@piw/engine/internal";
import { QuotableText } from "@piw/kit";
import { isFilled, outputOf, type Sections } from "@piw/tasks/internal";
import type { OutputProfile } from "../../spec/dynamic-shape.ts";
import type { StageRun } from "../../steps/stage-run.ts";
import { objectsIn } from "../findings/state-index.ts";
import { type FilePlace, linksIn, locatorsIn, placesIn, urlsIn } from "./citations.ts";

type Evidence = Pick<StageRun, "context" | "sources" | "web">;

const MAX_URLS = 60;
const MAX_FILE_BYTES = 16 * 1024 * 1024;
const EXAMPLES = "Put an address that is only an example in backticks.";
const POSITIVE = new Set(["supports", "supported", "verified", "partial", "partially_supported"]);

/** A verifier that rejected its finding, or could not tell, lends support to nothing. */
function positiveSupports({ verdict, claimSupports }: JsonObject): JsonObject[] {
	if (verdict === "rejected" || verdict === "inconclusive") return [];
	return objectsIn(claimSupports).filter(({ status }) =>
		POSITIVE.has(String(status).toLowerCase()),
	);
}

function citedIn({ control, refs }: Sections): JsonValue[] {
	return [
		refs,
		...objectsIn(control.findings).map(({ evidenceRefs }) => evidenceRefs),
		...positiveSupports(control).map(({ sourceLocators }) => sourceLocators),
	].flatMap((list) => (Array.isArray(list) ? list : []));
}

/** The URLs that an answer may cite: those that verifiers found support in, or else all from its sources. */
function ledgerOf(run: Evidence, task: Task): { urls: Set<string>; isVerified: boolean } {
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
			: outputs.flatMap(({ output }) => urlsIn(citedIn(output)));
	return { urls: new Set(urls), isVerified: supports.length > 0 };
}

/** What an answer's writer is told of the ledger, so that it need not find out by being refused. */
export function describeLedger(run: Evidence, task: Task): string {
	const { urls, isVerified } = ledgerOf(run, task);
	if (urls.size === 0)
		return `No URL may appear in your answer or its refs. Cite files, or the names of your sources. ${EXAMPLES}`;
	const whose = isVerified ? "in which a verifier found support" : "that your colleagues cited";
	return `${EXAMPLES} The only other URLs that may appear in your answer or its refs are those ${whose}:\n${[...urls].map((url) => `- ${url}`).join("\n")}`;
}

async function reachProblem(run: Evidence, url: string, signal: AbortSignal): Promise<string[]> {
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

/** Nothing if there is no such file. `text` is absent from one that is too large to check. */
async function open(cwd: string, file: string): Promise<{ text?: string } | undefined> {
	try {
		const path = resolve(cwd, file);
		const info = await stat(path);
		if (!info.isFile()) return undefined;
		return info.size > MAX_FILE_BYTES ? {} : { text: await readFile(path, "utf8") };
	} catch {
		return undefined;
	}
}

async function placeProblem(cwd: string, { file, line }: FilePlace): Promise<string[]> {
	const opened = await open(cwd, file);
	if (!opened) return [`There is no file ${file}. Cite a file that you read, by its whole path.`];
	const lineCount = opened.text?.replace(/\n$/, "").split("\n").length ?? line;
	return line <= lineCount ? [] : [`You cite ${file}:${line}, but it ends at line ${lineCount}.`];
}

async function fileMayHold(cwd: string, file: string, quote: string): Promise<boolean> {
	const opened = await open(cwd, file);
	if (opened?.text === undefined) return opened !== undefined;
	return new QuotableText(opened.text).find(quote) !== undefined;
}

/** A quote counts as invented when none of the pages and files named for it can hold it. */
async function quoteProblem(
	run: Evidence,
	{ excerpt, sourceLocators }: JsonObject,
): Promise<string[]> {
	const locators = locatorsIn(sourceLocators);
	if (!isFilled(excerpt) || locators.length === 0) {
		return [
			'Each entry of claimSupports that supports its claim needs "sourceLocators" and an "excerpt". Give them, or change the status.',
		];
	}
	for (const url of urlsIn(locators)) {
		const page = (await run.web?.sources.read(url, { quote: excerpt })) as JsonObject | undefined;
		if (page?.match || page?.truncated) return [];
	}
	for (const locator of locators) {
		const file = placesIn([locator])[0]?.file ?? locator;
		if (await fileMayHold(run.context.cwd, file, excerpt)) return [];
	}
	return [
		`An excerpt in claimSupports is not in ${locators.join(" or ")}. Copy one passage exactly from a URL or a file:line, or change the status.`,
	];
}

/** A verdict with no support behind it would be believed, and would leave the ledger open. */
function verdictProblem(control: JsonObject): string[] {
	const isPositive = control.verdict === "verified" || control.verdict === "weakened";
	return isPositive && positiveSupports(control).length === 0
		? [
				`The verdict ${control.verdict} needs an entry in claimSupports whose status is supports or partial. Give one, or change the verdict.`,
			]
		: [];
}

/** What is wrong with the sources that an agent of the direct run cites. It goes back for repair. */
export async function checkEvidence(
	run: Evidence,
	task: Task,
	profile: OutputProfile,
	sections: Sections,
	signal: AbortSignal,
): Promise<string[]> {
	const cited = citedIn(sections);
	const links = profile === "synthesis_v1" ? linksIn(sections.analysis) : [];
	const urls = [...new Set([...urlsIn(cited), ...links])];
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
	const problems = (await Promise.all(urls.map((url) => reachProblem(run, url, signal)))).flat();
	for (const place of placesIn(cited))
		problems.push(...(await placeProblem(run.context.cwd, place)));
	for (const support of positiveSupports(sections.control))
		problems.push(...(await quoteProblem(run, support)));
	return [...new Set([...problems, ...verdictProblem(sections.control)])];
}
