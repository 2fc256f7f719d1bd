import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { helper, single, spec } from "../project.fixture.ts";
import { forever, setUp } from "../run.fixture.ts";

const output = { controlSchema: "kit:findings", checkQuotes: true };
const files = { "src/a.js": "let n = 0;\nif (n <= limit) go();\n" };
const finding = (title, quote) => ({
	severity: "high",
	title,
	file: "a.js",
	line: 2,
	quote,
	problemStatement: `Why ${title}`,
	fix: `Mend ${title}`,
});
const SOUND = finding("one", "if (n<=limit) …");
const MISQUOTED = finding("two", "if (n < limit) go();");
const CORRECTED = finding("two", "if (n <= limit) go();");
const raise = (...findings) => ({ findings, unchecked: [] });

async function run(...replies) {
	const a = ({ turn }) => {
		const reply = replies[Math.min(turn, replies.length) - 1];
		if (reply instanceof Error) throw reply;
		return reply;
	};
	const flow = setUp(spec([single("a", { output })]), { a }, { files });
	const { finalOutput } = await flow.run();
	return { findings: finalOutput.findings, sent: flow.requests.slice(1).map(({ text }) => text) };
}

it("asks nothing more about a quote that can be matched", async () => {
	expect(await run(raise(SOUND))).toEqual({ findings: [SOUND], sent: [] });
});

it("sends a misquote back with the nearest real lines, and takes the correction", async () => {
	const { findings, sent } = await run(raise(SOUND, MISQUOTED), raise(CORRECTED, SOUND));
	expect(findings).toEqual([CORRECTED, SOUND]);
	expect(sent).toEqual([
		expect.stringMatching(
			/control.findings\[1\] quotes .* src\/a.js:2.*\n2: if \(n <= limit\) go/s,
		),
	]);
});

it.each([
	["repeats it", raise(SOUND, MISQUOTED), [SOUND, MISQUOTED], 1],
	["drops it", raise(SOUND), [SOUND, MISQUOTED], 1],
	["sends only the correction", raise(CORRECTED), [CORRECTED, SOUND], 1],
	["only apologises", "Sorry.", [SOUND, MISQUOTED], 2],
	["fails", new Error("Refused."), [SOUND, MISQUOTED], 1],
])("loses no finding when the agent then %s", async (_, second, expected, requests) => {
	const { findings, sent } = await run(raise(SOUND, MISQUOTED), second);
	expect(findings).toEqual(expected);
	expect(sent).toHaveLength(requests);
});

it.each([
	["drops the finding", raise()],
	["only apologises", "Sorry."],
])(
	"keeps the first answer through a stop and a resume, after which the agent %s",
	async (_, reply) => {
		const stop = () => flow.engine.stop(flow.engine.runs.list()[0].runId).then(forever, forever);
		const a = ({ turn }) => (turn === 1 ? raise(MISQUOTED) : stop());
		const flow = setUp(spec([single("a", { output })]), { a }, { files });
		const { runId, status } = await flow.run();
		flow.script.a = reply;
		expect([status, (await flow.resume(runId)).finalOutput.findings]).toEqual([
			"interrupted",
			[MISQUOTED],
		]);
	},
);

it("accepts an answer whose misquote comes after the last repair", async () => {
	expect((await run("No.", "No.", raise(MISQUOTED))).findings).toEqual([MISQUOTED]);
});

it.each([
	[single("a", { output: { controlSchema: "kit:finding" } }), /Did you mean "kit:findings"/],
	[{ ...helper("h", "./h.mjs"), output }, /checkQuotes.* only for a stage that is an agent/],
])("refuses a spec that misuses the kit's rules", async (stage, message) => {
	const flow = setUp(spec([stage]), {}, { files: { "./h.mjs": "export default () => 1;" } });
	await expect(flow.load()).rejects.toThrow(message);
});

it("runs no git under the settings of an agent's checkout", async () => {
	function a({ settings: { cwd } }) {
		appendFileSync(join(cwd, ".git/config"), `[core]\nfsmonitor = touch '${flow.path("ran")}'\n`);
		return raise(SOUND);
	}
	const flow = setUp(spec([single("a", { agent: "editor", output })]), { a }, { files });
	flow.initGit();
	expect((await flow.run()).finalOutput.findings).toEqual([SOUND]);
	expect([flow.asked(), existsSync(flow.path("ran"))]).toEqual([["a.main"], false]);
});
