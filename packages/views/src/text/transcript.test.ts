import { expect, it } from "vitest";
import { createTranscriptPrinter } from "./transcript.ts";

const usage = { tokens: 1_200, costUsd: 0.02 };
const print = (turns) => {
	const printer = createTranscriptPrinter();
	return turns.flatMap((turn) => printer({ attempt: 1, text: "", ...turn })).join("\n");
};

it("shows each reply with its cost and calls, and each result under the call that it answers", () => {
	const toolCalls = [
		{ id: "", name: "bash", input: { command: "npm test" } },
		{ id: "", name: "read", input: { path: "a.ts", limit: 5 } },
	];
	const lost = { error: "The request was cut short.", usage: { ...usage, estimated: true } };
	expect(
		print([
			{ role: "user", text: "Fix it." },
			{ role: "assistant", text: "Looking.", toolCalls, model: "acme/large", usage },
			{ role: "tool", text: "\u001b]0;title\u0007 1 failed", isError: true },
			{ role: "tool", text: "export {};\n" },
			{ role: "assistant", model: "acme/large", ...lost },
			{ role: "assistant", text: "Done.", model: "acme/small", usage, attempt: 2 },
		]),
	).toBe(`
Prompt
  Fix it.

Reply 1  acme/large · $0.02 · 1,200 tokens
  Looking.
  → bash npm test
  → read {"path":"a.ts","limit":5}
  ✗ bash npm test
    ␛]0;title␇ 1 failed
  ← read {"path":"a.ts","limit":5}
    export {};

No reply  about $0.02 · about 1,200 tokens
  The request was cut short.

── attempt 2 ──

Reply 2  acme/small · $0.02 · 1,200 tokens
  Done.`);
});

it.each([
	["line\n".repeat(5_000), "… 24,880 more characters"],
	["x".repeat(1_000_000), "… 998,000 more characters"],
])("cuts long text to a screenful", (text, note) => {
	const shown = print([{ role: "tool", name: "read", text }]);
	expect(shown.length).toBeLessThan(2_100);
	expect(shown.split("\n").length).toBeLessThan(27);
	expect(shown).toContain(note);
});
