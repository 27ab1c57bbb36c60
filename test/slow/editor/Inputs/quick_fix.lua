-- Takes the first quick fix for the first warning, and saves all files.
local function warnings()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })
end
local function await(condition)
  assert(vim.wait(60000, condition, 20))
end

local config = { name = "wavelift", cmd = { "wavelift", "lsp" }, root_dir = vim.fn.getcwd() }
vim.lsp.buf_attach_client(0, (vim.lsp.start or vim.lsp.start_client)(config))
await(function() return #warnings() > 0 end)
local first = warnings()[1]
assert(first.code == "warp-mask" and first.source == "wavelift")
assert(vim.startswith(vim.fn.getline(first.lnum + 1):sub(first.col + 1), "__ballot_sync"))

vim.api.nvim_win_set_cursor(0, { first.lnum + 1, first.col })
vim.ui.select = function(choices, _, choose) choose(choices[1], 1) end
vim.lsp.buf.code_action()
await(function() return vim.bo.modified and #warnings() == 0 and vim.fn.isdirectory("wavelift") == 1 end)
vim.cmd("wall | qall")
