-- The store's operations that must each happen at one instant.
local mark, id_key, format, id, prefix, operation = unpack(ARGV, 1, 6)

local marked, its_id = unpack(redis.call("MGET", mark, id_key))
if marked and marked ~= format then return redis.error_reply("FORMAT_CHANGED " .. marked) end
-- After a flush, another process may have begun a new store under the same keys.
if operation ~= "scan" and not (marked and (its_id or "") == id) then
  return redis.error_reply("GONE The store was emptied or replaced.")
end

local function record(kind, id) return prefix .. "record:" .. kind .. ":" .. id end
local function index(kind, name) return prefix .. "index:" .. kind .. ":" .. name end

local function scan(kind, name, since, up_to, limit, backwards)
  local rows, command = {}, "ZRANGEBYSCORE"
  if backwards == "1" then command, since, up_to = "ZREVRANGEBYSCORE", up_to, since end
  for i, id in ipairs(redis.call(command, index(kind, name), since, up_to, "LIMIT", 0, limit)) do
    local found = redis.call("HMGET", record(kind, id), "revision", "json")
    rows[i] = {id, found[1], found[2]}
  end
  return rows
end

local function write(kind, id, json, indexes)
  local key = record(kind, id)
  for name in pairs(cjson.decode(redis.call("HGET", key, "indexes") or "{}")) do
    if not indexes[name] then redis.call("ZREM", index(kind, name), id) end
  end
  for name, score in pairs(indexes) do redis.call("ZADD", index(kind, name), score, id) end
  if json then
    redis.call("HINCRBY", key, "revision", 1)
    redis.call("HSET", key, "json", json, "indexes", cjson.encode(indexes))
    redis.call("SADD", prefix .. "records", kind .. ":" .. id)
  else
    redis.call("DEL", key)
    redis.call("SREM", prefix .. "records", kind .. ":" .. id)
  end
end

local function commit(token, writer, payload)
  local done = prefix .. "commit:" .. token
  if redis.call("EXISTS", done) == 1 then return 1 end
  local revisions, sizes, writes = unpack(cjson.decode(payload))
  for _, seen in ipairs(revisions) do
    if tonumber(redis.call("HGET", record(seen[1], seen[2]), "revision") or 0) ~= seen[3] then return 0 end
  end
  for _, seen in ipairs(sizes) do
    if redis.call("ZCOUNT", index(seen[1], seen[2]), seen[3], seen[4]) ~= seen[5] then return 0 end
  end
  if #writes == 0 then return 1 end
  -- First, because a full Redis refuses only a script's first write: this makes it all or nothing.
  redis.call("SET", done, 1, "EX", 900)
  local kinds, news = {}, writer
  for _, change in ipairs(writes) do
    write(unpack(change))
    if not kinds[change[1]] then news = news .. " " .. change[1] end
    kinds[change[1]] = true
  end
  redis.call("PUBLISH", prefix .. "changes", news)
  return 1
end

local function probe() return redis.call("SET", prefix .. "probe", 1, "EX", 60) end

local function dump()
  local rows = {}
  for i, name in ipairs(redis.call("SMEMBERS", prefix .. "records")) do
    local found = redis.call("HMGET", prefix .. "record:" .. name, "json", "indexes")
    rows[i] = {name, found[1], found[2]}
  end
  return rows
end

local function revisions(left_alone)
  local rows = {}
  for _, name in ipairs(redis.call("SMEMBERS", prefix .. "records")) do
    if not string.find(left_alone, " " .. string.match(name, "^[^:]*") .. " ", 1, true) then
      rows[#rows + 1] = {name, redis.call("HGET", prefix .. "record:" .. name, "revision")}
    end
  end
  return rows
end

local function move_keys(to)
  local function move(key)
    if redis.call("EXISTS", prefix .. key) == 1 then redis.call("RENAME", prefix .. key, to .. key) end
  end
  for _, name in ipairs(redis.call("SMEMBERS", prefix .. "records")) do
    for listed in pairs(cjson.decode(redis.call("HGET", prefix .. "record:" .. name, "indexes"))) do
      move("index:" .. string.match(name, "^[^:]*") .. ":" .. listed)
    end
    move("record:" .. name)
  end
  move("records")
end

-- A process of format 1 reads the mark only as it starts. So the records move out of its reach, and
-- a key of the wrong type fails each thing that it could still do: commit, acknowledge and lead.
local function shut_out_format_1()
  for _, key in ipairs({"records", "index:inbox:open", "record:lease:lead", "record:pulse:lead"}) do
    redis.call("SET", prefix .. key, "A newer Copydesk has upgraded the data.")
  end
end

local function migrate(new_format, new_id, new_prefix, left_alone, payload)
  local seen, count, writes = unpack(cjson.decode(payload))
  local found = revisions(left_alone)
  if #found ~= count then return 0 end
  for _, row in ipairs(found) do
    if seen[row[1]] ~= tonumber(row[2]) then return 0 end
  end
  -- First, as in a commit.
  redis.call("MSET", mark, new_format, id_key, new_id)
  move_keys(new_prefix)
  if format == "1" then shut_out_format_1() end
  prefix = new_prefix
  for _, change in ipairs(writes) do write(unpack(change)) end
  return 1
end

local operations = {
  scan = scan, commit = commit, probe = probe, dump = dump, revisions = revisions, migrate = migrate,
}
return operations[operation](unpack(ARGV, 7))
