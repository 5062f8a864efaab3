import { format } from "../encoded/backend.ts"
import { announcedFor, maxInvalidations } from "../store.ts"
import { sessionSteps } from "./session-steps.ts"

// One script does everything. A call runs any number of steps, and each step touches its own declared key alone, so
// steps can be merged on one server and sent apart on a cluster. (`texts` alone tries other keys, and does without
// them if it is refused.)

const common = `
local format = ${format}

-- A restart or a failover may have lost acknowledged writes, and either gives the server a new replication id.
-- Stamps, epochs and cursors start with it, so none from before can match.
local server = '00000000'
local info = redis.pcall('INFO', 'replication')
if type(info) == 'string' then
  if info:find('role:slave', 1, true) then return redis.error_reply('READONLY This server is a replica.') end
  server = info:match('master_replid:(%x%x%x%x%x%x%x%x)') or server
end

-- The server's time, read from a key's lifetime since some hosts refuse TIME. False if there is no such key.
local function clock(key)
  local left = redis.call('PTTL', key)
  if left ~= -1 then return left >= 0 and redis.call('PEXPIRETIME', key) - left end
  redis.call('PEXPIRE', key, 60000)
  local now = clock(key)
  redis.call('PERSIST', key)
  return now
end

-- The time makes a step that is run twice mint two different values. The key must exist.
local salt
local function mint(key, nonce)
  salt = salt or redis.sha1hex(string.format('%d', clock(key))):sub(1, 6)
  return nonce .. salt
end

-- Redis lets a script exceed maxmemory once it has written anything, so lifetimes are set after all the steps.
local lifetimes = {}
local function expire(...) lifetimes[#lifetimes + 1] = {...} end
local function extend(key, ttl)
  expire(key, ttl, 'NX')
  expire(key, ttl, 'GT')
end

local function count(text) return text and #text < 15 and text:match('^%d+$') and tonumber(text) end

local function refuseNewer(found)
  if (tonumber(found) or 0) > format then error({err = 'NEWERFORMAT ' .. found}) end
end

-- The named fields of a hash, or nothing if it is absent or is not ours.
local function fields(key, ...)
  local found = redis.pcall('HMGET', key, 'format', ...)
  if found.err and not found.err:find('WRONGTYPE') then error(found) end
  refuseNewer(found[1])
  if (tonumber(found[1]) or 0) >= 1 then return unpack(found, 2) end
end

local function discard(key) return redis.call('EXISTS', key) == 1 and redis.call('UNLINK', key) == 1 end

local steps = {}
`

const sharing = `
function steps.shared(key)
  local id, entry = fields(key, 'id', 'entry')
  return id and entry and {id, entry} or false
end

function steps.share(key, args)
  local id, entry, ttl, replaces = unpack(args)
  local holder = steps.shared(key)
  if holder and holder[1] ~= replaces then return holder end
  if not holder then discard(key) end
  redis.call('HSET', key, 'format', format, 'id', id, 'entry', entry)
  expire(key, ttl)
  return false
end

function steps.text(key)
  local text = redis.pcall('GET', key)
  return type(text) == 'table' and '' or text
end

function steps.keep(key, args)
  if args[2] then redis.call('SET', key, args[2], 'KEEPTTL') end
  extend(key, args[1])
  return redis.call('EXISTS', key)
end
`

// A sorted set, scored by seq. The member with score 0 is "<format> <epoch>", and the others are "<section>/<scope>/".
const invalidations = `
local function head(key)
  local first = redis.pcall('ZRANGE', key, 0, 0)[1]
  local found, epoch = (first or ''):match('^(%d+) (%S+)')
  refuseNewer(found)
  local seq = found and count(redis.call('ZRANGE', key, -1, -1, 'WITHSCORES')[2])
  if seq then return server .. epoch, seq end
end

local function restart(key, nonce, ttl)
  local restarted = discard(key)
  redis.call('ZADD', key, 0, '')
  local epoch = mint(key, nonce)
  redis.call('ZADD', key, 0, format .. ' ' .. epoch)
  redis.call('ZREM', key, '')
  extend(key, ttl)
  return {server .. epoch, 0, {}, restarted and 1 or 0, 1}
end

function steps.head(key)
  local epoch, seq = head(key)
  return epoch and epoch .. seq or false
end

function steps.changes(key, args)
  local nonce, ttl, renew, known, since = unpack(args)
  local epoch, seq = head(key)
  if not epoch then return restart(key, nonce, ttl) end
  local added = redis.call('ZRANGE', key, '(' .. (known == epoch and since or 0), '+inf', 'BYSCORE', 'WITHSCORES')
  for at = 1, #added, 2 do
    if not added[at]:find('^[^/]*/[^/]*/$') then return restart(key, nonce, ttl) end
  end
  if renew == '1' then extend(key, ttl) end
  return {epoch, seq, added, 0, 0}
end

function steps.invalidate(key, args)
  local _, seq = head(key)
  if not seq then restart(key, args[1], args[2]) end
  redis.call('ZADD', key, (seq or 0) + 1, args[3])
  extend(key, args[2])
  local after = 0
  while redis.call('ZCARD', key) > ${maxInvalidations + 1} do
    local oldest = redis.call('ZRANGE', key, '(' .. after, '+inf', 'BYSCORE', 'LIMIT', 0, 500, 'WITHSCORES')
    if #oldest == 0 then break end
    for at = 1, #oldest, 2 do
      redis.call('ZREM', key, oldest[at])
      redis.call('ZADD', key, 'GT', oldest[at + 1], oldest[at]:match('^[^/]*') .. '//')
    end
    after = oldest[#oldest]
  end
  return 1
end
`

// A hash from each declaration's id to "<the worker's time> <the server's time>". The ids follow the worker's time.
const declarations = `
function steps.announce(key, args)
  local ours = fields(key, 'format')
  if args[2] then
    if not ours then discard(key) end
    redis.call('HSET', key, 'format', format)
    expire(key, ${announcedFor})
  elseif not ours then return {{}, false} end
  local now, times = clock(key), {}
  for at = 2, #args do redis.call('HSET', key, args[at], string.format('%s %d', args[1], now)) end
  local all = redis.call('HGETALL', key)
  for at = 1, #all, 2 do
    local time, written = all[at + 1]:match('^(%S+) (%d+)$')
    if tonumber(time or '') and now - tonumber(written) < ${announcedFor} then
      times[#times + 1] = all[at]
      times[#times + 1] = time
    elseif args[2] and all[at] ~= 'format' then redis.call('HDEL', key, all[at]) end
  end
  return {times, now}
end
`

// ARGV[1] names the step for each key and counts its arguments, as in "head0open6". One that fails spares the rest.
const dispatch = `
local replies, taken = {}, 1
for name, size in ARGV[1]:gmatch('(%a+)(%d+)') do
  local at, args = #replies + 1, {}
  for offset = 1, tonumber(size) do args[offset] = ARGV[taken + offset] end
  taken = taken + #args
  local ok, reply = pcall(steps[name], KEYS[at], args)
  if ok then replies[at] = reply or false
  else replies[at] = {'!', type(reply) == 'table' and reply.err or tostring(reply)} end
end
for _, lifetime in ipairs(lifetimes) do redis.call('PEXPIRE', unpack(lifetime)) end
return replies
`

export const script = common + sessionSteps + sharing + invalidations + declarations + dispatch
