import { stripVTControlCharacters } from "node:util";
import type { RunView } from "@piw/engine";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
	ansiTheme,
	nextSteps,
	renderDigest,
	renderInspection,
	renderOpening,
	renderPreview,
	renderRuns,
	renderStatus,
} from "../index.ts";
import {
	ago,
	fanOut,
	graph,
	HOSTILE,
	history,
	NOW,
	RUN_ID,
	run,
	sourceOf,
	tainted,
	task,
	UNSAFE,
	withTracks,
} from "../runs.fixture.ts";

const now = NOW;
const status = (view: RunView) => renderStatus(view, { now });

const decision = graph({
	status: "waiting",
	waitingOn: {
		nodeId: "confirm",
		summary: "Ship it?",
		decision: {
			audience: "release owner",
			title: "Ship 2.0?",
			revision: 1,
			expiresAt: ago(-3600),
			presentation: {
				summary: "All checks passed.",
				blocks: [
					{ kind: "section", title: "Changes" },
					{ kind: "bullets", items: ["faster", "smaller"] },
					{ kind: "fields", items: [{ label: "Tag", value: "v2.0" }] },
					{ kind: "preformatted", text: "+ added" },
					{ kind: "paragraph", text: HOSTILE },
				],
			},
			choices: [
				{ id: "ship", label: "Ship" },
				{
					id: "hold",
					label: "Hold",
					input: { name: "why", prompt: "what's wrong", minLength: 1, maxLength: 9 },
				},
			],
		},
	},
});

describe("a run's status", () => {
	it("shows a fan-out's counts, cost, budget, forecast and failures", () => {
		expect(status(fanOut())).toMatchInlineSnapshot(`
			"● review  running  4m 12s
			  Title     Check the claims in the release notes
			  Run       workflow_mq224pi8_775e71
			  Model     acme/large
			  Work      13 of 42 tasks done, 2 running, 1 failed
			  Cost      $1.26 of $5.00 · 126k tokens
			  Forecast  about 6m left (80% range 4–9m) · about $3.78 in all
			            from 13 finished tasks and 3 earlier runs

			Stages
			  ✓ plan      1/1                42s
			  ● verify  12/40  ████░░░░░░░░  2 running, 1 failed
			  ○ report    0/1

			Failures
			  ✗ verify.claim-13: claim has no source"
		`);
	});

	it("gives each track's basis, samples, confidence and source times", () => {
		const measured = history("a", [300, 329, 361, 390, 420, 450], {
			label: "Worker A",
			sourceUpdatedAt: ago(10),
		});
		const promised = history("overall", [5], { sourceEstimatedFinishAt: ago(-600) });
		expect(status(withTracks(graph(), measured, promised))).toMatchInlineSnapshot(`
			"● import  running  4m 12s
			  Run   workflow_mq224pi8_775e71
			  Work  2 steps done

			Steps
			  ✓ fetch        42s
			  ● load     ×2  1m 40s
			  ○ confirm

			Progress
			  ● overall  █░░░░░░░░░░░  5/1,000 rows  source ETA 10m
			    source estimate · 1 sample · 7s ago
			    source expects to finish 2026-03-01 10:15:00Z
			  ● Worker A  █████░░░░░░░  450/1,000 rows  ETA 19m
			    measured estimate · 6 samples · high confidence · 30 rows/min · 7s ago
			    source updated 2026-03-01 10:04:50Z (10s ago)"
		`);
	});

	it("gives no ETA for a track whose run has stopped", () => {
		const text = status(withTracks(graph({ status: "interrupted" }), history("a", [1, 2, 3])));
		expect(text).toContain("3/1,000 rows  last reported running");
		expect(text).not.toContain("ETA");
	});

	it("names a task's own track after the task", () => {
		expect(status(withTracks(fanOut(), history("task-16/pages", [1])))).toContain(
			"verify.claim-14 pages",
		);
	});

	it("gives a result's digest, then its report or its other fields, and counts its branches", () => {
		const worktrees = Array.from({ length: 300 }, (_, n) => ({ branch: `pi-workflow/b${n}` }));
		const result = { worktrees, schema: "s-v1", digest: "Done.", changed: 299, open: worktrees };
		const view = run({ status: "completed", finalOutput: result });
		expect(status(view).split("Result\n")[1]).toBe(
			[
				"  Done.",
				"  changed  299",
				"  open     300 items",
				`  In full: piw inspect ${RUN_ID} --results`,
				"",
				"The run's changes are on 300 branches, apart from your files.",
				`To see them: piw diff ${RUN_ID}`,
				`To take them: piw apply ${RUN_ID}`,
			].join("\n"),
		);
		expect(renderDigest(view)).toContain('Result:\n{"schema":"s-v1","digest":"Done."');
		expect(status({ ...view, finalOutput: { ...result, reportPath: "r.md" } })).toContain(
			"Result\n  Done.\n  Report: r.md\n\nThe run's",
		);
	});

	it("lists each finding's severity, place and title, as plain text", () => {
		const findings = [
			{
				severity: "critical",
				file: "src/a.js",
				line: 12,
				title: "Leaks\n\x1b[2Jkeys",
				verdict: "KEEP",
			},
			{ severity: "high", title: "Refuted", verdict: "DROP" },
			...Array(30).fill({ severity: "low", file: "b.js", title: "Slow", verdict: "UNCONFIRMED" }),
		];
		const text = status(
			run({ status: "completed", finalOutput: { digest: "31", reportPath: "r", findings } }),
		);
		expect(text).toMatch(/\n\nFindings\n {2}critical {2}src\/a.js:12 {2}Leaks .*keys\n/);
		expect(text.match(/ {2}low +b.js +Slow \(unconfirmed\)/g)).toHaveLength(30);
		expect(text).not.toContain("\x1b");
		expect(text).not.toContain("Refuted");
	});

	it("says how many tasks a partial result rests on", () => {
		const tasks = Array.from({ length: 40 }, (_, i) =>
			task(`verify.${i}`, i < 37 ? "completed" : "failed"),
		);
		const text = status(run({ status: "failed", tasks, finalOutput: { digest: "mostly fine" } }));
		expect(text).toContain("37 of 40 tasks done, 3 failed");
		expect(text).toContain("Result (from 37 of 40 tasks)");
		expect(text).toContain("mostly fine");
	});

	it("counts a container's tasks, and marks a fan-out of unknown size", () => {
		const groups = [
			{ id: "fix", kind: "loop" },
			{ id: "fix.edit", kind: "single", parent: "fix" },
			{ id: "scan", kind: "foreach", grows: "unknown" as const },
		];
		const tasks = [
			task("fix.r01.edit", "completed", { group: "fix.edit" }),
			task("fix.r02.edit", "running", { group: "fix.edit" }),
		];
		const text = status(run({ outline: { width: 1, groups, edges: [] }, tasks }));
		expect(text).toMatch(/● fix +1\/2.*\n {4}● edit +1\/2.*\n {2}○ scan +0\/\?/);
	});

	it("does not count a stopped run's forecast from now", () => {
		expect(status(fanOut({ status: "paused" }))).toContain("about 6m once resumed");
	});

	it("says why there is no forecast", () => {
		const forecast = { basis: "nothing", unavailableReason: "no task has finished" };
		expect(status(fanOut({ forecast }))).toContain("Forecast  unavailable: no task has finished");
	});

	it("shows a decision in full, with a command for each choice", () => {
		expect(status(decision).split("\n\n").slice(2).join("\n\n")).toMatchInlineSnapshot(`
			"Decision: Ship 2.0?
			  All checks passed.

			  Changes

			  • faster
			  • smaller

			  Tag  v2.0

			  │ + added

			  ab␛[2J␛]0;title␇�1m�c    d
			  e<script>

			  Only a person can answer (release owner).
			  Answers are refused after 2026-03-01 11:05:00Z.

			Ship: piw answer workflow_mq224pi8_775e71 ship
			Hold: piw answer workflow_mq224pi8_775e71 '{"choice":"hold","input":{"why":"<what'\\''s wrong>"}}'"
		`);
	});

	it("reads the same in colour", () => {
		const coloured = renderStatus(fanOut(), { now, theme: ansiTheme });
		expect(coloured).toContain("\x1b[31m");
		expect(stripVTControlCharacters(coloured)).toBe(status(fanOut()));
	});
});

describe("what to type next", () => {
	it.each([
		["paused", "budget", `resume ${RUN_ID} --budget-usd 8`],
		["paused", "requested", `resume ${RUN_ID}`],
		["interrupted", "owner_died", `resume ${RUN_ID}`],
		["failed", "task_failed", `inspect ${RUN_ID} --failures`],
		["waiting", "checkpoint", `answer ${RUN_ID} <text or JSON>`],
		["cancelled", "cancelled", `rerun ${RUN_ID}`],
	] as const)(
		"follows the reason when a run is %s (%s), in either syntax",
		(state, code, command) => {
			const view = fanOut({ status: state, reason: { code, message: "The cause." } });
			expect(status(view)).toMatch(/The cause\.\n.*: piw /);
			expect(nextSteps(view, "piw")[0]?.command).toBe(`piw ${command}`);
			expect(renderStatus(view, { commandPrefix: "/workflow" })).toContain(`/workflow ${command}`);
		},
	);

	it("raises the cap that was set", () => {
		const view = fanOut({
			status: "paused",
			reason: { code: "budget", message: "" },
			budget: { tokens: 200_000 },
		});
		expect(nextSteps(view, "piw")[0]?.command).toBe(`piw resume ${RUN_ID} --budget-tokens 400000`);
	});

	it("leaves an answer unquoted in Pi, which has no shell", () => {
		expect(nextSteps(decision, "/workflow")[1]?.command).toBe(
			`/workflow answer ${RUN_ID} {"choice":"hold","input":{"why":"<what's wrong>"}}`,
		);
	});
});

describe("inspection", () => {
	it("points at the author's file and line, past library frames", () => {
		const text = renderInspection(fanOut(), { now, failures: true });
		expect(text).toContain("in /srv/my app/workflows/check.mjs:14:9\n");
		expect(text).toContain("at parse (/srv/app/node_modules/yaml/dist/index.js:4:1)");
	});

	it("lists every task, and updates of other types", () => {
		const updates = history("item", [1]).map((record) => ({
			...record,
			type: "batch.item",
			data: { ok: true },
		}));
		const text = renderInspection(fanOut({ updates }), { now });
		expect(text).toMatch(/verify\.claim-14 +task-16 +1m 40s +read: src\/store\.ts, 4s/);
		expect(text).toContain('batch.item  item  {"ok":true}');
	});

	it("shows whole results, where status shows their start", () => {
		const view = fanOut({
			finalOutput: Array.from({ length: 99 }, (_, i) => `line ${i}`).join("\n"),
		});
		const { source } = sourceOf([view]);
		const text = renderInspection(view, { results: true, task: (id) => source.task(RUN_ID, id) });
		expect(text).toContain("line 98");
		expect(text.match(/"digest": "fine"/g)).toHaveLength(13);
		expect(status(view)).toContain(`… 59 more: piw inspect ${RUN_ID} --results`);
	});
});

describe("the other texts", () => {
	it("lists runs with the way on for those that have stopped", () => {
		const stopped = fanOut({
			status: "interrupted",
			reason: { code: "stopped", message: "It was stopped." },
		});
		expect(renderRuns([graph(), stopped], { now })).toMatchInlineSnapshot(`
			"  WORKFLOW  STATUS        DONE   COST  AGE  RUN
			● import    running          2      –   4m  workflow_mq224pi8_775e71
			■ review    interrupted  13/42  $1.26   4m  workflow_mq224pi8_775e71

			■ review: It was stopped.
			  To go on: piw resume workflow_mq224pi8_775e71"
		`);
		expect(renderRuns([], { commandPrefix: "/workflow" })).toContain("/workflow list");
	});

	it("opens a run with its model and its cap, or that it has none", () => {
		expect(renderOpening(fanOut())).toBe(
			`Run ${RUN_ID} of review · model acme/large · budget $5.00`,
		);
		expect(renderOpening(fanOut({ budget: undefined }))).toContain("no budget");
	});

	it("previews what is reused, what runs and why", () => {
		const tasks = [
			{ key: "plan", action: "reuse" as const, why: "unchanged" },
			{ key: "report", action: "run" as const, why: "its prompt changed" },
		];
		expect(renderPreview({ tasks, forecast: fanOut().forecast })).toMatchInlineSnapshot(`
			"Reused (1)
			  plan  unchanged

			To run (1)
			  report  its prompt changed

			Forecast  about 6m left (80% range 4–9m) · about $3.78 in all
			          from 13 finished tasks and 3 earlier runs

			This is a preview: nothing was started."
		`);
	});

	it("keeps a digest within its bound, with the run's id and the way on", async () => {
		const tracks = Array.from({ length: 50 }, (_, i) =>
			history(`t${i}`, [1], { label: "x".repeat(200) }),
		);
		const base = withTracks(fanOut({ status: "failed" }), ...tracks);
		await fc.assert(
			fc.property(fc.integer({ min: 500, max: 6000 }), fc.nat(9000), (maxChars, size) => {
				const text = renderDigest(
					{ ...base, finalOutput: `${"😀".repeat(size)}END` },
					{ maxChars },
				);
				expect(text.length).toBeLessThanOrEqual(maxChars);
				expect(text.isWellFormed()).toBe(true);
				expect(text).toMatch(/END\n|Cut short\. In full: piw inspect \S+ --results\)\n/);
				expect(text.endsWith(`piw resume ${RUN_ID}`)).toBe(true);
			}),
			{ seed: 1, numRuns: 60 },
		);
	});
});

describe.each([
	["status", (view: RunView) => renderStatus(view)],
	["inspection", (view: RunView) => renderInspection(view)],
	[
		"failures and results",
		(view: RunView) => renderInspection(view, { failures: true, results: true }),
	],
	["the list", (view: RunView) => renderRuns([view])],
	["the digest", (view: RunView) => renderDigest(view)],
	["the opening", (view: RunView) => renderOpening(view)],
])("%s", (_name, render) => {
	it("keeps untrusted text as text", () => {
		for (const state of ["running", "paused"] as const) {
			expect(render(tainted(HOSTILE, { status: state }))).not.toMatch(UNSAFE);
		}
	});

	it("labels a dry run", () => {
		expect(render(fanOut({ dryRun: true }))).toContain("dry run");
	});
});

describe("a fan-out that is blocked", () => {
	const code = "foreach_expansion_blocked";
	const blocked = (fields, kind = "foreach") =>
		run({
			status: "blocked",
			reason: { code, message: "Any words at all.", ...fields },
			tasks: [task("scan.item", "blocked", { error: { message: "Any words at all." } })],
			outline: {
				width: 1,
				groups: [
					{ id: "list", kind: "single" },
					{ id: "scan", kind },
				],
				edges: [{ from: "list", to: "scan", kind: "data" }],
			},
		});

	it.each([
		[
			"by a bad list",
			blocked({ task: "scan.item", rerunFrom: "list" }),
			["rerun --from list", "rerun"],
		],
		["by an item that changed", blocked({ task: "scan.item" }), ["resume"]],
		["in a nested run", blocked({ task: "scan.item" }, "dynamic"), ["rerun", "resume"]],
		["for a reason stored in format 1", blocked({}), ["rerun --from list", "resume"]],
	])("%s says how to go on, and lists no failure", (_, view, commands) => {
		const offered = nextSteps(view, "piw").map(({ command }) => command.replace(` ${RUN_ID}`, ""));
		expect(offered).toEqual(commands.map((command) => `piw ${command}`));
		expect(status(view)).not.toContain("Failures");
	});
});

it.each([
	[16, "", 1],
	[300, "x".repeat(9000), 4],
])(
	"reaches each of %i tracks once, a page of the digest at a time",
	(count, finalOutput, pages) => {
		const keys = Array.from({ length: count }, (_, index) => `track-${index}`);
		const view = withTracks(fanOut({ finalOutput }), ...keys.map((key) => history(key, [1, 2])));
		const texts = [];
		for (
			let offset = 0;
			offset >= 0;
			offset = Number(/with offset (\d+)/.exec(texts.at(-1))?.[1])
		) {
			texts.push(renderDigest(view, { now, offset }));
		}
		expect(
			texts
				.join()
				.match(/track-\d+/g)
				.sort(),
		).toEqual(keys.sort());
		expect(texts.map(({ length }) => length <= 4000)).toEqual(Array(pages).fill(true));
	},
);
