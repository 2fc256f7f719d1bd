import { expect, it } from "vitest";
import { createProject, single, spec } from "../project.fixture.ts";
import { setUp, statuses } from "../run.fixture.ts";

it.each([
	["NFD", "NFC"],
	["NFC", "NFD"],
])("takes accents saved as %s for the same ones in %s", async (saved, answered) => {
	const [key, word, heading] = ["état", "validé", "Règles"].map((text) => text.normalize(saved));
	const control = { ["état".normalize(answered)]: "validé".normalize(answered) };
	const when = (test) => ({ when: { stage: "a", path: `$.${key}`, [test]: word } });
	const flow = setUp(
		spec(
			[
				single("a", { output: { controlSchema: "./s.json" } }),
				single("same", when("equals")),
				single("other", when("notEquals")),
			],
			{ roles: { critic: { fromAgent: "critic", includeSections: [heading] } } },
		),
		{ a: control },
		{
			files: {
				"./s.json": { required: [key], properties: { [key]: { enum: [word], maxLength: 6 } } },
				".pi/agents/critic.md": "# Règles\nBe brief.".normalize(answered),
			},
		},
	);
	const view = await flow.run();
	expect(Object.values(statuses(view))).toEqual(["completed", "completed", "skipped"]);
	expect(flow.engine.runs.task(view.runId, "a.main").output.control).toMatchObject(control);
	expect(flow.prompt("a.main")).toContain("Be brief.");
});

it("says so when a name differs from another only in how its accents are encoded", async () => {
	const project = createProject(
		spec([single("a", { role: "sévère".normalize("NFD") })], {
			roles: { sévère: { prompt: "x" } },
		}),
	);
	const [{ message }] = (await project.validate()).issues;
	expect(message).toContain('accents are encoded differently: "sévère"');
});
