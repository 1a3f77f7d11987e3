// A model of one layer whose next token depends on the last alone, so that it thinks and answers on cue.
import { join } from "node:path";
import type { RunContext } from "../../src/core/run-context.ts";
import { convertToGguf } from "../../src/models/embedded/convert.ts";
import type { Specimen } from "./specimens.ts";

export const ANSWER: string = "Teal";
/** One token each: more than a short call's cap. */
export const IDEAS: readonly string[] = Array.from({ length: 60 }, (_, number) => `Idea${number}. `);

/** At least the vocabulary's size, so that each token has a dimension of its own. */
const WIDTH = 384;
const HEADS = 6;
const NEXT = 3;
/** Under a grammar it goes straight to the JSON, closes what it can, and writes no white space. */
const LEANINGS: Readonly<Record<string, number>> = {
  '"': 1,
  "}": 1,
  "{": 0.5,
  "`": 0.5,
  "Ġ": -1,
  "Ċ": -1,
  "ĉ": -1,
  "č": -1,
};
const TO_END = 1.5;

/** Returns the GGUF file's path. Under `calls`, its answer is its family's call. */
export async function writeToyModel(
  run: RunContext,
  specimen: Specimen,
  template: string,
  folder: string,
  calls: boolean = false,
): Promise<string> {
  const { bos, eos, thinking, call } = specimen;
  const answer = calls ? call.text : ANSWER;
  const close = calls && call.afterThinking || thinking?.close;
  const chain = [...thinking ? [thinking.cue, thinking.open ?? [], IDEAS, close!].flat() : [], answer, eos];
  const added = [...chain, ...bos ? [bos] : []];
  const plain = [...byteTokens(), "ĀĀ"];
  const tokens = [...plain, ...added];
  const files = {
    "config.json": {
      model_type: "llama",
      hidden_size: WIDTH,
      intermediate_size: WIDTH,
      num_attention_heads: HEADS,
      num_hidden_layers: 1,
      max_position_embeddings: 16_384,
      rms_norm_eps: 1e-6,
      vocab_size: WIDTH,
    },
    "tokenizer.json": {
      pre_tokenizer: { type: "ByteLevel" },
      model: { type: "BPE", vocab: Object.fromEntries(plain.map((token, id) => [token, id])), merges: ["Ā Ā"] },
      added_tokens: added.map((content) => ({
        id: tokens.indexOf(content),
        content,
        special: [bos, eos].includes(content),
      })),
    },
    "tokenizer_config.json": { bos_token: bos, eos_token: eos, chat_template: template },
  };
  await Deno.mkdir(folder, { recursive: true });
  for (const [name, json] of Object.entries(files)) await Deno.writeTextFile(join(folder, name), JSON.stringify(json));
  const successor = (token: string): string =>
    chain.includes(token) && token !== eos ? chain[chain.indexOf(token) + 1] : answer;
  const liking = (next: string, last: string): number =>
    next === successor(last) ? NEXT : next === eos ? TO_END : LEANINGS[next] ?? 0;
  const [nothing, ones] = [matrix(() => 0), new Float32Array(WIDTH).fill(1)];
  const layer = (names: string, values: Float32Array): [string, Float32Array][] =>
    names.split(" ").map((name) => [`model.layers.0.${name}`, values]);
  await Deno.writeFile(
    join(folder, "model.safetensors"),
    await safetensors([
      ["model.embed_tokens", matrix((row, column) => Number(row === column))],
      ["lm_head", matrix((row, column) => row < tokens.length ? liking(tokens[row], tokens[column]) : -NEXT)],
      ["model.norm", ones],
      ...layer("input_layernorm post_attention_layernorm", ones),
      ...layer("self_attn.q_proj self_attn.k_proj self_attn.v_proj self_attn.o_proj", nothing),
      ...layer("mlp.gate_proj mlp.up_proj mlp.down_proj", nothing),
    ]),
  );
  const file = join(folder, "toy.gguf");
  await convertToGguf(run, folder, file, specimen.name);
  return file;
}

/** A byte-level vocabulary spells the bytes that do not print as the characters from U+0100 on. */
function byteTokens(): string[] {
  let unprinted = 0;
  const prints = (byte: number): boolean => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  return Array.from({ length: 256 }, (_, byte) => String.fromCharCode(prints(byte) ? byte : 256 + unprinted++));
}

function matrix(valueAt: (row: number, column: number) => number): Float32Array {
  return Float32Array.from({ length: WIDTH * WIDTH }, (_, at) => valueAt(Math.floor(at / WIDTH), at % WIDTH));
}

function safetensors(tensors: readonly [string, Float32Array][]): Promise<Uint8Array> {
  let offset = 0;
  const header = JSON.stringify(Object.fromEntries(tensors.map(([name, { length, byteLength }]) => [
    `${name}.weight`,
    { dtype: "F32", shape: length === WIDTH ? [WIDTH] : [WIDTH, WIDTH], data_offsets: [offset, offset += byteLength] },
  ])));
  return new Blob([BigUint64Array.of(BigInt(header.length)), header, ...tensors.map(([, values]) => values.slice())])
    .bytes();
}
