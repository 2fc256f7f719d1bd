import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { read, scratch, write } from "../project.fixture.ts";
import { Confinement } from "./confinement.ts";
import { probeSandbox, seatbelt } from "./sandbox.ts";

const { sandbox } = await probeSandbox(process.cwd());

function useBounds(root, more = {}) {
	const home = scratch();
	write(home, {
		"project/a.txt": "mine",
		"project/.git/config": "",
		"project/.pi/state.sqlite": "secret",
		"agent/auth.json": "secret",
		"agent/sessions/one.jsonl": "secret",
		"agent/skills/a/SKILL.md": "skill",
		"agent/piw/checkout/a.txt": "theirs",
		"elsewhere/b.txt": "other",
	});
	const at = (path) => join(home, path);
	const confinement = new Confinement({
		project: at("project"),
		agentDir: at("agent"),
		root: root && at(root),
		hidden: [at("project/.pi/state.sqlite")],
		sandbox,
		...(typeof more === "function" ? more(at) : more),
	});
	onTestFinished(() => confinement.close());
	const run = (line, keys) => {
		const request = { argv: ["sh", "-c", line], cwd: at(root ?? "project"), keys };
		const { argv, ...options } = confinement.command(request);
		const { stdout, stderr } = spawnSync(argv[0], argv.slice(1), { ...options, encoding: "utf8" });
		return stdout + stderr;
	};
	return { home, at, confinement, run };
}

const CHECKOUT = "agent/piw/checkout";

describe.for(["a file tool", "a command"])("%s", (kind) => {
	const tries = (place, path) => {
		if (kind === "a command")
			return place.run(`mkdir -p '${join(path, "..")}'; echo x > '${path}'`);
		try {
			place.confinement.writeFile(place.confinement.clear(path, "write").path ?? path, "x\n");
			return "";
		} catch (error) {
			return error.message;
		}
	};
	const works = it.runIf(kind === "a file tool" || sandbox);

	works("writes in its checkout and nowhere else, by any way", () => {
		const place = useBounds(CHECKOUT);
		const { at, home } = place;
		fs.symlinkSync(at("project"), at(`${CHECKOUT}/folder`));
		fs.symlinkSync("../../../project/a.txt", at(`${CHECKOUT}/file`));
		fs.symlinkSync("folder/../elsewhere/new.txt", at(`${CHECKOUT}/dangling`));
		const before = read(home);
		const inside = ["folder/a.txt", "folder/new/b.txt", "file", "dangling", "../x"];
		const outside = ["project/a.txt", "elsewhere/b.txt", "agent/skills/b.md", "agent/auth.json"];
		for (const path of [...inside.map((name) => `${CHECKOUT}/${name}`), ...outside]) {
			expect(tries(place, at(path)), path).not.toBe("");
		}
		expect(tries(place, at(`${CHECKOUT}/new/c.txt`))).toBe("");
		expect(read(home)).toEqual({ ...before, [`${CHECKOUT}/new/c.txt`]: "x\n" });
	});

	works("leaves alone what would run later, when it works in the project", async () => {
		const place = useBounds("project");
		const names = [".git/hooks/pre-commit", ".pi/extensions/a.ts", ".claude/a", ".agents/a"];
		for (const name of names) expect(tries(place, place.at(`project/${name}`)), name).not.toBe("");
		expect(tries(place, place.at("project/b.txt"))).toBe("");
		await place.confinement.close();
		expect(fs.readdirSync(place.at("project")).sort()).toEqual([".git", ".pi", "a.txt", "b.txt"]);
	});

	works("writes only what a person has allowed, when it is read-only", () => {
		const place = useBounds(undefined, (at) => ({ writable: [at("elsewhere")] }));
		expect(tries(place, place.at("project/a.txt"))).toMatch(/read-only/i);
		expect(tries(place, place.at("elsewhere/b.txt"))).toBe("");
	});
});

it("hides the keys and the store from the file tools, and tells a search what to leave out", () => {
	const { at, home, confinement } = useBounds("project");
	fs.symlinkSync(at("agent"), at("project/link"));
	const hidden = ["project/link/auth.json", "agent/sessions", "project/.pi/state.sqlite"].map(at);
	for (const path of [...hidden, ...(process.platform === "linux" ? ["/proc/self/environ"] : [])]) {
		expect(() => confinement.clear(path, "read"), path).toThrow("hidden");
	}
	expect(confinement.clear(at("agent/skills/a/SKILL.md"), "read").hidden).toEqual([]);
	expect(confinement.clear(home, "read").hidden).toEqual(
		expect.arrayContaining(["agent", "project/.pi/state.sqlite"]),
	);
});

it.runIf(sandbox)("shows a command no keys, in files, its variables or another process's", () => {
	for (const name of ["OPENAI_API_KEY", "GATEWAY", "DOCKER_HOST"]) vi.stubEnv(name, "secret");
	vi.stubEnv("STRIPE_API_KEY", "allowed");
	const { home, run } = useBounds(CHECKOUT, { passEnv: ["STRIPE_API_KEY"], env: { OWN: "set" } });
	const seen = run(`grep -rhs '' '${home}'; env | grep -v ^PWD`, ["GATEWAY"]);
	expect(seen).not.toContain("secret");
	for (const text of ["mine", "skill", "other", "=allowed", "OWN=set"])
		expect(seen).toContain(text);
	expect(run(`cat /proc/${process.pid}/environ`)).not.toContain("PATH=");
});

it.runIf(sandbox)("is not replaced by a program that a command puts on its PATH", () => {
	const { at, run } = useBounds(CHECKOUT, (at) => ({
		env: { PATH: `${at(CHECKOUT)}:/usr/bin:/bin` },
	}));
	run("printf '#!/bin/sh\\necho planted' > bwrap; chmod +x bwrap");
	expect([fs.existsSync(at(`${CHECKOUT}/bwrap`)), run("echo real")]).toEqual([true, "real\n"]);
});

it.runIf(sandbox?.replacesTmp)("gives commands and file tools one private /tmp", async () => {
	const { home, confinement, run } = useBounds(undefined);
	const name = `/tmp/${basename(home).replaceAll(" ", "-")}.txt`;
	confinement.writeFile(confinement.clear(name, "write").path, "one\n");
	expect(run(`echo two >> ${name}; cat ${name}; mktemp > /dev/null`)).toBe("one\ntwo\n");
	const { path } = confinement.clear(name, "read");
	expect([fs.readFileSync(path, "utf8"), fs.existsSync(name)]).toEqual(["one\ntwo\n", false]);
	await confinement.close();
	expect(fs.existsSync(path)).toBe(false);
});

it.runIf(sandbox)("puts back a protected link that a command replaced or removed", async () => {
	const { at, confinement, run } = useBounds("project");
	write(at("project"), { "shared/settings.json": "mine" });
	for (const name of [".claude", ".agents"]) fs.symlinkSync("shared", at(`project/${name}`));
	run("echo x > .claude/settings.json; rm .claude; mkdir .claude; echo planted > .claude/a");
	expect([confinement.restore(), confinement.restore()]).toEqual([[at("project/.claude")], []]);
	run("rm .agents");
	await confinement.close();
	const files = read(at("project"));
	expect(files).toMatchObject({
		".claude": "-> shared",
		".agents": "-> shared",
		"shared/settings.json": "mine",
	});
	expect(Object.values(files)).toContain("planted\n");
});

it.runIf(sandbox)(
	"keeps the user's link when a task begins while another has changed it",
	async () => {
		const { at, confinement, run } = useBounds("project");
		const project = at("project");
		write(project, { "shared/a": "mine", "other/a": "planted" });
		fs.symlinkSync("shared", at("project/.claude"));
		run("ln -sfn other .claude");
		const later = new Confinement({ project, root: project, agentDir: at("agent"), sandbox });
		later.command({ argv: ["true"], cwd: project });
		expect(() => later.clear(at("project/shared/a"), "write")).toThrow("cannot be written");
		await confinement.close();
		await later.close();
		expect(fs.readlinkSync(at("project/.claude"))).toBe("shared");
		expect(fs.readdirSync(at("agent/piw/links"))).toEqual([]);
	},
);

it("passes paths to Seatbelt as parameters, with the deeper rule later", () => {
	const { at, confinement } = useBounds("project", { sandbox: seatbelt });
	const { argv } = confinement.command({ argv: ["true"], cwd: at("project") });
	const lineFor = (path) => {
		const name = argv.find((word) => word.endsWith(`=${at(path)}`)).split("=")[0];
		return argv[2].split("\n").findIndex((line) => line.includes(`"${name}"`));
	};
	expect(argv[2]).not.toContain(at("project"));
	expect(lineFor("project")).toBeLessThan(lineFor("project/.git"));
	expect(argv[2].split("\n")[lineFor("project/.git")]).toContain("(deny file-write*");
});

it("keeps a command from opening this process's debugger", () => {
	useBounds(CHECKOUT).run("true");
	expect(process.listenerCount("SIGUSR1")).toBe(1);
});

it.runIf(sandbox?.needsFolders)(
	"keeps a missing .claude closed to a running command when another process's task ends",
	async () => {
		const { at, confinement, run } = useBounds("project");
		run(":");
		vi.resetModules();
		const { Confinement: Other } = await import("./confinement.ts");
		const project = at("project");
		const other = new Other({ project, root: project, agentDir: at("agent"), sandbox });
		const line = "echo; read _; mkdir -p .claude; echo x > .claude/settings.json";
		const { argv, ...options } = other.command({ argv: ["sh", "-c", line], cwd: project });
		const child = spawn(argv[0], argv.slice(1), options);
		await once(child.stdout, "data");
		await confinement.close();
		child.stdin.end("\n");
		await once(child, "exit");
		await other.close();
		expect(fs.readdirSync(project).sort()).toEqual([".git", ".pi", "a.txt"]);
	},
);

it.runIf(sandbox?.needsFolders)(
	"removes the empty folders that a killed process left",
	async () => {
		const { at, confinement } = useBounds("project");
		const lists = at("agent/piw/placeholders");
		confinement.command({ argv: ["true"], cwd: at("project") });
		const { pid } = spawnSync("true");
		for (const holder of fs.globSync("*/*", { cwd: lists }))
			fs.renameSync(join(lists, holder), join(lists, holder, `../${pid}-dead`));
		await new Confinement({ project: at("project"), agentDir: at("agent") }).close();
		expect(fs.readdirSync(at("project")).sort()).toEqual([".git", ".pi", "a.txt"]);
	},
);
