import { bash, editor, write } from "./worktrees.fixture.ts";

// What every `Workspace` must do. One workflow makes each kind of call, in each kind of place, and
// the results, the records of reads and the changes must be the same wherever it ran.

const ALL = ["read", "grep", "find", "ls", "edit", "write", "bash"];
const PNG =
	"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";

const read = (path, more) => ["read", { path, ...more }];
const edit = (path, oldText, newText) => ["edit", { path, edits: [{ oldText, newText }] }];

export const STAGES = [
	editor("look", { readOnly: true, tools: ["read", "grep", "find", "ls"] }),
	editor("edit", { tools: ALL, runsOn: "Big" }),
	editor("build", {
		tools: ALL,
		worktreeFiles: [".env"],
		worktreeSetup: "mkdir -p out && cp .env out/built && echo made | tee made.txt >> lines.txt",
	}),
	editor("try", { readOnly: true }),
	editor("stay", { readOnly: true, runsOn: "local" }),
	{
		id: "check",
		type: "shell",
		command: "cat a.txt; pwd; echo kept > check.txt",
		keepChanges: true,
	},
];

export const FILES = {
	".gitignore": "node_modules\nout\n.env*\n*.log\n",
	".env": "LISTED=1\n",
	".env.other": "UNLISTED=1\n",
	".pi/agents/editor.md": `---\nname: editor\ntools: ${ALL.join(", ")}\n---\nEdit.`,
	"a.txt": "one\ntwo\n",
	"crlf.txt": "one\r\ntwo\r\n",
	"lines.txt": "1\n2\n3\n4\n5\n6\n7\n8\n",
	"gone.txt": "gone\n",
	"run.sh": "echo run\n",
	"to-folder": "file\n",
	"to-link/inner.txt": "inner\n",
	"src/né w.txt": "needle\n",
	"package.json": { name: "app", dependencies: { lib: "file:lib" } },
	"package-lock.json": {
		lockfileVersion: 3,
		packages: {
			"": { name: "app", dependencies: { lib: "file:lib" } },
			lib: { version: "1.0.0" },
			"node_modules/lib": { resolved: "lib", link: true },
		},
	},
	"lib/package.json": { name: "lib", version: "1.0.0" },
	"lib/index.js": "module.exports = 'installed';",
	"tools/where": 'echo "$0"\n',
	"../notes.txt": "beside the project\n",
};

/** Leaves the user with packages, another branch, and work that is not committed. */
export const PREPARE = `mkdir node_modules && ln -s ../lib node_modules/lib && git branch other
	chmod +x tools/where
	echo three >> a.txt && echo untracked > untracked.txt`;

/** Each stage's calls, each with a pattern for its result. */
export const callsFor = ({ project, root, agentDir }) => ({
	look: [
		[read("a.txt", { offset: 3 }), /^three/],
		[read(`${project}/untracked.txt`), /^untracked/],
		[read(".env.other"), /UNLISTED/],
		[read("none.txt"), /ENOENT|not found/i],
		[["grep", { pattern: "needle" }], /^src\/né w.txt:1: needle$/],
		[["find", { pattern: "*.sh" }], /^run.sh$/],
		[["ls", {}], /node_modules/],
	],
	edit: [
		[read("a.txt"), /^one\ntwo\nthree/],
		[["ls", { path: "src", constructor: 1 }], /né w.txt/],
		[["grep", { pattern: "untracked", glob: "*.txt" }], /^untracked.txt:1/],
		[read(".env"), /ENOENT|not found/i],
		[read(`${root}/notes.txt`), /beside/],
		[read(`${project}/gone.txt`), /^gone/],
		[edit("a.txt", "two", "2"), /Success/],
		[edit("a.txt", "absent", "2"), /not find/],
		[edit("crlf.txt", "two", "2"), /Success/],
		[write("deep/er/new.txt", "new\n"), /Success/],
		[write("kept.log", "ignored, but written\n"), /Success/],
		[write("/tmp/piw-own/t.txt", "temporary"), /Success/],
		[bash("cat /tmp/piw-own/t.txt"), /^temporary/],
		[write(`${project}/a.txt`, "x"), /cannot be written. You may write in CHECKOUT\./],
		[bash("touch /usr/piw 2>/dev/null || touch ../piw"), /You may write in CHECKOUT\./],
		[read(`${agentDir}/models.json`), /hidden from agents/],
		[
			bash("pwd; echo $PI_MODEL $OPENAI_API_KEY$PIW_RUNNERS_URL; exit 3"),
			/^CHECKOUT\npaid\n.*code 3/s,
		],
		[["bash", { command: "echo early; sleep 30", timeout: 0.3 }], /^early.*timed out/s],
		[bash(`node -p "require('lib')"`), /^installed/],
		[bash("where"), /^CHECKOUT\/tools\/where/],
		[bash("git log --format=%s; git branch --list other; git status -s"), /other.* M a.txt/s],
		[
			bash(`rm gone.txt to-folder; chmod +x run.sh; ln -s a.txt link; rm -r to-link; ln -s src to-link
				mkdir to-folder; echo in > to-folder/in; (head -c 3100000 /dev/zero; seq 100) > big.bin; : > empty
				echo ${PNG} | base64 -d > dot.png; echo x > $'latin\\xe9'; echo dropped > made.log
				echo forced > forced.log; git add -f forced.log; git commit -qam Work; git status -s | wc -l`),
			/^\d/,
		],
		[read("dot.png"), /Read image file/],
		[write("link", "through the link\n"), /Success/],
	],
	build: [
		[read("out/built"), /^LISTED/],
		[edit("lines.txt", "1\n", "first\n"), /Success/],
		[bash("cat a.txt kept.log made.txt; ls -A | grep env"), /^through.*ignored.*made\n\.env\n$/s],
	],
	try: [[bash("echo discarded | tee a.txt"), /^discarded/]],
	stay: [],
});
