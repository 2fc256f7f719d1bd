import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { useSandbox } from "../src/index.ts";
import { EXAMPLES, FILES, PAGES, read } from "./examples.fixture.ts";
import { ROOT } from "./install.fixture.ts";

const proseOf = (file) => read(file).replace(/^```.*?^```$/gms, "");
const anchorsOf = (file) =>
	[...proseOf(file).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
		title
			.toLowerCase()
			.replace(/[^\w -]/g, "")
			.replaceAll(" ", "-"),
	);
const isDead = (file, anchor) =>
	!existsSync(join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor));

it("links only to files and headings that exist", () => {
	const pages = [
		...PAGES,
		...FILES.filter((file) => /^\.changeset\/|\/skills\/.*\.md$/.test(file)),
	];
	const dead = pages.flatMap((page) => {
		// A changeset becomes part of a changelog, and its links start at the root.
		const base = page.startsWith(".changeset/") ? "." : dirname(page);
		return [...proseOf(page).matchAll(/(?:\]\(|src=")(?!https:)([^)"#]*)(?:#([^)]*))?/g)]
			.filter(([, file, anchor]) => isDead(file ? join(base, file) : page, anchor))
			.map(([link]) => `${page}: ${link}`);
	});
	expect(dead).toEqual([]);
});

it("is named by messages and comments only where it has a page", () => {
	const sources = FILES.filter((file) => /(?<!\.test|\.fixture)\.(ts|js|mjs)$/.test(file));
	const dead = sources.flatMap((file) =>
		[...read(file).matchAll(/\b(docs\/[\w/-]+\.md)(?:#([\w-]+))?/g)]
			.filter(([, page, anchor]) => isDead(page, anchor))
			.map(([link]) => `${file}: ${link}`),
	);
	expect(dead).toEqual([]);
});

it("has a test for every example", () => {
	const tests = FILES.filter((file) => /\.(test|fixture)\.ts$/.test(file))
		.map(read)
		.filter((source) => source.includes("examples.fixture.ts"))
		.join();
	// The contributors' pages show how the tests themselves are run.
	const examples = EXAMPLES.filter(
		({ page, language }) =>
			!["text", "mermaid"].includes(language) && !/^(CONTRIBUTING|packages\/testing\/)/.test(page),
	);
	const faults = examples.flatMap(({ page, name, code }) => {
		if (!name.includes("-")) return `${page}: name this example, with a dash: ${code.slice(0, 60)}`;
		if (examples.filter((other) => other.name === name).length > 1) return `${name} is not unique`;
		return tests.includes(`"${name}"`) ? [] : `${page}: no test runs ${name}`;
	});
	expect(faults).toEqual([]);
});

it("names only commands and flags that piw has", async () => {
	const { commands } = (await (await useSandbox()).piwJson(["help"])).json;
	const shared = ["cwd", "json", "no-project", "help"];
	const wrong = PAGES.flatMap((page) =>
		[...proseOf(page).matchAll(/`piw ([a-z]+)([^`]*)`/g)]
			.filter(([, name, rest]) => {
				const command = commands.find((each) => each.name === name);
				const known = [...shared, ...(command?.flags ?? []).map((flag) => flag.name)];
				const flags = [...rest.split("|")[0].matchAll(/ --([a-z-]+)/g)];
				return !command || flags.some(([, flag]) => !known.includes(flag));
			})
			.map(([line]) => `${page}: ${line}`),
	);
	expect(wrong).toEqual([]);
});
