import { createProject } from "@piw/testing/helper-call";
import { expect, it } from "vitest";
import claimEvidenceGate from "../deep-research/helpers/claim-evidence-gate.mjs";
import finalAuditPacket from "../deep-research/helpers/final-audit-packet.mjs";
import researchReport from "../deep-research/helpers/research-report.mjs";
import sanitizeClaims from "../deep-research/helpers/sanitize-claims.mjs";
import setDepth from "../deep-research/helpers/set-depth.mjs";
import verificationBatches from "../deep-research/helpers/verification-batches.mjs";

const TEXT = "The queue holds 500 messages.";
const URL = "https://docs.example/queue";
const PAGE = { status: "ok", url: URL, sourceRef: "wsrc_1" };
const PAGES = {
	[URL]: PAGE,
	wsrc_1: PAGE,
	"https://docs.example/long": { ...PAGE, truncated: true },
	"https://docs.example/down": { status: "blocked", code: "timeout" },
	"https://docs.example/image": { status: "unreadable", code: "unsupported_content" },
};
const check = async (url) => PAGES[url] ?? { status: "missing", code: "not_found" };
const sources = {
	check,
	read: async (url, { quote } = {}) => ({
		...(await check(url)),
		text: TEXT,
		match: TEXT.includes(quote) ? { startOffset: 0, endOffset: quote.length } : undefined,
	}),
};

const REAL = { url: URL, quote: TEXT };
const INVENTED = { url: URL, quote: "The queue holds 900 messages." };
const at = (path, evidence = REAL) => ({ ...evidence, url: `https://docs.example/${path}` });
const row = (n, status, ...evidence) => ({ id: `claim-00${n}`, status, reason: "R", evidence });

function inventory(project, texts) {
	return sanitizeClaims(
		project.call({
			"normalize-input-packet": {
				limits: { claims: 4, verifiedFloor: 2 },
				gaps: [],
				unfinished: [],
			},
			"normalize-claims": { claims: texts.map((claim) => ({ claim, leads: [] })) },
		}),
	);
}

function audit(rows, context = { sources }) {
	const project = createProject({ "notes.md": `${TEXT}\n` });
	const answers = Object.fromEntries(rows.map((one) => [`verify-claims.${one.id}`, one]));
	const claims = inventory(
		project,
		rows.map(({ id }) => `About ${id}`),
	);
	return claimEvidenceGate(project.call({ "sanitize-claims": claims, ...answers }, context));
}

it.each([
	["verified", "a real quote", [REAL], "verified"],
	["verified", "a source ref alone", [{ sourceRef: "wsrc_1", quote: TEXT }], "verified"],
	["verified", "a real file", [{ file: "notes.md", line: 1, quote: TEXT }], "verified"],
	[
		"verified",
		"a real file, and filler for a page",
		[{ url: "n/a", sourceRef: "none", file: "notes.md", line: 1, quote: TEXT }],
		"verified",
	],
	["verified", "an invented quote", [INVENTED], "unsupported"],
	["verified", "an invented URL", [at("none")], "unsupported"],
	["verified", "an invented source ref", [{ sourceRef: "wsrc_2", quote: TEXT }], "unsupported"],
	["verified", "a wrong line", [{ file: "notes.md", line: 2, quote: TEXT }], "verified"],
	["verified", "a quote of one word", [{ url: URL, quote: "queue" }], "unsupported"],
	["verified", "no evidence", [], "unsupported"],
	["verified", "one real and one invented quote", [REAL, INVENTED], "partially_supported"],
	["verified", "a page that is down", [at("down")], "verification_blocked"],
	["verified", "a page with no text", [at("image")], "verification_blocked"],
	["verified", "a page that was cut short", [at("long", INVENTED)], "verification_blocked"],
	["partially_supported", "a real quote", [REAL], "partially_supported"],
	["partially_supported", "an invented quote", [INVENTED], "unsupported"],
	["conflicting", "a real quote", [REAL], "conflicting"],
	["verification_blocked", "a real quote", [REAL], "verification_blocked"],
])("weighs a claim called %s, with %s", async (status, _, evidence, expected) => {
	const result = await audit([row(1, status, ...evidence)]);
	expect(result.claims[0].status).toBe(expected);
	expect(result.audit.counts.verified).toBe(Number(expected === "verified"));
});

it("blocks web claims when the run cannot fetch, and fetches nothing in a dry run", async () => {
	for (const context of [{}, { sources, dryRun: true }]) {
		expect((await audit([row(1, "verified", REAL)], context)).claims[0].status).toBe(
			"verification_blocked",
		);
	}
});

it("counts a source ref that is not its page's", async () => {
	const result = await audit([row(1, "verified", { ...REAL, sourceRef: "wsrc_2" })]);
	expect(result.audit.sourceRefJoinFailures).toBe(1);
});

it("shows a batch's missing, duplicate and invalid rows, and verifies none of them", async () => {
	const project = createProject();
	const claims = { "sanitize-claims": inventory(project, ["A", "B", "C", "D"]) };
	const batches = verificationBatches(project.call(claims, { options: { maxBatchSize: 2 } }));
	const results = (...ns) => ({ results: ns.map((n) => row(n, "verified", REAL)) });
	const answers = {
		"verify-claims.batch-001": results(1, 1, 2, 3),
		"verify-claims.batch-002": results(4),
	};
	const { audit } = await claimEvidenceGate(
		project.call({ ...claims, "verification-batches": batches, ...answers }, { sources }),
	);
	expect(audit.counts).toMatchObject({ verified: 2, verification_blocked: 2 });
	expect(audit.verifierRows).toEqual({
		missing: ["claim-003"],
		duplicate: ["claim-001"],
		invalid: [{ task: "verify-claims.batch-001", id: "claim-003" }],
	});
});

it("merges repeated claims, and keeps those over the limit in sight", () => {
	const { claimInventory } = inventory(createProject(), [
		"Is 1.5",
		"is  1.5.",
		"Is 15",
		" ",
		"C",
		"D",
		"E",
	]);
	expect(claimInventory.verificationCandidates.map(({ claim }) => claim)).toEqual([
		"Is 1.5",
		"Is 15",
		"C",
		"D",
	]);
	expect(claimInventory.overLimit).toEqual(["E"]);
});

it("refuses an unknown depth", () => {
	expect(() => setDepth(createProject().call({}, { input: { depth: "deep" } }))).toThrow(
		"quick, standard, max",
	);
});

it("keeps the largest packet within one read", () => {
	const long = "語".repeat(2000);
	const evidence = Array(4).fill({ result: "confirmed", source: long, quote: long });
	const { packet } = finalAuditPacket(
		createProject().call({
			"assign-questions": { framing: long, researchQuestions: Array(12).fill({ question: long }) },
			"audit-claims": {
				claims: Array(40).fill({
					id: "claim-001",
					status: "verified",
					claim: long,
					reason: long,
					evidence,
				}),
				gaps: Array(130).fill(long),
			},
		}),
	);
	expect(packet.claims).toHaveLength(40);
	expect(Buffer.byteLength(JSON.stringify(packet))).toBeLessThan(50 * 1024);
});

it("answers only with paragraphs whose every claim has evidence", async () => {
	const project = createProject();
	const audited = await audit([
		row(1, "verified", REAL),
		row(2, "verified", INVENTED),
		row(3, "partially_supported", REAL),
	]);
	const say = (text, ...ns) => ({ text, claimIds: ns.map((n) => `claim-00${n}`) });
	const answer = [
		{ text: "Sound", claimIds: ["Claim 1"] },
		say("Tainted", 1, 2),
		say("Partial", 3),
		say("Unknown", 9),
		say("Bare"),
	];
	const result = await researchReport(
		project.call({
			"audit-claims": audited,
			"final-audit": { answer, caveats: [], openQuestions: [] },
		}),
	);
	expect(result.answer.map(({ text }) => text)).toEqual(["Sound", "Partial"]);
	expect(result.digest).toMatch(
		/^Incomplete research.* 1 of 3. Unconfirmed: 1. The evidence is thin/,
	);
	expect(result).toMatchObject({ complete: false, audit: { unconfirmed: ["claim-002"] } });
	expect(project.saved["report.md"]).toContain("Partial (claim-003: **partly supported**)");
	expect(project.saved["report.md"]).not.toContain("900");
});
