import { expect, it } from "vitest";
import { graphFile, useHost } from "../host.fixture.ts";

const script = (body) => `export const meta = { name: "s", description: "d" };\n${body}`;

it("limits a script's fan-outs, but not its separate branches", async () => {
	const { piw } = await useHost({
		"workflows/s.js": script(`const items = [1, 2, 3, 4];
const [a, b, c] = await parallel([() => "a", () => "b", () => "c"]);
const grid = await parallel(items.map((x) => () => pipeline(items, async (y) => (await agent(x + "," + y), y))));
return { branches: a + b + c, grid };`),
	});
	const { data, text } = await piw("run s --dry-run --limit 2");
	expect(data.finalOutput).toEqual({
		branches: "abc",
		grid: [
			[1, 2],
			[1, 2],
		],
	});
	expect(text).toMatch(/only 2 of 4 items of a list, 4 of 8 items of agents.*To run the rest/s);
	expect((await piw("rerun last")).data.counts.total).toBe(16);
	expect((await piw("run s --dry-run --limit 4")).text).toContain("left nothing out");
});

it("refuses a limit that would leave everything to run", async () => {
	const { piw } = await useHost({
		"workflows/s.js": script(`for (const x of [1, 2]) await agent("Do " + x);`),
		"workflows/g.workflow.ts": graphFile("g"),
	});
	for (const name of ["s", "g"]) {
		expect((await piw(`run ${name} --limit 1`)).text).toContain("--limit has no effect");
	}
});

it("lays a rerun's task and input over the earlier ones", async () => {
	const { piw } = await useHost({
		"workflows/s.js": script("return args;"),
		"workflows/g.workflow.ts": graphFile("g"),
	});
	const result = async (...words) => (await piw(words)).data.finalOutput;
	for (const name of ["s", "g"]) {
		await result("run", name, "old");
		await result("rerun", "last", "--input-json", '{"a": 1, "b": 1}');
		expect(await result("rerun", "last", "--input-json", '{"b": 2}')).toEqual({
			task: "old",
			a: 1,
			b: 2,
		});
		expect(await result("rerun", "last", "new")).toEqual({ task: "new", a: 1, b: 2 });
	}
});

it("takes a graph again from one step", async () => {
	const { piw } = await useHost({
		"workflows/g.workflow.ts": `import { action, defineWorkflow } from "@piw/engine";
const step = action({ run: () => Math.random() });
export default defineWorkflow({ name: "g", startAt: "one", nodes: { one: step, two: step, three: step },
	edges: [{ from: "one", to: "two" }, { from: "two", to: "three" }] });`,
	});
	const { runId } = (await piw("run g")).data;
	const { tasks } = (await piw("rerun last --from two --preview")).data;
	expect(tasks.map(({ action }) => action)).toEqual(["reuse", "run", "unknown"]);
	await piw("rerun last --from two");
	const compared = (await piw(`compare ${runId} last`)).data.tasks;
	expect(compared.map(({ change }) => change)).toEqual(["same", "changed", "changed"]);
	expect((await piw("rerun last --from four")).exitCode).toBe(2);
});
