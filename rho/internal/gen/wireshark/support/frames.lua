-- The two frame formats. Each reader takes the bytes between two zeros, and returns a frame, or nil and a key of REASONS.

---@class Frame
---@field format integer
---@field plain string the frame unpacked
---@field id_at integer
---@field tx_at integer?
---@field payload_at integer
---@field payload_size integer

local BAD_COBS, SHORT, BAD_LENGTH, BAD_CHECK, ZERO_ID, TOO_LARGE, CUT_OFF, BAD_PACKING, BAD_HEAD, NEWER = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
local LARGEST_PLAIN = 65535 + 9

---@param line string
---@return Frame?, integer?
local function read_format1(line)
  local runs, at = {}, 1
  while at <= #line do
    local code = line:byte(at)
    if code == 0 or at + code - 1 > #line then return nil, BAD_COBS end
    runs[#runs + 1] = line:sub(at + 1, at + code - 1)
    at = at + code
    if code < 255 and at <= #line then runs[#runs + 1] = "\0" end
  end
  local plain = table.concat(runs)
  if #plain < 8 then return nil, SHORT end
  if load_number(plain, 4, 2) ~= #plain - 8 then return nil, BAD_LENGTH end
  local low, high = 0, 0
  for i = 1, #plain - 2 do
    low = (low + plain:byte(i)) % 255
    high = (high + low) % 255
  end
  if load_number(plain, #plain - 2, 2) ~= high * 256 + low then return nil, BAD_CHECK end
  if load_number(plain, 0, 2) == 0 then return nil, ZERO_ID end
  return { format = 1, plain = plain, id_at = 0, tx_at = 2, payload_at = 6, payload_size = #plain - 8 }
end

local CRC_TABLE = {}
for byte = 0, 255 do
  local crc = byte
  for _ = 1, 8 do
    crc = bit.bxor(bit.rshift(crc, 1), bit.band(crc, 1) == 1 and 0xEDB88320 or 0)
  end
  CRC_TABLE[byte] = crc
end

---@param bytes string
---@param size integer
---@return number
local function crc32(bytes, size)
  local crc = bit.bnot(0)
  for i = 1, size do
    crc = bit.bxor(CRC_TABLE[bit.band(bit.bxor(crc, bytes:byte(i)), 0xFF)], bit.rshift(crc, 8))
  end
  return bit.bnot(crc) % 0x100000000
end

---@param line string
---@return Frame?, integer?
local function read_format2(line)
  local groups, at, size = {}, 1, 0
  while at <= #line do
    local code = line:byte(at)
    local count, zeros = bit.rshift(code, 3), code % 8
    if count == 0 then zeros = bit.lshift(4, zeros) end
    if code == 0 or at + count > #line then return nil, BAD_PACKING end
    groups[#groups + 1] = line:sub(at + 1, at + count) .. ("\0"):rep(zeros)
    at, size = at + count + 1, size + count + zeros
    if size > LARGEST_PLAIN then return nil, TOO_LARGE end
  end
  local plain = table.concat(groups)
  if size < 7 then return nil, SHORT end
  if load_number(plain, size - 4, 4) ~= crc32(plain, size - 4) then return nil, BAD_CHECK end
  local head = plain:byte(1)
  if head >= 0xC0 then return nil, NEWER end
  if head < 0x40 then return nil, BAD_HEAD end
  local frame = { format = 2, plain = plain, id_at = 1, payload_at = 3 }
  if head >= 0x80 then
    if size < 9 then return nil, SHORT end
    if load_number(plain, 3, 2) == 0 then return nil, BAD_HEAD end
    frame.tx_at, frame.payload_at = 3, 5
  end
  frame.payload_size = size - 4 - frame.payload_at
  return frame
end
