import { editOutcome } from "../../src/edits/outcome.ts";
import { isSecretPath } from "../../src/core/path-kinds.ts";
import { openKnowledge } from "../support/knowledge.ts";
import { tempDir, tempRepo, testRun } from "../support/repo.ts";

/** An indexed repository, and a copy of it that `change` and `edit` alter. */
export async function siteOf(files, { room = 1_000, withheld = [] } = {}) {
  const [repo, copy] = [tempRepo(files), tempDir(files)];
  const knowledge = await openKnowledge(repo);
  const isWithheld = (path) => isSecretPath(path) || withheld.includes(path);
  const earlier = new Map();
  const site = {
    run: testRun(repo),
    root: copy.root,
    room,
    paths: Object.keys(files).filter((path) => !isWithheld(path)).sort(),
    changed: new Set(),
    isWithheld,
    knowledge: () => Promise.resolve(knowledge),
    copy,
    /** Undefined deletes a file. */
    change(entries) {
      const bytes = (content) => typeof content === "string" ? new TextEncoder().encode(content) : content;
      for (const [path, content] of Object.entries(entries)) {
        content === undefined ? copy.remove(path) : copy.write({ [path]: content });
        earlier.set(path, { path, before: bytes(files[path]), after: bytes(content) });
        site.changed.add(path);
        site.paths = [...site.paths.filter((other) => other !== path), ...content && !isWithheld(path) ? [path] : []]
          .sort();
      }
    },
    async edit(work) {
      const { root, paths } = site;
      const earlierChanges = [...earlier.values()];
      const scope = { root, paths, shownPaths: paths, submodules: [], allowTestEdits: false, earlierChanges };
      const outcome = await editOutcome(scope, async (draft) => void await work(draft));
      site.change(Object.fromEntries(outcome.changes?.map(({ path, after }) => [path, after]) ?? []));
      return outcome;
    },
    [Symbol.dispose]() {
      for (const each of [knowledge, repo, copy]) each[Symbol.dispose]();
    },
  };
  return site;
}
