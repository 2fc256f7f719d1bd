import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ROOT, treeFiles } from "./install.fixture.ts";

export const FILES = await treeFiles();
export const PAGES = FILES.filter((file) => /^docs\/.*\.md$|(README|CONTRIBUTING)\.md$/.test(file));

export const read = (file) => readFileSync(join(ROOT, file), "utf8");

/** Every fenced block of the manual. A fence opens with its language and its name: ```sh first-run */
export const EXAMPLES = PAGES.flatMap((page) =>
	[...read(page).matchAll(/^```(\w*) ?(.*)\n([\s\S]*?)^```$/gm)].map(
		([, language, name, code]) => ({
			page,
			language,
			name,
			code,
		}),
	),
);

export function example(name) {
	const found = EXAMPLES.find((each) => each.name === name);
	if (!found) throw new Error(`The manual has no example named "${name}".`);
	return found.code;
}

/** Has bash split the words. With no PATH, a line that starts another program is an error. */
function commandsOf(lines, box) {
	const script = `PATH=; piw() { printf '%s\\0' piw "$@"; printf '\\1'; }\n${lines}`;
	const options = { cwd: box.project, env: box.env, encoding: "utf8" };
	const printed = execFileSync("bash", ["-ec", script], options);
	return printed
		.split("\x01")
		.slice(0, -1)
		.map((command) => command.split("\0").slice(1, -1));
}

/** Runs `piw …` lines. Each must exit 0, or with its place in `exits`. It gives all that they printed. */
export function usePiw(box) {
	async function piw(lines, { exits = [] } = {}) {
		let printed = "";
		for (const [index, argv] of commandsOf(lines, box).entries()) {
			const { exitCode, stdout, stderr } = await box.piw(argv);
			printed += stderr + stdout;
			expect(exitCode, `piw ${argv.join(" ")}\n${stderr}${stdout}`).toBe(exits[index] ?? 0);
		}
		return printed;
	}
	piw.json = async (line) => (await box.piwJson(commandsOf(line, box)[0])).json;
	return piw;
}
