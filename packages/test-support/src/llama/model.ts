const width = 64
const alignment = 32
const valueTypes = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 } as const
const tokenTypes = { normal: 1, unknown: 2, control: 3, byte: 6 } as const

/** The longest prompt that the model takes. A token is one byte of text. */
export const contextLength = 131_072

function uint32(value: number): Buffer {
  return Buffer.from(Uint32Array.of(value).buffer)
}

function uint64(value: number): Buffer {
  return Buffer.from(BigUint64Array.of(BigInt(value)).buffer)
}

function float32(value: number): Buffer {
  return Buffer.from(Float32Array.of(value).buffer)
}

function string(value: string): Buffer {
  return Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)])
}

function field(key: string, type: number, value: Buffer): Buffer {
  return Buffer.concat([string(key), uint32(type), value])
}

function arrayField(key: string, type: number, items: readonly Buffer[]): Buffer {
  return field(key, valueTypes.array, Buffer.concat([uint32(type), uint64(items.length), ...items]))
}

function padded(bytes: Buffer): Buffer {
  return Buffer.concat([bytes], Math.ceil(bytes.length / alignment) * alignment)
}

const vocabulary: ReadonlyArray<readonly [text: string, type: number]> = [
  ["<unk>", tokenTypes.unknown],
  ["<s>", tokenTypes.control],
  ["</s>", tokenTypes.control],
  ...Array.from({ length: 256 }, (_, byte) => {
    return [`<0x${Buffer.of(byte).toString("hex").toUpperCase()}>`, tokenTypes.byte] as const
  }),
  ["▁", tokenTypes.normal],
]

function metadata(): Buffer[] {
  const counts = {
    "llama.context_length": contextLength,
    "llama.embedding_length": width,
    "llama.feed_forward_length": width,
    "llama.block_count": 1,
    "llama.attention.head_count": 1,
    "llama.attention.head_count_kv": 1,
  }
  const texts = vocabulary.map(([text]) => string(text))
  const types = vocabulary.map(([, type]) => uint32(type))
  return [
    field("general.architecture", valueTypes.string, string("llama")),
    ...Object.entries(counts).map(([key, count]) => field(key, valueTypes.uint32, uint32(count))),
    field("llama.attention.layer_norm_rms_epsilon", valueTypes.float32, float32(1e-5)),
    field("tokenizer.ggml.model", valueTypes.string, string("llama")),
    arrayField("tokenizer.ggml.tokens", valueTypes.string, texts),
    arrayField("tokenizer.ggml.token_type", valueTypes.int32, types),
  ]
}

/** Small weights from a linear congruential generator, so that a seed always gives the same file. */
function randomWeights(seed: number): () => number {
  let state = seed
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0
    return (state / 2 ** 32 - 0.5) / 25
  }
}

/**
 * A one-layer `llama` model with random weights, as a GGUF file of version 3. Its replies are nonsense, but a server
 * renders, caches and counts its prompts as it would any model's.
 */
export function tinyModel(seed: number = 1): Buffer {
  const random = randomWeights(seed)
  // The first value of every embedding is large, and only letters gain by it in the output. So a reply is always
  // lower-case letters: valid text, which never ends before its limit.
  const isLetter = (token: number): boolean => /^<0x(?:6[1-9A-F]|7[0-9A])>$/.test(vocabulary[token]?.[0] ?? "")
  const embedding = (at: number): number => (at % width === 0 ? 1 : random())
  const output = (at: number): number => (at % width === 0 && isLetter(at / width) ? 4 : random())
  const layer = ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"]
  const norms = ["blk.0.attn_norm", "blk.0.ffn_norm", "output_norm"]
  const tensors = [
    { name: "token_embd", shape: [width, vocabulary.length], weight: embedding },
    { name: "output", shape: [width, vocabulary.length], weight: output },
    ...layer.map((name) => ({ name: `blk.0.${name}`, shape: [width, width], weight: random })),
    ...norms.map((name) => ({ name, shape: [width], weight: () => 1 })),
  ]

  const descriptions: Buffer[] = []
  const data: Buffer[] = []
  let offset = 0
  for (const { name, shape, weight } of tensors) {
    const length = shape.reduce((product, size) => product * size)
    const bytes = padded(Buffer.from(Float32Array.from({ length }, (_, at) => weight(at)).buffer))
    const f32 = uint32(0)
    descriptions.push(string(`${name}.weight`), uint32(shape.length), ...shape.map(uint64), f32, uint64(offset))
    data.push(bytes)
    offset += bytes.length
  }
  const fields = metadata()
  const header = [Buffer.from("GGUF"), uint32(3), uint64(tensors.length), uint64(fields.length)]
  return Buffer.concat([padded(Buffer.concat([...header, ...fields, ...descriptions])), ...data])
}
