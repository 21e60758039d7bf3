-- The ways in: the packets of a capture by `rho protocol monitor`, and a TCP stream.

local DAMAGE, UP, DOWN = 3, 4, 5

---@param frame Frame
---@return string
local function show_frame(tree, frame)
  local tvb, id = new_tvb(frame.plain, "Unpacked frame"), load_number(frame.plain, frame.id_at, 2)
  tree:add(common.format, frame.format):set_generated()
  if frame.format == 2 then tree:add(common.seq, tvb(0, 1)) end
  tree:add_le(common.id, tvb(frame.id_at, 2))
  local tx_id = frame.tx_at and load_number(frame.plain, frame.tx_at, 2) or 0
  tree:add(common.tx_id, tvb(frame.tx_at or 0, frame.tx_at and 2 or 0), tx_id)
  local payload = frame.plain:sub(frame.payload_at + 1, frame.payload_at + frame.payload_size)
  local info = id == 0 and show_own(tree, tvb, frame.payload_at, payload) or show_payload(tree, tvb, id, frame.payload_at, payload)
  return tx_id == 0 and info or ("tx=%d %s"):format(tx_id, info)
end

---@param reason integer
---@return string
local function show_damage(tree, range, reason)
  local why = REASONS[reason] or REASONS[0]
  tree:add(common.damage, range, reason):add_proto_expert_info(damaged, why)
  tree:add(common.noise, range)
  return ("%d bytes, %s: %s"):format(range:len(), why, printable(range:bytes():raw()))
end

function rho.dissector(tvb, pinfo, root)
  local bytes = tvb:raw()
  local header_size, kind, from, reason = bytes:byte(1, 4)
  if not reason or header_size > #bytes or not SIDES[from] then return 0 end
  local tree, range, data = root:add(rho, tvb()), tvb(header_size, #bytes - header_size), bytes:sub(header_size + 1)
  local info = "a record of a later release"
  if kind == UP or kind == DOWN then
    info = kind == UP and "connected" or "disconnected: " .. printable(data)
    tree:add(common.state, tvb(1, 1), info)
  elseif kind >= 1 and kind <= DAMAGE then
    pinfo.cols.src, pinfo.cols.dst = SIDES[from], SIDES[1 - from]
    tree:add(common.from, tvb(2, 1))
    local frame
    if kind ~= DAMAGE then frame, reason = (kind == 1 and read_format1 or read_format2)(data) end
    info = frame and show_frame(tree, frame) or show_damage(tree, range, reason)
  end
  pinfo.cols.protocol, pinfo.cols.info = "RHO", info
  return #bytes
end

local stream = Proto("rho_tcp", "Rho link over TCP")

function stream.dissector(tvb, pinfo, root)
  local bytes, infos = tvb:raw(), {}
  for first, line, after in bytes:gmatch("()([^\0]+)()") do
    if after > #bytes and pinfo.can_desegment > 0 and #line <= 2 * LARGEST_PLAIN then
      pinfo.desegment_offset, pinfo.desegment_len = first - 1, DESEGMENT_ONE_MORE_SEGMENT
      break
    end
    -- Format 2 has the stronger check, so it is tried first.
    local range, frame, reason = tvb(first - 1, #line), read_format2(line)
    if not frame and reason ~= NEWER then frame, reason = read_format1(line) end
    if after > #bytes then frame, reason = nil, CUT_OFF end
    local tree = root:add(rho, range)
    infos[#infos + 1] = frame and show_frame(tree, frame) or show_damage(tree, range, reason)
  end
  if #infos > 0 then pinfo.cols.protocol, pinfo.cols.info = "RHO", table.concat(infos, "; ") end
  return #bytes
end

DissectorTable.get("tcp.port"):add_for_decode_as(stream)

return add_types
