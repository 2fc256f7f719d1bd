import { Ajv } from "ajv";
import { expect, it } from "vitest";
import shipped from "../../workflow.schema.json" with { type: "json" };
import { DIAMOND, single, spec } from "../project.fixture.ts";
import { DESCRIPTIONS } from "./descriptions.ts";
import { described, jsonSchema } from "./json-schema.fixture.ts";

it("ships a JSON Schema that matches the validator (`pnpm schema` rewrites it)", () => {
	expect(shipped).toEqual(jsonSchema);
});

it("describes every key of a spec, and no key that is gone", () => {
	expect([...described].filter(([, name]) => !name).map(([path]) => path)).toEqual([]);
	expect(new Set(described.values())).toEqual(new Set(Object.keys(DESCRIPTIONS)));
});

it("lets an editor accept a good spec and flag a misspelt key", () => {
	const validate = new Ajv({ strict: false }).compile(shipped);
	expect(validate({ $schema: "./workflow.schema.json", ...DIAMOND })).toBe(true);
	expect(validate(spec([single("a", { promt: "" })]))).toBe(false);
});
