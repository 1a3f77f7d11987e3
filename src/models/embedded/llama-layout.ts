// How a Llama model in the Transformers layout maps to GGUF: its metadata, its tokenizer and its tensors' names.
import { GGMLFileQuantizationType, type GGUFTypedMetadata, GGUFValueType } from "@huggingface/gguf";
import { listAt, numberAt, textAt, valueAt } from "../json.ts";

export type Metadata = Record<string, GGUFTypedMetadata[string]>;

const TOKEN_TYPE = { normal: 1, control: 3, userDefined: 4, unused: 5 } as const;

/** llama.cpp's names for the ways to split text before merging, by the steps that tokenizer.json lists. */
const PRE_TOKENIZERS: Readonly<Record<string, string>> = { "Digits ByteLevel": "smollm", "ByteLevel": "gpt-2" };

const TENSOR_NAMES: Readonly<Record<string, string>> = {
  "model.embed_tokens": "token_embd",
  "model.norm": "output_norm",
  "lm_head": "output",
  "input_layernorm": "attn_norm",
  "post_attention_layernorm": "ffn_norm",
  "self_attn.q_proj": "attn_q",
  "self_attn.k_proj": "attn_k",
  "self_attn.v_proj": "attn_v",
  "self_attn.o_proj": "attn_output",
  "mlp.gate_proj": "ffn_gate",
  "mlp.up_proj": "ffn_up",
  "mlp.down_proj": "ffn_down",
};

export function ggufTensorName(name: string): string {
  const [, layer, part] = name.match(/^(?:model\.layers\.(\d+)\.)?(.*)\.weight$/) ?? [];
  if (!Object.hasOwn(TENSOR_NAMES, part)) throw new Error(`the tensor ${name} is no part of a plain Llama model`);
  return `${layer ? `blk.${layer}.` : ""}${TENSOR_NAMES[part]}.weight`;
}

/** Transformers keeps the two halves of each rotary pair apart within a head; llama.cpp wants them side by side. */
export function interleaveHeads(values: Float32Array, rowLength: number, rowsPerHead: number): Float32Array {
  const result = new Float32Array(values.length);
  for (let row = 0; row < values.length / rowLength; row++) {
    const inHead = row % rowsPerHead;
    const source = row - inHead + (inHead >> 1) + (inHead & 1) * rowsPerHead / 2;
    result.set(values.subarray(source * rowLength, (source + 1) * rowLength), row * rowLength);
  }
  return result;
}

export function modelMetadata(config: unknown): Metadata {
  const architecture = textAt(config, "model_type");
  if (architecture !== "llama") throw new Error(`its architecture is ${architecture}, and only llama is converted`);
  const rope = valueAt(config, "rope_parameters");
  if (valueAt(config, "rope_scaling") || (textAt(rope, "rope_type") ?? "default") !== "default") {
    throw new Error("it scales its rotary embeddings, which is not converted");
  }
  const heads = required(config, "num_attention_heads");
  const headSize = numberAt(config, "head_dim") ?? required(config, "hidden_size") / heads;
  return {
    "general.architecture": text("llama"),
    "general.file_type": whole(GGMLFileQuantizationType.Q8_0),
    "general.quantization_version": whole(2),
    "llama.attention.head_count": whole(heads),
    "llama.attention.head_count_kv": whole(numberAt(config, "num_key_value_heads") ?? heads),
    "llama.attention.key_length": whole(headSize),
    "llama.attention.value_length": whole(headSize),
    "llama.attention.layer_norm_rms_epsilon": real(required(config, "rms_norm_eps")),
    "llama.block_count": whole(required(config, "num_hidden_layers")),
    "llama.context_length": whole(required(config, "max_position_embeddings")),
    "llama.embedding_length": whole(required(config, "hidden_size")),
    "llama.feed_forward_length": whole(required(config, "intermediate_size")),
    "llama.rope.dimension_count": whole(headSize),
    "llama.rope.freq_base": real(numberAt(rope ?? config, "rope_theta") ?? 10_000),
    "llama.vocab_size": whole(required(config, "vocab_size")),
  };
}

/** `settings` is tokenizer_config.json. */
export function tokenizerMetadata(config: unknown, tokenizer: unknown, settings: unknown, template: string): Metadata {
  const splitter = valueAt(tokenizer, "pre_tokenizer");
  const steps = (listAt(splitter, "pretokenizers") ?? [splitter]).map((step) => textAt(step, "type")).join(" ");
  if (textAt(tokenizer, "model", "type") !== "BPE" || !Object.hasOwn(PRE_TOKENIZERS, steps)) {
    throw new Error("its tokenizer is not the byte-level kind that is converted");
  }
  const { tokens, types } = vocabulary(tokenizer, required(config, "vocab_size"));
  const merges = (listAt(tokenizer, "model", "merges") ?? []).map((merge) => [merge].flat().join(" "));
  const metadata: Metadata = {
    "tokenizer.chat_template": text(template),
    "tokenizer.ggml.model": text("gpt2"),
    "tokenizer.ggml.pre": text(PRE_TOKENIZERS[steps]),
    "tokenizer.ggml.add_bos_token": { value: valueAt(settings, "add_bos_token") === true, type: GGUFValueType.BOOL },
    "tokenizer.ggml.tokens": { value: tokens, type: GGUFValueType.ARRAY, subType: GGUFValueType.STRING },
    "tokenizer.ggml.token_type": { value: types, type: GGUFValueType.ARRAY, subType: GGUFValueType.INT32 },
    "tokenizer.ggml.merges": { value: merges, type: GGUFValueType.ARRAY, subType: GGUFValueType.STRING },
  };
  for (const [key, role] of Object.entries({ bos: "bos", eos: "eos", unk: "unknown", pad: "padding" })) {
    const token = textAt(settings, `${key}_token`) ?? textAt(settings, `${key}_token`, "content");
    if (token && tokens.includes(token)) metadata[`tokenizer.ggml.${role}_token_id`] = whole(tokens.indexOf(token));
  }
  return metadata;
}

function vocabulary(tokenizer: unknown, size: number): { tokens: string[]; types: number[] } {
  const tokens = Array.from({ length: size }, (_, id) => `[PAD${id}]`);
  const types = new Array<number>(size).fill(TOKEN_TYPE.unused);
  for (const [token, id] of Object.entries(valueAt(tokenizer, "model", "vocab") ?? {})) {
    tokens[Number(id)] = token;
    types[Number(id)] = TOKEN_TYPE.normal;
  }
  for (const added of listAt(tokenizer, "added_tokens") ?? []) {
    const id = required(added, "id");
    tokens[id] = textAt(added, "content") ?? tokens[id];
    types[id] = valueAt(added, "special") ? TOKEN_TYPE.control : TOKEN_TYPE.userDefined;
  }
  return { tokens, types };
}

function required(json: unknown, key: string): number {
  const value = numberAt(json, key);
  if (value === undefined) throw new Error(`its configuration lacks ${key}`);
  return value;
}

function text(value: string): Metadata[string] {
  return { value, type: GGUFValueType.STRING };
}

function whole(value: number): Metadata[string] {
  return { value, type: GGUFValueType.UINT32 };
}

function real(value: number): Metadata[string] {
  return { value, type: GGUFValueType.FLOAT32 };
}
