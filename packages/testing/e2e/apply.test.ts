import { expect, it } from "vitest";
import { piwCommand } from "../src/index.ts";
import { shell, useRepository } from "./worktrees.fixture.ts";

it("changes nothing when a file cannot be written, and takes an apply back", async () => {
	const edit = "echo new > a.txt; seq 150000 >> large.txt; rm gone.txt; echo new > z.txt";
	const box = await useRepository([shell("edit", edit)], {
		files: { "a.txt": "old\n", "large.txt": "old\n", "gone.txt": "old\n" },
	});
	await box.runs();
	await box.write({ "mine.txt": "mine\n" });
	const before = box.files();
	const limited = ["bash", "-c", 'ulimit -f 500; exec "$@"', "bash"];
	const failed = await box.run([...limited, ...piwCommand(["apply", "last"])]);
	expect(failed.stderr).toMatch(/ulimit -f.*Your files are as they were/s);
	expect([failed.exitCode, box.files()]).toEqual([1, before]);

	const { stdout } = await box.piw(["apply", "last"]);
	expect(stdout).toContain("1 file added, 2 changed, 1 deleted.\nDeleted: gone.txt");
	expect(box.read("a.txt")).toBe("new\n");
	expect((await box.piw(["apply", "--undo"])).exitCode).toBe(0);
	expect(box.files()).toEqual(before);
	expect((await box.piw(["apply", "--undo"])).exitCode).toBe(2);
});

it("keeps the lines that a clean filter hides from git", async () => {
	const box = await useRepository([shell("edit", "sed -i.old s/80/8080/ app.conf; rm *.old")], {
		files: { "app.conf": "host=a\n\nport=80\n", ".gitattributes": "*.conf filter=hide\n" },
	});
	await box.git("config", "filter.hide.clean", "grep -v ^password");
	await box.write({ "app.conf": "host=a\npassword=mine\n\nport=80\n" });
	await box.runs();
	expect((await box.piw(["apply", "last"])).exitCode).toBe(0);
	expect(box.read("app.conf")).toBe("host=a\npassword=mine\n\nport=8080\n");
});

it("waits for a merge to end, says that the branch has changed, and signs as git would", async () => {
	const box = await useRepository([shell("edit", "echo new > a.txt")], {
		files: { "a.txt": "old\n", "b.txt": "old\n" },
	});
	await box.runs();
	await box.sh(`
		echo one > b.txt; git commit -qam One
		git checkout -qb other HEAD~; echo two > b.txt; git commit -qam Two; git merge main || true`);
	const refused = await box.piw(["apply", "last"]);
	expect(refused.stderr).toContain("a git merge is under way");
	expect([refused.exitCode, box.read("a.txt")]).toEqual([2, "old\n"]);

	await box.sh(`
		git merge --abort; ssh-keygen -q -t ed25519 -N "" -f ../key
		echo "test@example.com $(cat ../key.pub)" > ../signers
		git config gpg.format ssh; git config user.signingKey "$PWD/../key"
		git config gpg.ssh.allowedSignersFile "$PWD/../signers"; git config commit.gpgSign true`);
	const { stdout } = await box.piw(["apply", "last", "--branch", "result"]);
	expect(stdout).toContain("the run began on branch main, and you are now on branch other");
	expect(await box.git("log", "-1", "--format=%G?", "result")).toBe("G\n");
});
