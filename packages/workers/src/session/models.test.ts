import { expect, it } from "vitest";
import { modelName } from "../pi/sdk.ts";
import { expandAlias, findModel } from "./models.ts";

const model = (name: string) => {
	const [provider, ...id] = name.split("/");
	return { provider, id: id.join("/") };
};
const usable = [
	"a/m-1",
	"a/m-1-mini",
	"a/twin",
	"b/twin",
	"b/qwen:7b",
	"b/deep:high",
	"shop/c/big",
].map(model);
const catalog = {
	getAvailableSnapshot: () => usable,
	getModels: () => [...usable, ...["c/big", "c/rare", "c/m-1"].map(model)],
};

it.each([
	["a/m-1", "a/m-1", undefined],
	["m-1", "a/m-1", undefined],
	[" MINI ", "a/m-1-mini", undefined],
	["b/twin:xhigh", "b/twin", "xhigh"],
	["qwen:7b", "b/qwen:7b", undefined],
	["qwen:7b:low", "b/qwen:7b", "low"],
	["deep:high", "b/deep:high", undefined],
	["shop/c/big", "shop/c/big", undefined],
])("resolves %j to %s", (reference, name, thinking) => {
	const found = findModel(catalog, reference);
	expect([modelName(found.model), found.thinking]).toEqual([name, thinking]);
});

it.each([
	["twin", "matches several models: a/twin, b/twin"],
	["m-", "matches several models: a/m-1, a/m-1-mini"],
	["c/big", 'no credentials for "c/big"'],
	["rare", "which is offered by c"],
	["m-1:loud", 'no model "m-1:loud"'],
])("refuses %j", (reference, message) => {
	expect(() => findModel(catalog, reference)).toThrow(message);
});

it("takes a family's name for its newest model, and names the setting when there is none", () => {
	const models = [
		"anthropic/claude-3-7-sonnet-20250219",
		"anthropic/claude-sonnet-4-20250514",
		"anthropic/claude-sonnet-4-5-20250929",
		"anthropic/claude-sonnet-4-5",
		"shop/claude-sonnet-9",
		"shop/claude-opus-4.1",
		"other/claude-opus-4",
	].map(model);
	const claudes = { getAvailableSnapshot: () => models, getModels: () => models };
	expect(modelName(findModel(claudes, "Sonnet").model)).toBe("anthropic/claude-sonnet-4-5");
	for (const name of ["opus", "haiku"])
		expect(() => findModel(claudes, name)).toThrow(`{"modelAliases": {"${name}"`);
});

it.each([
	["Sonnet", "a/m-1:low"],
	["sonnet:high", "a/m-1:high"],
	["opus", "opus"],
	["a/m-1", "a/m-1"],
])("expands the alias %s to %s", (reference, expanded) => {
	expect(expandAlias(reference, { sonnet: "a/m-1:low", "a/m-1": "b/twin" })).toBe(expanded);
});
