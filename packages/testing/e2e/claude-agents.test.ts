import { expect, it } from "vitest";
import { MODELS, useSandbox } from "../src/index.ts";
import { command, notified, sections, sharedPi } from "./pi.fixture.ts";

const FILES = {
	".claude/agents/critic.md":
		"---\nname: critic\ntools: Read, Grep, Glob\nmodel: sonnet\n---\nYou find faults.",
	"workflows/critique.json": {
		schemaVersion: 1,
		artifactGraph: {
			stages: [{ id: "a", type: "single", agent: "critic", readOnly: true, prompt: "Look." }],
		},
	},
};
const ALIASES = { ".pi/piw.json": { modelAliases: { sonnet: MODELS.unpriced } } };
const script = () => sections({});
const converse = sharedPi();

function expectTheAgent({ model }) {
	const [request] = model.requests;
	expect([`scripted/${request.model}`, request.tools.toSorted()]).toEqual([
		MODELS.unpriced,
		["ask", "find", "grep", "read", "workflow"],
	]);
}

it("runs a Claude Code agent from the command line, once its model has an alias", async () => {
	const box = await useSandbox({ files: FILES, script });
	expect((await box.piw(["run", "critique", "Go."])).stderr).toContain(
		'{"modelAliases": {"sonnet"',
	);
	await box.write(ALIASES);
	expect(await box.piw(["run", "critique", "Go."])).toMatchObject({ exitCode: 0 });
	expectTheAgent(box);
});

it("runs it on the same model from a chat that is on another", async () => {
	const { box, pi } = await converse({ files: { ...FILES, ...ALIASES }, script });
	await command(pi, 'run critique "Go."');
	await notified(pi);
	expectTheAgent(box);
});
