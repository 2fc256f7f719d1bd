import { expect, it } from "vitest";
import { UPDATE_LIMITS, validateWorkflowUpdate, WorkflowUpdateError } from "./index.ts";
import { progress, thrownBy } from "./samples.fixture.ts";

const update = (fields = {}) => ({ type: "note", key: "a", data: { text: "secret" }, ...fields });
const cyclic = {};
cyclic.self = cyclic;

it.each([
	{ type: "command-batch.item2", key: "0Aa._:/-" },
	{ type: "a".repeat(64), key: "K".repeat(128) },
	{ data: {} },
	{ data: { schema: "pi-workflows.progress.v1", anything: [null] } },
	{ type: "progress", data: progress() },
])("accepts %j", (fields) => {
	expect(validateWorkflowUpdate(update(fields))).toEqual(update(fields));
});

it.each([
	...["", "Secret", "1a", "a_b", "a\n", "a".repeat(65), ["a"], undefined].map((type) => [
		update({ type }),
		"update.type must be 1 to 64",
	]),
	...["", "a secret", "/a", "é", "a\n", "a".repeat(129), 1, undefined].map((key) => [
		update({ key }),
		"update.key must be 1 to 128",
	]),
	...[null, [], "secret", new Date(0), undefined].map((data) => [
		update({ data }),
		"data must be a plain JSON object",
	]),
	...["updateId", "seq", "at", "runId", "nodeId", "attemptId"].map((name) => [
		update({ [name]: "secret" }),
		`update.${name} is not allowed`,
	]),
	[null, "update must be a plain object"],
	[[update()], "update must be a plain object"],
	[update({ data: { text: "secret", gone: undefined } }), "data.gone must be JSON"],
	[update({ data: cyclic }), "data.self must be JSON, not a cycle"],
	[update({ type: "progress", data: progress({ status: "secret" }) }), "data.status must be"],
])("refuses bad update %#, naming the field and quoting no value", (input, rule) => {
	const error = thrownBy(() => validateWorkflowUpdate(input));
	expect(error).toBeInstanceOf(WorkflowUpdateError);
	expect(error.code).toBe("invalid_update");
	expect(error.message).toContain(rule);
	expect(error.message).not.toMatch(/secret/i);
});

it.each(["a", "é", "€", "😀", '"', "\ud800"])(
	"allows exactly 64 KiB of encoded %j",
	(character) => {
		const room = UPDATE_LIMITS.maxDataBytes - '{"t":""}'.length;
		const width = Buffer.byteLength(JSON.stringify(character)) - 2;
		const t = character.repeat(room / width) + "a".repeat(room % width);
		expect(validateWorkflowUpdate(update({ data: { t } })).data.t).toBe(t);
		const error = thrownBy(() => validateWorkflowUpdate(update({ data: { t: `${t}a` } })));
		expect(error.code).toBe("update_too_large");
		expect(error.message).toContain("data must be at most 64 KiB");
	},
);

it("refuses data that would encode to terabytes without encoding it", () => {
	let data = {};
	for (let level = 0; level < 40; level++) data = { left: data, right: data };
	expect(thrownBy(() => validateWorkflowUpdate(update({ data }))).code).toBe("update_too_large");
});

it("returns a copy that later changes do not reach", () => {
	const input = update({ data: { rows: [1] } });
	const accepted = validateWorkflowUpdate(input);
	input.data.rows.push(Number.NaN);
	input.key = "not a key";
	expect(accepted).toEqual(update({ data: { rows: [1] } }));
});

it("keeps a field named __proto__ as data", () => {
	const json = '{"__proto__":{"admin":true}}';
	const { data } = validateWorkflowUpdate(update({ data: JSON.parse(json) }));
	expect(JSON.stringify(data)).toBe(json);
	expect(data.admin).toBeUndefined();
});
