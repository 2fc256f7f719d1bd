import { stripVTControlCharacters } from "node:util";

const MAX_FAILURES = 10_000;
const MAX_DETAILED = 500;
const MAX_DETAIL_CHARS = 1_500;
const MAX_READ_CHARS = 1_000;

export type TestFailure = {
	/** The same in each run in which that test fails. */
	name: string;
	/** What was printed after the name, without timings. */
	detail: string;
};

type Entry = { name: string; lines: string[]; chars: number };

const FAILURES = [
	// TAP
	/^not ok(?: \d+)?(?: -)? (?!.*# ?(?:TODO|SKIP)\b)(.+)/i,
	// node:test, ava and borp
	/^(?:✖|✘ \[fail\]:|failed:) (?!failing tests:|\d+ problems? |.* # TODO)(.+)/,
	// Jest
	/^● (?!Console$)(.+)/,
	// Vitest, Jest's files and Go's packages
	/^FAIL\s+(\S.*)/,
	// pytest
	/^(?:FAILED|ERROR) (\S+\.py(?:::.+?)?)(?: - .*)?$/,
	// unittest
	/^(?:FAIL|ERROR): (\w+ \(.+)/,
	// Go
	/^--- FAIL: (\S+)/,
	// Cargo
	/^test (.+) \.\.\. FAILED$/,
	// TypeScript
	/^(\S.*?)(?:\(\d+,\d+\):|:\d+:\d+ -)( error TS\d+: .+)/,
];
/** Mocha lists its failures after this line, each under a title that ends with a colon. */
const MOCHA_LIST = /^\d+ failing$/;
const MOCHA_TITLE = /^\d+\) (.+)/;
/** pytest and Cargo explain a failure under a heading, away from its name. */
const HEADING = /^(?:_{3,} (\S+) _{3,}|-{4} (\S+) stdout -{4})$/;
const PASSED =
	/^(?:[#ℹ] pass |passed: )(\d+)$|^(?!Test (?:Files|Suites)\b).*?\b(\d+) (?:tests? )?pass(?:ed|ing)\b/;
const NEXT_TEST =
	/^(?:ok |1\.\.\d|# Subtest|[✔✓▶ℹ⚠] |test at |PASS |passed: |⎯{3}|={3}|Test Suites:)/;
const TIMING =
	/\s(?:\(|# time=)?\d[\d.]* ?m?s\)?$|^(?:duration_ms|time):? [\d.]+$|^at .*\(?node:.*|(?<=^thread '.*') \(\d+\)/;

/** Picks the failures out of what common test runners print, a line at a time. */
export class TestReport {
	readonly #failures: Entry[] = [];
	readonly #explained = new Map<string, Entry>();
	#open: Entry | undefined;
	#isInTitle = false;
	#isMocha = false;
	#passed = 0;
	#isFull = false;

	read(raw: string): void {
		const line = stripVTControlCharacters(raw.slice(0, MAX_READ_CHARS)).trim();
		const text = line.replace(TIMING, "").trim();
		if (MOCHA_LIST.test(line)) this.#isMocha = true;
		const title = this.#isMocha ? MOCHA_TITLE.exec(text) : null;
		const match =
			title ?? FAILURES.reduce<RegExpExecArray | null>((m, p) => m ?? p.exec(text), null);
		const [, counted, worded] = (match ? null : PASSED.exec(line)) ?? [];
		if (match) {
			this.#open = { name: match.slice(1).join(""), lines: [], chars: 0 };
			this.#isInTitle = title !== null && !text.endsWith(":");
			this.#isFull ||= this.#failures.length === MAX_FAILURES;
			if (!this.#isFull) this.#failures.push(this.#open);
			if (this.#failures.length > MAX_DETAILED) this.#open.chars = MAX_DETAIL_CHARS;
		} else if (HEADING.test(line) && this.#explained.size < MAX_DETAILED) {
			const name = line.replace(HEADING, "$1$2").replaceAll(".", "::");
			this.#open = { name, lines: [], chars: 0 };
			this.#explained.set(name, this.#open);
		} else if (counted ?? worded ?? NEXT_TEST.test(line)) {
			this.#passed += Number(counted ?? worded ?? 0);
			this.#open = undefined;
		} else if (this.#open && this.#isInTitle) {
			this.#open.name += ` ${text}`;
			this.#isInTitle = !text.endsWith(":") && this.#open.name.length < MAX_READ_CHARS;
		} else if (this.#open && text !== "" && this.#open.chars < MAX_DETAIL_CHARS) {
			this.#open.lines.push(text);
			this.#open.chars += text.length + 1;
		}
	}

	/** `clean` is applied to each text. `failures` is empty if there were too many to tell. */
	summary(clean: (text: string) => string): { passed: number; failures: TestFailure[] } {
		const failures = this.#failures.map((entry) => {
			const { lines } = this.#explained.get(entry.name.replace(/^\S+\.py::/, "")) ?? entry;
			return {
				name: clean(entry.name).toWellFormed(),
				detail: clean(lines.join("\n")).toWellFormed(),
			};
		});
		return { passed: this.#passed, failures: this.#isFull ? [] : failures };
	}
}
