import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { DIRECT_DYNAMIC_SPEC } from "../../load/direct.ts";
import { loadStageWorkflow } from "../../load/load.ts";
import { stageProgram } from "../../program.ts";
import { single, spec } from "../../project.fixture.ts";
import { answer, setUp, taskOf } from "../../run.fixture.ts";
import { decide, synthesize, verify, work } from "../decision/decisions.fixture.ts";
import { urlsIn } from "./citations.ts";

const [ONE, TWO, UNSEEN, GONE, WALLED] = ["one", "two", "unseen", "gone", "walled"].map(
	(name) => `https://site.test/${name}`,
);
const web = () => ({
	tools: () => [],
	sources: {
		check: async (url) => ({ status: { [GONE]: "missing", [WALLED]: "blocked" }[url] ?? "ok" }),
		read: async (_url, { quote }) => ({
			status: "ok",
			match: quote === "It is so." ? {} : undefined,
		}),
	},
	async close() {},
});
const inTurns =
	(...replies) =>
	({ turn }) =>
		replies[Math.min(turn, replies.length) - 1];
const citing = (refs, control = {}) => answer(control, "It is so.", refs);
const found = citing([ONE, { url: TWO }], {
	findings: [{ id: "f1", title: "So.", evidenceRefs: [ONE] }],
});

async function runDirect(script) {
	const entries = {
		"decide-r0": decide(0, "continue", work("a")),
		a: found,
		"decide-r1": decide(1, "synthesize", synthesize),
		answer: citing([ONE]),
		...script,
	};
	const flow = setUp(
		spec([single("unused")]),
		Object.fromEntries(Object.entries(entries).map(([id, reply]) => [`dynamic.${id}`, reply])),
		{
			files: {
				".pi/agents/researcher.md": "---\ntools: read, bash\n---\nYou research.",
				"README.md": "# Shop\n\nIt’s open.\n",
			},
		},
	);
	const workflow = await loadStageWorkflow(DIRECT_DYNAMIC_SPEC, { cwd: flow.cwd });
	const { view } = await flow.engine.run(stageProgram(workflow, { web, runsDir: "runs" }), {
		task: "Is it so?",
	});
	const repairs = (id) =>
		flow.requests
			.filter(({ key, turn }) => key === `dynamic.${id}` && turn > 1)
			.map(({ text }) => text);
	return { ...flow, workflow, view, repairs };
}

describe("a direct dynamic run", () => {
	it("needs no spec and no consent, only reads, and ends in a report", async () => {
		const { view, workflow, requests } = await runDirect({
			answer: citing([TWO], { caveats: ["One\u001b source."] }),
		});
		expect([view.status, workflow.hasCode]).toEqual(["completed", false]);
		expect(new Set(requests.flatMap(({ settings }) => settings.tools))).toEqual(new Set(["read"]));
		expect(readFileSync(view.finalOutput.reportPath, "utf8")).toBe(
			`It is so.\n\n## Caveats\n\n- One source.\n\n## Sources\n\n- ${TWO}\n`,
		);
	});

	it("sends back a worker's URL that is missing or out of reach", async () => {
		const { view, repairs } = await runDirect({
			a: inTurns(
				citing([`See ${GONE}.`]),
				citing([], { findings: [{ title: "So.", evidenceRefs: [WALLED] }] }),
				found,
			),
		});
		expect(view.status).toBe("completed");
		expect(repairs("a")).toEqual([
			expect.stringContaining(`${GONE} does not exist`),
			expect.stringContaining("verification_blocked"),
		]);
	});

	it("fails an answer that has no ref, or insists on a URL that no colleague cited", async () => {
		const { view, repairs } = await runDirect({ answer: inTurns(citing([]), citing([UNSEEN])) });
		expect(repairs("answer")[0]).toContain("at least 1");
		expect(view.status).toBe("failed");
		expect(taskOf(view, "dynamic.answer").error.message).toContain(
			`${UNSEEN} is not among the sources`,
		);
	});

	it("holds the answer to the sources that a verifier found support in, by a real quote", async () => {
		const supports = (excerpt) =>
			citing([], {
				verdict: "verified",
				claimSupports: [
					{ claim: "So.", status: "supports", sourceLocators: [ONE], excerpt },
					{ claim: "More.", status: "contradicts", sourceLocators: [TWO] },
				],
			});
		const { view, repairs, prompt } = await runDirect({
			"decide-r1": decide(1, "continue", verify("f1")),
			"check-f1": inTurns(supports("Made up."), supports("It is so.")),
			"decide-r2": decide(2, "synthesize", synthesize),
			answer: inTurns(citing([TWO]), citing([`${ONE}#part`, "README.md:3"])),
		});
		expect(view.status).toBe("completed");
		expect(prompt("dynamic.check-f1")).toContain('"claimSupports"');
		expect(repairs("check-f1")).toEqual([expect.stringContaining(`is not in ${ONE}`)]);
		expect(repairs("answer")).toEqual([expect.stringContaining(`${TWO} is not among`)]);
	});

	it("sends back an answer that links to a new URL in its text, or cites a line that is not there", async () => {
		const { view, repairs } = await runDirect({
			answer: inTurns(
				answer({}, `It is [so](${UNSEEN}).`, [ONE]),
				citing(["gone.md:1", { path: "README.md", line: 4 }]),
				answer({}, `Try \`${UNSEEN}\`, as [${ONE}](${ONE}) says.`, ["README.md:2-3", "RFC:9110"]),
			),
		});
		expect(view.status).toBe("completed");
		expect(repairs("answer")).toEqual([
			expect.stringContaining(`${UNSEEN} is not among`),
			expect.stringMatching(/no file gone\.md.*README\.md:4, but it ends at line 3/s),
		]);
	});

	it.each([
		["no support", [], "needs an entry"],
		["no excerpt", [{ sourceLocators: [ONE] }], 'needs "sourceLocators" and'],
		["an invented excerpt", [{ sourceLocators: [ONE, "README.md:3"], excerpt: "Shut." }], "not in"],
		[
			"an excerpt that cuts a word",
			[{ sourceLocators: ["README.md:3"], excerpt: "pen" }],
			"not in",
		],
	])("sends back a verifier's yes with %s", async (_, entries, problem) => {
		const yes = (list) => ({
			verdict: "verified",
			claimSupports: list.map((entry) => ({ status: "supports", ...entry })),
		});
		const { view, repairs } = await runDirect({
			"decide-r1": decide(1, "continue", verify("f1")),
			"check-f1": inTurns(
				yes(entries),
				yes([{ sourceLocators: ["README.md:3"], excerpt: "it's open" }]),
			),
			"decide-r2": decide(2, "synthesize", synthesize),
			answer: citing(["README.md:3"]),
		});
		expect(view.status).toBe("completed");
		expect(repairs("check-f1")).toEqual([expect.stringContaining(problem)]);
	});

	it("answers from what it has when the planner goes round in circles", async () => {
		const { view, prompt } = await runDirect({
			"decide-r1": decide(1, "continue", work("b")),
			"decide-r2": decide(2, "continue", work("c")),
			b: found,
			c: found,
		});
		expect(view.status).toBe("completed");
		expect(prompt("dynamic.answer")).toContain("2 rounds in a row brought nothing new.");
	});

	it.each([
		["[a](https://site.test/a).", "https://site.test/a"],
		["https://site.test/A_(b)", "https://site.test/A_(b)"],
		[{ ref: "HTTPS://Site.test#top" }, "https://site.test/"],
	])("finds the URL in the ref %j", (ref, url) => {
		expect(urlsIn([ref, "src/a.ts:1", null])).toEqual([url]);
	});
});
