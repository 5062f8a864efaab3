import { maxRecords } from "../store.ts"

// The part of the script that works on a session's hash. docs/reference/stored-formats.md lists the fields. Three of them
// have other names in TypeScript: `life` is `incarnationId`, `stamp` is `etag`, and `pins` is `sharedTextRefs`.

export const sessionSteps = `
local function visible(stamp) return stamp:sub(1, 8) == server and stamp or server .. stamp end

local function session(key)
  local life, stamp, revision, log, records, ttl, replaced = fields(key, 'life', 'stamp', 'revision', 'log', 'records', 'ttl', 'replaced')
  revision, log, records = count(revision), count(log), count(records)
  -- A damaged count must not send a loop through billions of fields.
  if life and stamp and revision and log and records and log <= redis.call('HLEN', key) + 1000 then
    return {life = life, stamp = stamp, revision = revision, log = log, records = records, ttl = ttl, replaced = replaced}
  end
end

local function range(key, prefix, first, last)
  local found = {}
  for from = first, last, 500 do
    local names = {}
    for at = from, math.min(from + 499, last) do names[#names + 1] = string.format('%s%d', prefix, at) end
    for _, value in ipairs(redis.call('HMGET', key, unpack(names))) do found[#found + 1] = value or '' end
  end
  return found
end

-- A cursor is this and a count of items. It changes with the server, the life, and each replacement of the log.
local function origin(s) return server .. s.life .. (s.replaced or '') end

-- How many items a cursor has passed, or nothing if it belongs to another log.
local function itemsBefore(s, cursor)
  local from, read = cursor:match('^(.*):(%d+)$')
  return from == origin(s) and tonumber(read) <= s.log and tonumber(read)
end

local function textIndex(key) return (redis.call('HGET', key, 'texts') or ''):gmatch('(%S+)=(%d+)') end

local function textsAfter(key, revision)
  local found = {}
  for digest, added in textIndex(key) do
    if tonumber(added) > revision then found[#found + 1] = redis.call('HGET', key, 't:' .. digest) or '' end
  end
  return found
end

local function create(key, nonce, ttl, cursor)
  local restarted = discard(key)
  redis.call('HSET', key, 'format', format)
  local life = mint(key, nonce)
  redis.call('HSET', key, 'life', life, 'stamp', server .. life, 'revision', '0', 'log', '0', 'records', '0', 'ttl', ttl)
  expire(key, ttl)
  return {life, server .. life, 0, false, {}, 0, '', cursor and origin({life = life}) .. ':0' or false, {}, restarted and 1 or 0, 1}
end

function steps.open(key, args)
  local nonce, ttl, renew, life, stamp, revision, cursor = unpack(args)
  local s = session(key)
  if not s then return create(key, nonce, ttl, cursor) end
  local memo, texts, pins, position, items, read = false, {}, '', false, {}, false
  if renew == '1' then
    expire(key, ttl)
    if s.ttl ~= ttl then redis.pcall('HSET', key, 'ttl', ttl) end
    pins = redis.call('HGET', key, 'pins') or ''
  end
  local current = visible(s.stamp)
  if current ~= stamp then
    memo = redis.call('HGET', key, 'memo')
    texts = textsAfter(key, life == s.life and tonumber(revision) or 0)
  end
  if cursor then
    read = itemsBefore(s, cursor)
    position, items = origin(s) .. ':' .. s.log, range(key, 'l:', (read or 0) + 1, s.log)
  end
  return {s.life, current, s.revision, memo, texts, current ~= s.stamp and 1 or 0, pins, position, items, 0, read and 0 or 1}
end

-- 1 if the stamp is current, and otherwise what a reader at that revision lacks. It creates and renews nothing.
function steps.check(key, args)
  local stamp = redis.pcall('HGET', key, 'stamp')
  if type(stamp) == 'string' and visible(stamp) == args[1] then return 1 end
  local s = session(key)
  return s and steps.open(key, {'', '', '0', s.life, args[1], args[2]})
end

-- From \`first\` on, the arguments are the memo, the digests of its shared texts, and pairs of a private text's digest
-- and the text, which is empty if the session has it already.
local function writeMemo(key, s, stamp, args, first)
  local revision, old, index = s.revision + 1, {}, {}
  for digest, added in textIndex(key) do old[digest] = added end
  redis.call('HSET', key, 'format', format, 'stamp', stamp, 'revision', revision, 'memo', args[first], 'shared', args[first + 1])
  for at = first + 2, #args, 2 do
    local digest, text = args[at], args[at + 1]
    if text ~= '' then redis.call('HSET', key, 't:' .. digest, text) end
    index[#index + 1] = digest .. '=' .. (text == '' and old[digest] or revision)
    old[digest] = nil
  end
  for digest in pairs(old) do redis.call('HDEL', key, 't:' .. digest) end
  redis.call('HSET', key, 'texts', table.concat(index, ' '))
  return {stamp, revision}
end

function steps.commit(key, args)
  local s, stamp = session(key), server .. args[1]
  if s and s.stamp == stamp then return {stamp, s.revision} end
  if not s or visible(s.stamp) ~= args[2] then return false end
  return writeMemo(key, s, stamp, args, 3)
end

local function pin(key, pins, digests)
  for digest in digests:gmatch('%S+') do
    if not pins:find(digest, 1, true) then pins = pins .. ' ' .. digest end
  end
  redis.call('HSET', key, 'pins', pins)
end

local function writeItems(key, s, pins, args, first, last)
  redis.call('HSET', key, 'format', format, 'log', s.log + last - first + 1)
  for at = first, last do redis.call('HSET', key, 'l:' .. s.log + at - first + 1, args[at]) end
  if pins ~= '' then pin(key, redis.call('HGET', key, 'pins') or '', pins) end
end

function steps.append(key, args)
  local s = session(key)
  if not s or s.life ~= args[1] then return 0 end
  writeItems(key, s, args[2], args, 3, #args)
  return 1
end

-- A nonce, the stamp, the cursor, the pins and a count are followed by that many items, and then by any new memo.
function steps.save(key, args)
  local s, stamp, last = session(key), server .. args[1], 5 + args[5]
  local read = s and itemsBefore(s, args[3])
  if not read then return false end
  local cursor, hasMemo = origin(s) .. ':' .. read + args[5], #args > last
  if redis.call('HGET', key, 'saved') == args[1] and s.stamp == (hasMemo and stamp or args[2]) then
    return {cursor, s.stamp, s.revision}
  end
  if read ~= s.log or visible(s.stamp) ~= args[2] then return false end
  redis.call('HSET', key, 'saved', args[1])
  writeItems(key, s, args[4], args, 6, last)
  return {cursor, unpack(hasMemo and writeMemo(key, s, stamp, args, last + 1) or {args[2], s.revision})}
end

-- The shared texts that a session points to, up to a megabyte or so. Their keys start as the session's does, which
-- ends with as many characters as the argument says.
function steps.texts(key, args)
  local ofMemo, ofLog = fields(key, 'shared', 'pins')
  local start, found, size = key:sub(1, -1 - args[1]) .. 't/', {}, 0
  for digest in ((ofMemo or '') .. ' ' .. (ofLog or '')):gmatch('%S+') do
    local text = size < 1e6 and redis.pcall('GET', start .. digest)
    if type(text) == 'string' then found[#found + 1], size = text, size + #text end
  end
  return found
end

-- The items follow a nonce, the life, the cursor and the pins. The nonce tells a command that was sent twice.
function steps.replace(key, args)
  local s = session(key)
  if not s or s.life ~= args[2] then return 0 end
  if s.replaced == args[1] then return 1 end
  local read = itemsBefore(s, args[3])
  if not read then return 0 end
  local later, given = range(key, 'l:', read + 1, s.log), #args - 4
  redis.call('HSET', key, 'format', format, 'replaced', args[1], 'log', given + #later)
  for at = 1, given + #later do redis.call('HSET', key, 'l:' .. at, args[at + 4] or later[at - given]) end
  for at = given + #later + 1, s.log do redis.call('HDEL', key, 'l:' .. at) end
  pin(key, later[1] and redis.call('HGET', key, 'pins') or '', args[4])
  return 1
end

-- The client sends a command again when its reply was lost, so the latest batch is remembered.
function steps.record(key, args)
  local life, records, batch = fields(key, 'life', 'records', 'batch')
  records = count(records)
  if not records or life ~= args[2] or batch == args[1] then return 0 end
  local added, dropped = {}, {}
  for at = 3, #args do
    records = records + 1
    added[2 * at - 5], added[2 * at - 4] = string.format('r:%d', records), args[at]
    if records > ${maxRecords} then dropped[#dropped + 1] = string.format('r:%d', records - ${maxRecords}) end
  end
  redis.call('HSET', key, 'format', format, 'records', string.format('%d', records), 'batch', args[1], unpack(added))
  if dropped[1] then redis.call('HDEL', key, unpack(dropped)) end
  return 1
end

-- A page at a time, so that an audit does not hold up turns. Gives the number to go on after, or 0 at the end.
function steps.records(key, args)
  local s = session(key)
  if not s then return {0, {}} end
  local after = math.max(tonumber(args[1]), s.records - ${maxRecords})
  local last = math.min(after + 50, s.records)
  return {last < s.records and last or 0, range(key, 'r:', after + 1, last)}
end

function steps.peek(key, args)
  local s = session(key)
  if not s then return false end
  local memo, texts = redis.call('HGET', key, 'memo'), textsAfter(key, 0)
  local items, doubted = range(key, 'l:', 1, args[1] == '1' and s.log or 0), visible(s.stamp) ~= s.stamp
  return {s.life, memo, texts, items, doubted and 1 or 0, s.ttl, redis.call('PTTL', key), s.log, math.min(s.records, ${maxRecords})}
end

steps.clock = clock

function steps.remove(key, args)
  if (clock(key) or 0) > tonumber(args[1]) then return 'late' end
  fields(key)
  return discard(key) and 1 or 0
end
`
