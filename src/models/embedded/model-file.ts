// From what --model names to a GGUF file on disk, downloading and converting where needed.
import { createHash } from "node:crypto";
import { readdir } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { CraError, GenerationError, messageOf, StateError, UsageError } from "../../core/errors.ts";
import { lockFile } from "../../core/file-lock.ts";
import { atomicWrite, exists, ifExists, removeIfExists } from "../../core/files.ts";
import type { RunContext } from "../../core/run-context.ts";
import { environmentOf } from "../backend.ts";
import type { ModelSettings } from "../types.ts";
import type { Hub, HubFile } from "./hub.ts";

const HUB_NAME = /^hf:(\w[\w.-]*\/\w[\w.-]*)(?::([\w.-]+))?$/;
const SHARD = /-\d{5}-of-\d{5}(?=\.gguf$)/i;
const USUAL_QUANTS = ["Q4_K_M", "Q8_0"];
const CONVERTED_QUANT = "Q8_0";
const CONVERTED_FILE = "model-Q8_0.gguf";
const DESCRIBING_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"];
/** Holds the model file's name. It is written last, and spares later runs the network. */
const READY_FILE = "ready";
const PATIENCE_MS = 1000;

/** `store` is the folder that keeps downloaded and converted models. */
export async function findModelFile(run: RunContext, settings: ModelSettings, store: string): Promise<string> {
  const { name } = settings;
  try {
    return name.startsWith("hf:") ? await fromHub(run, settings, store) : await fromDisk(run, name, store);
  } catch (cause) {
    if (cause instanceof CraError) throw cause;
    throw new StateError(`Could not prepare ${name}: ${messageOf(cause)}`, {
      hint: "Check free disk space and permissions. CRA_CACHE_DIR moves the cache.",
      cause,
    });
  }
}

async function fromDisk(run: RunContext, name: string, store: string): Promise<string> {
  const path = resolve(name.replace(/^~(?=[\\/])/, () => homedir()));
  const hint = "Give --model a GGUF file, a folder with GGUF or safetensors files, or hf:owner/repo[:quant].";
  const info = await ifExists(Deno.stat(path));
  if (!info) throw new UsageError(`There is no model at ${path}.`, { hint });
  if (info.isFile) return path;
  const files = (await readdir(path)).sort();
  const [gguf] = chooseGguf(files, undefined, name);
  if (gguf) return join(path, gguf);
  const weights = files.filter((file) => file.endsWith(".safetensors"));
  if (weights.length === 0) throw new UsageError(`${path} holds neither GGUF nor safetensors files.`, { hint });
  const identity = createHash("sha256").update(path);
  for (const file of files.filter((file) => weights.includes(file) || DESCRIBING_FILES.includes(file))) {
    const { size, mtime } = await Deno.stat(join(path, file));
    identity.update(`${file} ${size} ${mtime?.getTime()}`);
  }
  const folder = join(store, `${basename(path)}--${identity.digest("hex").slice(0, 12)}`);
  return await prepareOnce(run, folder, async () => {
    await (await import("./convert.ts")).convertToGguf(run, path, join(folder, CONVERTED_FILE), basename(path));
    return CONVERTED_FILE;
  });
}

function fromHub(run: RunContext, settings: ModelSettings, store: string): Promise<string> {
  const [, repo, quant] = settings.name.match(HUB_NAME) ?? [];
  if (!repo) throw new UsageError(`${settings.name} is not of the form hf:owner/repo[:quant].`);
  const folder = join(store, [...repo.split("/"), ...quant ? [quant.toUpperCase()] : []].join("--"));
  return prepareOnce(run, folder, async () => {
    const { Hub, missingBytes } = await import("./hub.ts");
    const hub = new Hub(run, environmentOf(settings));
    const files = await chooseHubFiles(hub, repo, quant);
    const bytes = await missingBytes(files, folder);
    if (bytes > 0 && !await settings.confirmDownload(`${files[0].repo} from ${hub.host}`, bytes)) {
      throw new UsageError(`${settings.name} was not downloaded.`, {
        hint: "Agree to the download, as --yes does, or name a model that you have.",
      });
    }
    if (!isGguf(files[0].path)) return await downloadAndConvert(run, hub, files, folder);
    await hub.download(files, folder);
    return basename(files[0].path);
  });
}

async function downloadAndConvert(run: RunContext, hub: Hub, files: HubFile[], folder: string): Promise<string> {
  const { convertToGguf, describeModel } = await import("./convert.ts");
  const { repo } = files[0];
  // A model that cannot be converted is refused before its weights are fetched.
  await hub.download(files.filter(({ path }) => DESCRIBING_FILES.includes(path)), folder);
  await describeModel(folder, repo);
  await hub.download(files, folder);
  await convertToGguf(run, folder, join(folder, CONVERTED_FILE), repo);
  for (const { path } of files) await removeIfExists(join(folder, path));
  return CONVERTED_FILE;
}

/** The repository's GGUF, else that of its publisher's `-GGUF` repository, else its safetensors. */
async function chooseHubFiles(hub: Hub, repo: string, quant: string | undefined): Promise<HubFile[]> {
  const own = await hub.list(repo);
  if (!own) {
    throw new GenerationError(`${hub.host} does not serve ${repo}.`, {
      hint: "Check the name. A private or gated model needs HF_TOKEN.",
    });
  }
  const weights = own.filter(({ path }) => /^model[^\\/]*\.safetensors$/.test(path));
  const convertible = weights.length > 0 && (quant ?? CONVERTED_QUANT).toUpperCase() === CONVERTED_QUANT;
  const offered = own.some(({ path }) => isGguf(path)) ? own : await hub.list(`${repo}-GGUF`) ?? [];
  const paths = offered.map(({ path }) => path).sort();
  const chosen = chooseGguf(paths, quant, repo).map((path) => offered.find((file) => file.path === path)!);
  if (chosen.length > 0) return chosen;
  if (convertible) return [...own.filter(({ path }) => DESCRIBING_FILES.includes(path)), ...weights];
  const others = [...paths.filter(isGguf), ...weights.length > 0 ? [`${CONVERTED_QUANT}, by conversion`] : []];
  throw new UsageError(`${repo} has no ${quant ? `${quant} ` : ""}GGUF file.`, {
    hint: others.length > 0 ? `It offers: ${others.join(", ")}.` : "Name a GGUF build of the model instead.",
  });
}

/** The files of one model among `paths`: several if it is split, none if none has the quantization. */
function chooseGguf(paths: readonly string[], quant: string | undefined, source: string): string[] {
  const files = paths.filter(isGguf);
  const models = [...new Set(files.map((path) => path.replace(SHARD, "")))];
  const withQuant = (wanted: string): string | undefined =>
    models.filter((path) => new RegExp(`(^|[-._/])${RegExp.escape(wanted)}\\.gguf$`, "i").test(path))
      .sort((a, b) => a.length - b.length)[0];
  const chosen = quant ? withQuant(quant) : models.length === 1 ? models[0] : USUAL_QUANTS.map(withQuant).find(Boolean);
  if (!quant && !chosen && models.length > 1) {
    throw new UsageError(`${source} holds several models: ${models.join(", ")}.`, {
      hint: "Name one: its file, or hf:owner/repo:quant.",
    });
  }
  return files.filter((path) => path.replace(SHARD, "") === chosen);
}

/** Leaves out the image encoders that ship beside some models. */
function isGguf(path: string): boolean {
  return /\.gguf$/i.test(path) && !/mmproj/i.test(path);
}

async function prepareOnce(run: RunContext, folder: string, prepare: () => Promise<string>): Promise<string> {
  const ready = async (): Promise<string | undefined> => {
    const name = await ifExists(Deno.readTextFile(join(folder, READY_FILE)));
    return name && await exists(join(folder, name)) ? join(folder, name) : undefined;
  };
  const found = await ready();
  if (found) return found;
  await Deno.mkdir(folder, { recursive: true });
  const waiting = "Waiting for another run that is preparing the same model.";
  using _lock = await lockFile(run, join(folder, "lock"), waiting, PATIENCE_MS);
  if (!await ready()) await atomicWrite(join(folder, READY_FILE), await prepare());
  return (await ready())!;
}
