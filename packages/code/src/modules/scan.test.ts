import { expect, it } from "vitest";
import { scanModule } from "./scan.ts";

const specifiers = (file, source) => scanModule(file, source).imports.map((one) => one.specifier);

it("finds each kind of import in order, and tells the static ones", () => {
	const source = `import a from "./a.js"; export * from './b.js'; export { c } from "./\\u0063.js";
		const d = () => import(\`./d.js\`); require(/* why */ "./e.js"); await jiti.import("./f.js");`;
	expect(scanModule("m.js", source).imports).toEqual([
		...["./a.js", "./b.js", "./c.js"].map((specifier) => ({ specifier, isStatic: true })),
		...["./d.js", "./e.js", "./f.js"].map((specifier) => ({ specifier, isStatic: false })),
	]);
});

it("takes no comment, string or computed name for an import", () => {
	const source = `// import "./a.js"
		const text = 'import "./b.js"'; Buffer.from("./c.js"); import(\`./\${text}.js\`); /"/.test("");`;
	expect(scanModule("m.mjs", source)).toEqual({
		imports: [],
		names: [],
		strings: ['import "./b.js"', "./c.js", "./"],
	});
});

it("reads TypeScript, with its imports of types", () => {
	const source = `import type { A } from "./a.ts"; import b = require("./b.ts");
		type C = import("./c.ts").C; enum E { X } @sealed class D { constructor(private a: A) {} }
		const n = <number>b; import "./d.ts";`;
	expect(specifiers("m.ts", source)).toEqual(["./a.ts", "./b.ts", "./c.ts", "./d.ts"]);
});

it("reads what a loader forgives", () => {
	expect(specifiers("m.cjs", 'with (a) { require("./a"); } return 010;')).toEqual(["./a"]);
	expect(specifiers("m.ts", 'import a from "./a.json" assert { type: "json" };')).toEqual([
		"./a.json",
	]);
});

it("gives the place of a faulty regular expression", () => {
	expect(scanModule("m.mjs", "\nconst a = /(/;").fault).toMatchObject({ line: 2, column: 11 });
});
