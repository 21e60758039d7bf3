-- Does what a user would, with Neovim's own commands, and prints what it sees.
local function await(what, condition)
  if not vim.wait(60000, condition, 10) then
    error("never saw " .. what)
  end
end

local function see(...)
  io.stdout:write(table.concat({ ... }, " "), "\n")
end

-- Neovim keeps the hints of an earlier text until the server has answered for this one.
local last_hint
local function see_new_hint()
  local function first()
    local found = vim.lsp.inlay_hint.get({ bufnr = 0 })[1]
    return found and found.inlay_hint.label
  end
  await("a new hint", function() return first() and first() ~= last_hint end)
  last_hint = first()
  see("hint:", last_hint)
end

local function session()
  vim.cmd.edit("products/rover/rover.rho")
  await("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
  see_new_hint()

  vim.cmd([[%substitute/gains: f32/gains: float/]])
  await("a diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
  local found = vim.diagnostic.get(0)[1]
  see("diagnostic:", vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1], found.message)
  see_new_hint()

  vim.lsp.buf.code_action({ apply = true })
  await("the fix", function() return #vim.diagnostic.get(0) == 0 end)
  see("fixed:", vim.api.nvim_get_current_line())
  see_new_hint()

  vim.fn.search([[v1\.\zsSpeed]])
  vim.lsp.buf.definition()
  await("the jump", function() return vim.fn.expand("%:t") == "units.rho" end)
  see("definition:", vim.fn.expand("%:t"), vim.fn.line("."), vim.fn.expand("<cword>"))

  await("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
  vim.lsp.buf.rename("Pace")
  await("the rename", function() return vim.fn.expand("<cword>") == "Pace" end)
  vim.cmd.wall()
end

vim.api.nvim_create_autocmd("VimEnter", {
  callback = vim.schedule_wrap(function()
    local ok, failure = pcall(session)
    if not ok then
      io.stderr:write(failure, "\n")
      vim.cmd.cquit()
    end
    vim.cmd.qall()
  end),
})
