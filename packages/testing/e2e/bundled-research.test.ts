import { join } from "node:path";
import { expect, it } from "vitest";
import { useSandbox } from "../src/index.ts";
import { complete, playStages, serveSite, stageOf, WORKFLOWS } from "./bundles.fixture.ts";

const LIMIT = "A queue holds at most 500 messages.";
const SETTING = "queueLimit: 200";

async function research() {
	const box = await useSandbox({ files: { "config.yaml": `name: shop\n${SETTING}\n` } });
	const pages = {
		"/limits": "A queue holds at most <b>500</b> messages. Older ones are dropped.",
		"/pricing": 503,
	};
	const site = await serveSite(box, pages);
	const url = `${site.origin}/limits`;
	// The verifier calls every one of these verified.
	const evidence = {
		"A queue holds 500 messages.": { url, quote: LIMIT },
		"This project sets a limit of 200.": { file: "config.yaml", line: 2, quote: SETTING },
		"Messages are kept for a year.": { url, quote: "Messages are kept for one year." },
		"Queues are replicated.": { url: `${site.origin}/replication`, quote: LIMIT },
		"This project retries five times.": { file: "config.yaml", line: 40, quote: "retries: 5" },
		"Queues are free.": { url: `${site.origin}/pricing`, quote: "Queues cost nothing at all." },
	};
	const judge = ({ id, claim }) => ({
		id,
		status: "verified",
		reason: "The source says so.",
		evidence: [evidence[claim]],
	});
	const stages = {
		plan: {
			framing: "How large can our queue get?",
			researchQuestions: ["What is the limit?", "What happens past it?"].map((question) => ({
				question,
				lookFor: "The manual.",
			})),
		},
		*"research-questions"({ question }) {
			const { candidates } = JSON.parse(yield ["workflow_web_search", { query: question }]);
			const { card } = JSON.parse(yield ["workflow_web_fetch_source", { url: candidates[0].url }]);
			const { sourceRef } = card;
			const { quote } = JSON.parse(yield ["workflow_web_source_read", { sourceRef, query: LIMIT }]);
			return {
				claims: [{ claim: LIMIT, evidence: [{ url: card.url, sourceRef, quote }] }],
				gaps: ["No word on message size."],
			};
		},
		"normalize-claims"(_, prompt) {
			expect(prompt).toContain(LIMIT);
			return { claims: Object.keys(evidence).map((claim) => ({ claim, leads: [url] })) };
		},
		"verify-claims": judge,
		"final-audit": {
			answer: [
				{
					text: "The service allows 500 messages, and this project stops at 200.",
					claimIds: ["claim-001", "claim-002"],
				},
				{ text: "Nothing is lost for a year.", claimIds: ["claim-003"] },
			],
			caveats: ["The only source is the maker's manual."],
			openQuestions: [],
		},
	};
	box.model.script = playStages(stages);
	return { box, site, pages, stages, judge };
}

const statusesOf = ({ claims }) => claims.map(({ status }) => status);

it("verifies real quotes, and catches an invented quote, URL and file location", async () => {
	const { box, site, pages } = await research();
	const { result, report } = await complete(box, [
		"run",
		"deep-research",
		"How large can our queue get?",
		"--input-json",
		'{"depth":"quick"}',
	]);
	expect(statusesOf(result)).toEqual([
		"verified",
		"verified",
		"unsupported",
		"unsupported",
		"unsupported",
		"verification_blocked",
	]);
	expect(result.answer).toHaveLength(1);
	expect(result).toMatchObject({
		complete: false,
		audit: { unconfirmed: ["claim-003", "claim-004", "claim-005"] },
	});
	const verifying = box.model.requests.filter((request) => stageOf(request) === "verify-claims");
	expect(verifying[0].prompt).toContain("How large can our queue get?");
	expect(verifying.filter(({ messages }) => messages.length > 1)).toHaveLength(3);
	expect(report).toContain(`“${LIMIT}” (<${site.origin}/limits>)`);
	expect(report).toContain("/limits`, as the quote is not on the page.");
	expect(report).toContain("/replication`, as the page does not exist.");
	expect(report).toContain("`config.yaml:40`, as the quote is not in the file.");

	const spent = box.model.requests.length;
	pages["/pricing"] = "Queues cost nothing at all.";
	const again = await complete(box, ["rerun", "last"]);
	expect(again.result.reportPath).toContain(again.view.runId);
	expect(statusesOf(again.result)).toEqual(statusesOf(result).with(-1, "verified"));
	expect(new Set(box.model.requests.slice(spent).map(stageOf))).toEqual(new Set(["final-audit"]));
	expect(site.hits.filter((path) => path === "/limits")).toHaveLength(1);
});

it("verifies in batches, and audits missing, duplicate and invalid rows", async () => {
	const { box, stages, judge } = await research();
	box.model.script = playStages({
		...stages,
		"verify-claims"({ id, claims }) {
			const [a, b] = claims.map(judge);
			return {
				results: {
					"batch-001": [a, b, b],
					"batch-002": [a, b],
					"batch-003": [a, { ...b, id: "claim-099" }],
				}[id],
			};
		},
	});
	const { result, report } = await complete(box, [
		"run",
		join(WORKFLOWS, "deep-research/batched-verification.spec.json"),
		"How large?",
	]);
	expect(statusesOf(result)).toEqual([
		"verified",
		"verification_blocked",
		"unsupported",
		"unsupported",
		"unsupported",
		"verification_blocked",
	]);
	expect(report).toContain(
		"- Missing verifier rows: claim-006\n- Duplicate verifier rows: claim-002\n- Invalid verifier rows: `claim-099` from `verify-claims.batch-003`",
	);
	expect(result).toMatchObject({ complete: false, audit: { verifiedFloor: { met: false } } });
});

it("says that it found nothing when there is no search provider", async () => {
	const box = await useSandbox({
		script: playStages({
			plan: {
				framing: "Limits.",
				researchQuestions: [{ question: "What is the limit?", lookFor: "The manual." }],
			},
			*"research-questions"() {
				const { code } = JSON.parse(yield ["workflow_web_search", { query: "queue limit" }]);
				return { claims: [], gaps: [`The search failed: ${code}.`] };
			},
			"normalize-claims": { claims: [] },
			"final-audit": { answer: [], caveats: [], openQuestions: [] },
		}),
	});
	const { report } = await complete(box, ["run", "deep-research", "How large?"]);
	expect(report).toContain("No answer rests on checked evidence.");
	expect(report).toContain("The search failed: no_web_provider.");
});
