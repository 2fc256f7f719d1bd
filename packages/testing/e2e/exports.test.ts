import { readFileSync } from "node:fs";
import { cp, symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, it } from "vitest";
import { useSandbox } from "../src/index.ts";
import { manifestIn, PUBLIC_PACKAGES, ROOT } from "./install.fixture.ts";

const PACKAGES = PUBLIC_PACKAGES.filter(({ exports }) => exports);
const LIBRARIES = PACKAGES.filter(({ exports }) => exports["."]);

/** A package's public exports that exist at run time. */
function valuesOf(dir) {
	const index = readFileSync(join(dir, manifestIn(dir).exports["."]["piw-source"]), "utf8");
	const lists = [...index.matchAll(/^export (?:const (\w+)|{([^}]*)} from "\.)/gm)];
	return lists
		.flatMap(([, constant, names]) => constant ?? names.split(","))
		.map((name) => name.trim())
		.filter((name) => /^\w+$/.test(name));
}

it("lets a project that emits declarations export what any function returns", async () => {
	const lines = LIBRARIES.flatMap(({ name, dir }, n) => [
		`import type * as library${n} from "${name}";`,
		...valuesOf(dir).map(
			(value) => `export const ${value}${n} = await result<typeof library${n}.${value}>();`,
		),
	]);
	const compilerOptions = { module: "nodenext", declaration: true, skipLibCheck: true };
	const box = await useSandbox({
		files: {
			"package.json": { type: "module" },
			"tsconfig.json": { compilerOptions, files: ["main.ts"] },
			"main.ts": `declare function result<F>(): F extends (...args: never) => infer R ? R : F;
				${lines.join("\n")}`,
		},
	});
	// Copies, since TypeScript would name a private type by its path through a link.
	for (const { name, dir } of PACKAGES) {
		for (const part of ["package.json", "dist"]) {
			await cp(join(dir, part), join(box.project, "node_modules", name, part), { recursive: true });
		}
	}
	await symlink(join(ROOT, "node_modules/@types"), join(box.project, "node_modules/@types"));
	expect(await box.run([join(ROOT, "node_modules/.bin/tsc")])).toMatchObject({
		stdout: "",
		exitCode: 0,
	});
});
