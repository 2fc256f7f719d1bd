import { globSync } from "node:fs";
import { cp, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { useSandbox } from "../src/index.ts";
import { complete, playStages, serveSite, stageOf, WORKFLOWS } from "./bundles.fixture.ts";

/** A project with a copy of a scaffold, as the workflow "mine". */
async function withScaffold(name, stages, files = {}) {
	const box = await useSandbox({ files, script: playStages({ "*": {}, ...stages }) });
	await cp(join(WORKFLOWS, "scaffolds", name), join(box.project, "workflows/mine"), {
		recursive: true,
	});
	return box;
}

async function editSpec(box, edit) {
	const path = join(box.project, "workflows/mine/spec.json");
	const spec = JSON.parse(await readFile(path, "utf8"));
	edit(spec.artifactGraph.stages);
	await box.write({ [path]: spec });
}

const lastPrompt = (box) => box.model.requests.at(-1).prompt;

/** What the gates make of the sample answers. */
const SAMPLE_RESULTS = {
	"deep-research": "Claims verified: 4 of 6. 1 could not be checked.",
	"deep-review": "2 findings: 1 high, 1 medium. Set aside: 1 refuted.",
	"impact-review": "Needs work. 2 findings: 1 high, 1 medium. Set aside: 1 refuted.",
	"spec-review": "Requirements met: 2 of 4. 2 findings: 1 high, 1 medium.",
};

it.each(globSync(["*/*spec.json", "scaffolds/*/spec.json"], { cwd: WORKFLOWS }).sort())(
	"dry-runs every stage of %s in an empty folder, with no warning",
	async (spec) => {
		const box = await useSandbox();
		const { json, exitCode } = await box.piwJson([
			"run",
			join(WORKFLOWS, spec),
			"Try it.",
			"--dry-run",
		]);
		expect(json.dryRunReport.warnings).toEqual([]);
		expect(json.finalOutput.complete).not.toBe(false);
		const sample = SAMPLE_RESULTS[dirname(spec)];
		if (sample) expect(json.finalOutput.digest).toContain(sample);
		expect([exitCode, json.status]).toEqual([0, "completed"]);
		const agentStages = json.outline.groups.filter(
			({ kind }) => kind !== "support" && kind !== "dag",
		);
		for (const { id } of agentStages) {
			expect(
				json.dryRunReport.prompts.some(({ key }) => key.startsWith(`${id}.`)),
				id,
			).toBe(true);
		}
		expect(box.model.requests).toEqual([]);
	},
);

it("runs a bundled review that was copied into a project", async () => {
	const box = await useSandbox();
	await cp(join(WORKFLOWS, "deep-review"), join(box.project, "workflows/mine"), {
		recursive: true,
	});
	const { result } = await complete(box, ["run", "workflows/mine/spec.json", "--dry-run"]);
	expect(result.digest).toBe(SAMPLE_RESULTS["deep-review"]);
});

it("runs foreach-reduce", async () => {
	const box = await withScaffold("foreach-reduce", {
		"list-items": {
			items: ["get", "put"].map((id) => ({ id, question: `Is ${id} safe?`, files: [] })),
		},
		"check-items": (_, prompt) => ({
			id: /Is (\w+) safe/.exec(prompt)[1],
			result: prompt.includes("Is put safe?") ? "fail" : "pass",
			evidence: "a.js:1",
		}),
	});
	await complete(box, ["run", "mine", "Check the API."]);
	expect(lastPrompt(box)).toMatch(
		/Is get safe.*"id":"get","result":"pass".*"id":"put","result":"fail"/s,
	);
});

it("runs support-partition", async () => {
	const box = await withScaffold("support-partition", {
		"collect-candidates": {
			candidates: ["c1", "c2", "c3"].map((id) => ({
				id,
				title: "T",
				file: "a.js",
				line: 1,
				detail: "D",
			})),
		},
		"verify-candidates"(_, prompt) {
			const [, id] = /"id":"(c\d)"/.exec(prompt);
			return { id: id.replace("3", "9"), verdict: id === "c1" ? "KEEP" : "DROP", reason: "R" };
		},
	});
	await complete(box, ["run", "mine", "Find bugs."]);
	expect(lastPrompt(box)).toContain("keep 1, weaken 0, drop 1, needsHuman 1");
});

it.each([
	["dag-required-reads", 5, { summary: "S" }],
	["matrix-dag", 9, { risks: [], readiness: "READY" }],
])("runs %s, whose report reads the nested graph's analysis", async (name, agents, control) => {
	const box = await withScaffold(name, { "*": control });
	await complete(box, ["run", "mine", "Assess it."]);
	expect(new Set(box.model.requests.map(stageOf)).size).toBe(agents);
	expect(lastPrompt(box)).toMatch(/^analysis of \S+:\n<untrusted-data>\nReasons\.$/m);
	expect(box.model.requests).toHaveLength(agents);
});

it.each([
	["fetch_content", "fetch_content"],
	["absent_fetch", "workflow_web_fetch_source"],
])("runs object-tool-fallback with %s, fetching through %s", async (wanted, used) => {
	const tools = `read, grep, find, ls, ${wanted}, workflow_web_fetch_source, workflow_web_source_read`;
	const box = await withScaffold(
		"object-tool-fallback",
		{
			*fetch() {
				const url = `${origin}/guide`;
				const page = yield [used, { url }];
				return { pages: [{ url, quotes: page.match(/Use port \d+/) }] };
			},
		},
		wanted === used
			? {}
			: { ".pi/agents/researcher.md": `---\ntools: ${tools}\n---\nYou research.` },
	);
	await editSpec(box, (stages) => Object.assign(stages[0].tools[0], { name: wanted }));
	const { origin } = await serveSite(box, {
		"/guide": "Use port 8080. The server listens there. ".repeat(30),
	});
	const search = { fetchRouting: { providers: ["http"] }, ssrf: { allowRanges: ["127.0.0.1/32"] } };
	await box.write({ [join(box.agentDir, "web-search.json")]: search });
	await complete(box, ["run", "mine", `Compare us with ${origin}/guide.`]);
	expect(lastPrompt(box)).toContain("Use port 8080");
});
