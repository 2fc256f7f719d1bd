import { expect, it } from "vitest";
import { untidy } from "./untidy-model.ts";

const ANSWER = '<control>{"digest":"D","file":"src/a.js","line":3,"quote":"able to go"}</control>';

function ask(model, key, prompt) {
	const text = `You are task ${key} of stage s.`;
	return model({ messages: [{ text }], prompt: prompt ?? text });
}

it("makes a task's slips from the seed, in whatever order the tasks come", async () => {
	async function replies(seed, keys) {
		const model = untidy(() => ANSWER, { seed });
		return Object.fromEntries(
			await Promise.all(keys.map(async (key) => [key, await ask(model, key)])),
		);
	}
	const first = await replies(1, ["a", "b", "c"]);
	expect(await replies(1, ["c", "b", "a"])).toEqual(first);
	expect(await replies(2, ["a", "b", "c"])).not.toEqual(first);
});

it("changes the meaning of a quote only where it is told to, and only once", async () => {
	const model = untidy(() => ANSWER, { seed: 1, misquotes: ["a"] });
	expect(await ask(model, "a")).toContain("unable to go");
	expect(await ask(model, "a", "Not found.")).not.toContain("unable");
	expect(await ask(model, "b")).not.toContain("unable");
});
