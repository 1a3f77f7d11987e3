// The open sessions, each a thread, and the projects that they share.
import type {
  ListSessionsRequest,
  ListSessionsResponse,
  NewSessionRequest,
  ResumeSessionRequest,
} from "@agentclientprotocol/sdk";
import { isAbsolute } from "node:path";
import { openProject, type Project } from "../app/project.ts";
import { reopenThread } from "../app/reopen-thread.ts";
import type { Thread } from "../app/thread.ts";
import { UsageError } from "../core/errors.ts";
import { Turns } from "../core/turns.ts";
import type { Opening } from "../present/screen.ts";
import { Editor, type Peer } from "./editor.ts";
import { invalid, noSession } from "./errors.ts";
import { type Flags, projectSettingsOf } from "./flags.ts";
import { titleOf } from "./history.ts";
import { Session } from "./session.ts";

const PAGE = 50;

export class Sessions {
  readonly #open = new Map<string, Session>();
  /** By the editor's folder. Sessions in one folder share its loaded model. */
  readonly #projects = new Map<string, Project>();
  readonly #turns = new Turns();

  constructor(private readonly opening: Opening, private readonly flags: Flags) {}

  create({ cwd, mcpServers }: NewSessionRequest, peer: Peer): Promise<Session> {
    return this.#turns.take(async () => {
      const project = await this.#projectAt(cwd);
      const thread = project.thread();
      await thread.open();
      const session = this.#add(project, thread, peer);
      await session.useServers(mcpServers, cwd);
      return session;
    });
  }

  reopen({ sessionId, cwd, mcpServers = [] }: ResumeSessionRequest, peer: Peer): Promise<Session> {
    return this.#turns.take(async () => {
      const project = await this.#projectAt(cwd);
      let session = this.#open.get(sessionId);
      if (session?.project.repo !== project.repo) {
        const thread = !session && await reopenThread(project, sessionId);
        if (!thread) throw noSession(sessionId, `It is not one of ${project.repo}. Start a new one.`);
        session = this.#add(project, thread, peer);
      }
      await session.useServers(mcpServers, cwd);
      return session;
    });
  }

  get(sessionId: string): Session {
    const session = this.#open.get(sessionId);
    if (!session) throw noSession(sessionId, "Load it first, or start a new one.");
    return session;
  }

  /** Threads are kept in each repository, so without a folder it lists those of the repositories that it knows. */
  async list({ cwd, cursor }: ListSessionsRequest): Promise<ListSessionsResponse> {
    if (cursor && !/^\d{1,9}$/.test(cursor)) throw invalid("This cursor is not one that session/list gave.");
    const [from, to] = [Number(cursor ?? 0), Number(cursor ?? 0) + PAGE];
    const folders = new Map<string, [string, Project]>();
    for (const folder of cwd ? [cwd] : [Deno.cwd(), ...this.#projects.keys()]) {
      const project = await this.#openProject(folder).catch((error) => {
        if (!(error instanceof UsageError)) throw error;
      });
      if (project) folders.set(project.repo, [folder, project]);
    }
    const all = [];
    for (const [folder, project] of folders.values()) {
      for (const { thread_id, turns } of await project.threads({ limit: to + PAGE })) {
        all.push({ sessionId: thread_id, cwd: folder, title: titleOf(turns[0].text), updatedAt: turns.at(-1)!.at });
      }
    }
    all.sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt));
    return { sessions: all.slice(from, to), ...all.length > to && { nextCursor: String(to) } };
  }

  cancel(sessionId: string): void {
    this.#open.get(sessionId)?.cancel();
  }

  cancelAll(): void {
    for (const session of this.#open.values()) session.cancel();
  }

  close(sessionId: string): Promise<void> {
    this.cancel(sessionId);
    return this.#turns.take(() => this.#close([this.get(sessionId)]));
  }

  closeAll(): Promise<void> {
    return this.#turns.take(() => this.#close([...this.#open.values()]));
  }

  async #close(sessions: readonly Session[]): Promise<void> {
    for (const { id } of sessions) this.#open.delete(id);
    await Promise.all(sessions.map((session) => session.close()));
    for (const [folder, project] of this.#projects) {
      if (this.#open.values().some((session) => session.project === project)) continue;
      this.#projects.delete(folder);
      await project.close();
    }
  }

  #add(project: Project, thread: Thread, peer: Peer): Session {
    const session = new Session(project, thread, new Editor(thread.id!, peer), this.opening, this.flags);
    this.#open.set(session.id, session);
    return session;
  }

  async #projectAt(cwd: string): Promise<Project> {
    if (!this.#projects.has(cwd)) this.#projects.set(cwd, await this.#openProject(cwd));
    return this.#projects.get(cwd)!;
  }

  /** The editor's folder decides. --repo stands in for one that is in no repository. */
  async #openProject(cwd: string): Promise<Project> {
    if (!isAbsolute(cwd)) throw invalid("cwd must be an absolute path.");
    const [settings, { repo }] = [projectSettingsOf(this.flags), this.opening];
    return await openProject(cwd, settings).catch((error) =>
      repo !== undefined && error instanceof UsageError ? openProject(repo, settings) : Promise.reject(error)
    );
  }
}
