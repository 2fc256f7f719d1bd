import { expect, it } from "vitest";
import { modelName } from "../pi/sdk.ts";
import { findModel } from "./models.ts";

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
