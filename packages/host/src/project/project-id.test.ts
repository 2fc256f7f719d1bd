import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { useSandbox } from "@piw/testing";
import { describe, expect, it } from "vitest";
import { keepProjectFolder, projectFolderOf, readRecord } from "./project-id.ts";

const copy = (from, to) => cpSync(from, to, { recursive: true });

describe.for(["a repository", "a plain folder"])("the id of %s", (kind) => {
	async function useProject() {
		const box = await useSandbox({ files: { "a.txt": "a", "inner/b.txt": "b" } });
		if (kind === "a repository") await box.run(["git", "init", "-q"]);
		const { agentDir } = box;
		return {
			...box,
			at: (name) => join(box.root, name),
			keep: (cwd) => keepProjectFolder({ cwd, agentDir }),
			find: (cwd) => projectFolderOf({ cwd, agentDir }),
			sh: (lines) => box.run(["sh", "-ec", lines]),
		};
	}

	it("is known before anything is written", async () => {
		const { project, agentDir, keep, find } = await useProject();
		const before = readdirSync(project, { recursive: true });
		const folder = find(project);
		expect(readdirSync(project, { recursive: true })).toEqual(before);
		expect(existsSync(join(agentDir, "piw"))).toBe(false);
		expect(keep(project)).toBe(folder);
		expect(keep(join(project, "inner"))).not.toBe(folder);
	});

	it("follows a move, and not a copy, even one that is used first", async () => {
		const { project, at, keep, find } = await useProject();
		const [folder, inner] = [keep(project), keep(join(project, "inner"))];
		copy(project, at("copy"));
		expect(find(at("copy"))).not.toBe(folder);
		renameSync(project, at("moved"));
		expect(keep(at("copy"))).not.toBe(folder);
		expect([find(at("moved")), find(at("moved/inner"))]).toEqual([folder, inner]);
	});

	it("follows a move to another disk", async () => {
		const { project, at, keep, write } = await useProject();
		const folder = keep(project);
		await write({ [join(folder, "project.json")]: { ...readRecord(folder), device: "another" } });
		copy(project, at("moved"));
		expect(keep(at("moved"))).not.toBe(folder);
		copy(project, at("moved again"));
		rmSync(project, { recursive: true });
		expect(keep(at("moved again"))).toBe(folder);
	});

	it("outlasts a restore from a backup, then git init and git clean", async () => {
		const { project, at, keep, find, sh } = await useProject();
		const folders = () => [project, join(project, "inner")];
		const before = folders().map(keep);
		copy(project, at("backup"));
		rmSync(project, { recursive: true });
		renameSync(at("backup"), project);
		expect(folders().map(keep)).toEqual(before);
		await sh("git init -q; git add .; git commit -qm All; git clean -xfd");
		expect(folders().map(find)).toEqual(before);
	});

	it("does not pass to a clone, even at the same path", async () => {
		const { project, at, keep, find, sh, run } = await useProject();
		const folder = keep(project);
		await sh("git init -q; git add .; git commit -qm All; git clone -q . ../clone");
		rmSync(project, { recursive: true });
		mkdirSync(project);
		expect((await run(["git", "clone", "-q", at("clone"), "."])).exitCode).toBe(0);
		expect([find(at("clone")), find(project)]).not.toContain(folder);
	});
});
