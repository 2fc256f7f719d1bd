import { cpSync, existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { useSandbox } from "@piw/testing";
import { describe, expect, it } from "vitest";
import { projectFolderOf } from "./project-id.ts";

describe.for(["a repository", "a plain folder"])("the id of %s", (kind) => {
	async function useProject() {
		const box = await useSandbox({ files: { "a.txt": "a", "inner/b.txt": "b" } });
		if (kind === "a repository") await box.run(["git", "init", "-q"]);
		const folderOf = (cwd, create = true) =>
			projectFolderOf({ cwd, agentDir: box.agentDir }, create);
		return { ...box, folderOf };
	}

	it("is made only when it is needed, and then stays", async () => {
		const { project, agentDir, folderOf } = await useProject();
		expect(folderOf(project, false)).toBeUndefined();
		expect(existsSync(join(agentDir, "piw"))).toBe(false);
		const folder = folderOf(project);
		expect([folderOf(project), folderOf(project, false)]).toEqual([folder, folder]);
		expect(folderOf(join(project, "inner"))).not.toBe(folder);
	});

	it("follows a move, and not a copy", async () => {
		const { project, root, folderOf } = await useProject();
		const [folder, inner] = [folderOf(project), folderOf(join(project, "inner"))];
		cpSync(project, join(root, "copy"), { recursive: true });
		expect(folderOf(join(root, "copy"), false)).toBeUndefined();
		expect(folderOf(join(root, "copy"))).not.toBe(folder);

		renameSync(project, join(root, "moved"));
		expect(folderOf(join(root, "moved/inner"), false)).toBe(inner);
		expect(folderOf(join(root, "moved"), false)).toBe(folder);
	});
});
