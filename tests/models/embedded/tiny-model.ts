import { Buffer } from "node:buffer";

const WIDTH = 32;
const SPECIALS = ["<|im_start|>", "<|im_end|>"];

/** The printable stand-ins that byte-level tokenizers use for the 256 bytes. */
function byteTokens() {
  let spare = 256;
  return Array.from({ length: 256 }, (_, byte) => {
    const printable = (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
    return String.fromCodePoint(printable ? byte : spare++);
  });
}

/** The files of a one-layer Llama model with seeded random weights, and those weights by name. */
export function tinyModel(configChanges = {}) {
  const tokens = [...byteTokens(), "ab"];
  const size = tokens.length + SPECIALS.length;
  const layer = (name, shape = [WIDTH, WIDTH]) => [`model.layers.0.${name}.weight`, shape];
  const shapes = [
    ["model.embed_tokens.weight", [size, WIDTH]],
    ["lm_head.weight", [size, WIDTH]],
    ["model.norm.weight", [WIDTH]],
    ...["input_layernorm", "post_attention_layernorm"].map((name) => layer(name, [WIDTH])),
    ...["q", "k", "v", "o"].map((name) => layer(`self_attn.${name}_proj`)),
    ...["gate", "up", "down"].map((name) => layer(`mlp.${name}_proj`)),
  ];
  let state = 1;
  // Multiples of 1/128 are exact in every stored type.
  const random = () => ((state = state * 48271 % 2147483647) % 255 - 127) / 128;
  const weights = Object.fromEntries(
    shapes.map(([name, [rows, columns = 1]]) => [name, Float32Array.from({ length: rows * columns }, random)]),
  );
  const config = {
    model_type: "llama",
    hidden_size: WIDTH,
    intermediate_size: WIDTH,
    num_attention_heads: 2,
    num_hidden_layers: 1,
    max_position_embeddings: 1024,
    rms_norm_eps: 1e-5,
    vocab_size: size,
    ...configChanges,
  };
  const tokenizer = {
    pre_tokenizer: { type: "ByteLevel" },
    model: { type: "BPE", vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), merges: [["a", "b"]] },
    added_tokens: SPECIALS.map((content, index) => ({ id: tokens.length + index, content, special: true })),
  };
  const chat_template = "{% for m in messages %}<|im_start|>{{ m.content }}<|im_end|>{% endfor %}<|im_start|>";
  const files = {
    "config.json": JSON.stringify(config),
    "tokenizer.json": JSON.stringify(tokenizer),
    "tokenizer_config.json": JSON.stringify({ chat_template, bos_token: SPECIALS[0], eos_token: SPECIALS[1] }),
    "model.safetensors": safetensors(shapes, weights),
  };
  return { files, weights };
}

const ENCODINGS = Object.entries({
  BF16: (values) => Uint16Array.from(new Uint32Array(values.buffer), (bits) => bits >>> 16),
  F16: (values) => Float16Array.from(values),
  F32: (values) => values,
});

function safetensors(shapes, weights) {
  const header = {};
  let offset = 0;
  const data = shapes.map(([name, shape], index) => {
    const [dtype, encode] = ENCODINGS[index % ENCODINGS.length];
    const bytes = new Uint8Array(encode(weights[name]).buffer);
    header[name] = { dtype, shape, data_offsets: [offset, offset += bytes.length] };
    return bytes;
  });
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([new Uint8Array(BigUint64Array.of(BigInt(json.length)).buffer), json, ...data]);
}
