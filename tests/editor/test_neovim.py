"""The set-up that the docs give, in real Neovim, against the real server."""

import os
import re
import subprocess
from pathlib import Path

from editor.scratch_repo import RATES, create_repo
from support import DOCSHIFT, require

DRIVER = """
local function until_(condition) assert(vim.wait(240000, condition, 50), "timed out") end
local function act(title)
  local tick = vim.b.changedtick
  vim.lsp.buf.code_action({ apply = true, filter = function(a) return a.title == title end })
  until_(function() return vim.b.changedtick ~= tick end)
end
vim.cmd.edit("pricing/rates.py")
until_(function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
vim.fn.search("return round")
act("Write doc comment")
vim.cmd("%s/divisor: int/factor: int/")
until_(function() return #vim.diagnostic.get(0) > 0 end)
act("Rename `divisor` to `factor` in the doc")
until_(function() return #vim.diagnostic.get(0) == 0 end)
vim.cmd.write()
"""


def test_neovim_writes_a_doc_and_fixes_one(tmp_path):
    nvim, repo = require("nvim"), create_repo(tmp_path)
    manual = (Path(__file__).parents[2] / "docs" / "guide" / "editors.md").read_text()
    (tmp_path / "init.lua").write_text(re.search(r"(?s)```lua\n(.*?)```", manual)[1])
    (tmp_path / "driver.lua").write_text(DRIVER)
    variables = {f"XDG_{name}_HOME": str(tmp_path) for name in ("CONFIG", "DATA", "STATE")}
    variables["PATH"] = os.pathsep.join([str(Path(DOCSHIFT).parent), os.environ["PATH"]])
    command = [nvim, "--headless", "-u", tmp_path / "init.lua", "-l", tmp_path / "driver.lua"]
    subprocess.run(command, cwd=repo, env=os.environ | variables, check=True, timeout=300)
    text = (repo / "pricing" / "rates.py").read_text()
    written = re.search(r'(?s)rate_per_kg: float\) -> float:\n( {4}""".+Args:.+"""\n)', text)[1]
    assert text.replace(written, "") == RATES.replace("divisor:", "factor:")
