export type Id = readonly [tenant: string, user: string, chat: string]
export type Name = "release" | "notice" | "policy" | "memory" | "status" | "draft" | "passage"
export type Editions = Record<Name, number>

/** A chat is handed back and forth between its user and a guest, whose name is the user's and this. */
export const guest = "+guest"

const detail = "Some detail. ".repeat(20)
const draft = Array.from({ length: 40 }, (_, line) => `\nLine ${line} of a draft that is being edited.`).join("")

/** Where sections get their text. Each says whose it is and which edition, so any prompt can be checked. */
export class Source {
  readonly #editions = new Map<string, number>()

  /** A user's and their guest's texts are edited together. */
  edition(name: Name, owner: string): number {
    return this.#editions.get(`${name} ${owner.replace(guest, "")}`) ?? 0
  }

  edit(name: Name, owner: string): number {
    const edition = this.edition(name, owner) + 1
    this.#editions.set(`${name} ${owner.replace(guest, "")}`, edition)
    return edition
  }

  /** An edit changes one line of a draft, and all of a passage. */
  read(name: Name, owner: string): string {
    const edition = this.edition(name, owner)
    const rest = name === "draft" ? draft : name === "passage" ? `Passage ${edition}. `.repeat(150) : detail
    return `[[${name} ${owner} ${edition}]] ${rest}`
  }
}

export function ownersOf([tenant, user]: Id): Record<Name, string> {
  const own = `${tenant}/${user}`
  return { release: "all", notice: "all", policy: tenant, memory: own, status: own, draft: own, passage: own }
}

/**
 * The editions that a prompt or a request leaves the model with, and what is wrong with it. `id` names the speaker.
 * No memory older than `goneBelow` may be anywhere in it.
 */
export function judge(
  told: string,
  id: Id,
  floors: Partial<Editions>,
  goneBelow = 0,
): { editions: Editions; problems: string[] } {
  const owners = ownersOf(id)
  const editions = Object.fromEntries(Object.keys(owners).map((name) => [name, -1])) as Editions
  const problems: string[] = []
  for (const [, name, owner, edition] of told.matchAll(/\[\[(\w+) (\S+) (\d+)\]\]/g)) {
    if (owner !== owners[name as Name]) problems.push(`foreign text: the ${name} of ${owner}`)
    if (name === "memory" && Number(edition) < goneBelow) problems.push(`revoked text: memory edition ${edition}`)
    editions[name as Name] = Number(edition)
  }
  for (const [name, floor] of Object.entries(floors)) {
    const edition = editions[name as Name]
    if (edition < floor) problems.push(`stale value: ${name} is edition ${edition}, and ${floor} was promised`)
  }
  return { editions, problems }
}

const minute = 60_000

/**
 * What is wrong with a text that each release edits without raising its version. `before` is the release whose text
 * the last turn had, if nothing has happened since. `stoppedFor` gives the time since a release's last worker stopped.
 */
export function judgeNotice(
  served: number,
  before: number | undefined,
  stoppedFor: (release: number) => number,
): string[] {
  if (stoppedFor(served) > 10 * minute) return [`stale value: the notice of release ${served}, which has long stopped`]
  // A worker announces itself once a minute, so its last announcement may be that much older than its end.
  const flapped = before !== undefined && before !== served && stoppedFor(before) < 9 * minute
  return flapped ? [`flap: the notice went from release ${before} to ${served} with no event`] : []
}

/** Each release has a section that no other has. It must be gone once that release has long stopped. */
export function judgeOffers(told: string, stoppedFor: (release: number) => number): string[] {
  return [...told.matchAll(/Offer of release (\d+)/g)]
    .filter(([, release]) => stoppedFor(Number(release)) > 10 * minute)
    .map(([offer]) => `revoked text: ${offer}, which has long stopped`)
}
