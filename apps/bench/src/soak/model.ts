export type Id = readonly [tenant: string, user: string, chat: string]
export type Name = "release" | "notice" | "policy" | "memory" | "status"
export type Editions = Record<Name, number>

/** Where sections get their text. Each says whose it is and which edition, so any prompt can be checked. */
export class Source {
  readonly #editions = new Map<string, number>()

  edition(name: Name, owner: string): number {
    return this.#editions.get(`${name} ${owner}`) ?? 0
  }

  edit(name: Name, owner: string): number {
    const edition = this.edition(name, owner) + 1
    this.#editions.set(`${name} ${owner}`, edition)
    return edition
  }

  read(name: Name, owner: string): string {
    return `[[${name} ${owner} ${this.edition(name, owner)}]] ${"Some detail. ".repeat(20)}`
  }
}

export function ownersOf([tenant, user]: Id): Record<Name, string> {
  return { release: "all", notice: "all", policy: tenant, memory: `${tenant}/${user}`, status: `${tenant}/${user}` }
}

/** The editions that a prompt or a request leaves the model with, and what is wrong with it. */
export function judge(told: string, id: Id, floors: Editions): { editions: Editions; problems: string[] } {
  const owners = ownersOf(id)
  const editions: Editions = { release: -1, notice: -1, policy: -1, memory: -1, status: -1 }
  const problems: string[] = []
  for (const [, name, owner, edition] of told.matchAll(/\[\[(\w+) (\S+) (\d+)\]\]/g)) {
    if (owner !== owners[name as Name]) problems.push(`foreign text: the ${name} of ${owner}`)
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
