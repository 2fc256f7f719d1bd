// jiti's own compiler is Babel, which would freeze Pi for ten seconds at the first command after an
// install. Sucrase gives the same kind of code in a fraction of that.

import { createRequire } from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";

const require = createRequire(import.meta.url);
const AS_WRITTEN = { disableESTransforms: true, keepUnusedImports: true };

/** jiti's `transform`. What it gives runs as the body of a function, and has the same line numbers. */
export function compile({ source, filename, ts, async }) {
	// Neither is loaded while the cache has every file.
	const { transform } = require("sucrase");
	const { parse } = require("es-module-lexer");
	const apply = (name, text) => transform(text, { ...AS_WRITTEN, transforms: [name] }).code;

	let code = (ts ? apply("typescript", source) : source).replace(/^#!/, "//");
	const place = { url: pathToFileURL(filename).href, filename, dirname: dirname(filename) };
	const meta = `Object.assign(${JSON.stringify(place)}, { resolve: jitiESMResolve })`;
	const [imports] = parse(code);
	for (const { type, importStart, importEnd, dynamicStart } of imports.toReversed()) {
		const before = code.slice(0, importStart);
		if (type === "dynamic") code = `${before}jitiImport${code.slice(dynamicStart)}`;
		else if (type === "import-meta") code = before + meta + code.slice(importEnd);
	}
	code = apply("imports", code);
	// Sucrase writes `require`, which cannot wait for a module.
	for (const { specifier } of async ? imports : [])
		code = code.replaceAll(`require('${specifier}')`, () => `await jitiImport('${specifier}')`);
	// In a block, a module may declare a name that the function has as a parameter.
	return { code: `"use strict"; { ${code}\n}` };
}
