// A project and a fix that edits, creates, deletes and renames, so that applying it takes many steps.

const PARTS = ["a", "b", "c", "d", "e", "f"];
const source = (name: string, value: number): string => `def ${name}():\n    return ${value}\n`;
const block = (path: string, search: string, replace: string): string =>
  `${path}\n<<<<<<< SEARCH\n${search}=======\n${replace}>>>>>>> REPLACE\n`;

export const COMMITTED: Readonly<Record<string, string>> = {
  ...Object.fromEntries(PARTS.map((name) => [`parts/${name}.py`, source(name, 1)])),
  "old.py": source("old", 0),
  "moved.py": source("moved", 0),
};

/** The user's work in progress, some of it in a file that the fix edits. */
export const UNCOMMITTED: Readonly<Record<string, string>> = {
  "parts/a.py": `# Not committed yet.\n${source("a", 1)}`,
  "notes.txt": "Untracked.\n",
};

export const TASK: string = "Make every part return 2.";
export const TEST_COMMAND: string = "sleep 0.02; ! grep -r 'return 1' parts";

const REPLY = [
  ...PARTS.map((name) => block(`parts/${name}.py`, "    return 1\n", "    return 2\n")),
  block("parts/new/deep/g.py", "", source("g", 2)),
  "DELETE old.py\nRENAME moved.py -> parts/moved.py\n",
].join("\n");

/** An OpenAI-compatible server with one model, which always answers with the fix. */
export function answer({ url }: Request): Response {
  if (url.endsWith("/v1/models")) return Response.json({ data: [{ id: "fixed" }] });
  if (!url.endsWith("/chat/completions")) return new Response("Not found", { status: 404 });
  return Response.json({ choices: [{ message: { content: REPLY }, finish_reason: "stop" }] });
}
