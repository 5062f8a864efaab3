import { closeSync, openSync, readSync } from "node:fs"
import { pipeline } from "node:stream"
import { StringDecoder } from "node:string_decoder"
import { constants, createGunzip, createZstdDecompress } from "node:zlib"

type Bytes = AsyncIterable<Buffer> | Iterable<Buffer>

/** A file that is still being written is read as far as it goes. */
const packings = [
  { signature: Buffer.of(0x1f, 0x8b), unpacker: () => createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }) },
  { signature: Buffer.of(0x28, 0xb5, 0x2f, 0xfd), unpacker: () => createZstdDecompress() },
]

const buffer = Buffer.allocUnsafe(64 * 1024)

/** The command has nothing else to do meanwhile, and a stream would add about a quarter to its time. Each step reuses the buffer. */
function* bytesOf(path: string): Generator<Buffer> {
  const file = openSync(path, "r")
  try {
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) yield buffer.subarray(0, size)
  } finally {
    closeSync(file)
  }
}

/** The text in a stream of bytes, which may be packed. `onRead` hears how many bytes each step took. */
export async function* textOf(source: Bytes, onRead: (bytes: number) => void): AsyncGenerator<string> {
  const chunks = Symbol.asyncIterator in source ? source[Symbol.asyncIterator]() : source[Symbol.iterator]()
  const decoder = new StringDecoder()
  try {
    let next = await chunks.next()
    const packing = packings.find(({ signature }) => next.value?.subarray(0, signature.length).equals(signature))
    if (!packing) {
      for (; !next.done; next = await chunks.next()) {
        onRead(next.value.length)
        yield decoder.write(next.value)
      }
      return
    }
    const copies = async function* (): AsyncGenerator<Buffer> {
      for (; !next.done; next = await chunks.next()) {
        onRead(next.value.length)
        yield Buffer.from(next.value)
      }
    }
    // An error reaches this loop through the unpacker, so the callback has nothing to do.
    for await (const bytes of pipeline(copies, packing.unpacker(), () => {})) yield decoder.write(bytes)
  } finally {
    await chunks.return?.()
  }
}

export function textOfFile(path: string, onRead: (bytes: number) => void): AsyncGenerator<string> {
  return textOf(bytesOf(path), onRead)
}
