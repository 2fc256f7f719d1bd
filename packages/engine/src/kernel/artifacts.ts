/** One stored step in the history of a task's artifacts: texts set, then texts appended. */
interface ArtifactChunk {
	set: [name: string, text: string][];
	append: [name: string, text: string][];
}

/** Collects an attempt's artifact writes between commits. */
export class ArtifactBuffer {
	readonly #set = new Map<string, string>();
	readonly #append = new Map<string, string>();

	set(name: string, text: string): void {
		this.#append.delete(name);
		this.#set.set(name, text);
	}

	append(name: string, text: string): void {
		this.#append.set(name, (this.#append.get(name) ?? "") + text);
	}

	toChunk(): string {
		return JSON.stringify({
			set: [...this.#set],
			append: [...this.#append],
		} satisfies ArtifactChunk);
	}
}

export function foldArtifacts(chunks: string[]): Record<string, string> {
	const artifacts = new Map<string, string>();
	for (const chunk of chunks) {
		const { set, append }: ArtifactChunk = JSON.parse(chunk);
		for (const [name, text] of set) artifacts.set(name, text);
		for (const [name, text] of append) artifacts.set(name, (artifacts.get(name) ?? "") + text);
	}
	return Object.fromEntries(artifacts);
}
