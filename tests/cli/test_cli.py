import subprocess
import sys
import tomllib

import pytest

from alqa.cli import main, parser
from tests.support import ROOT

(COMMANDS,) = (action.choices for action in parser()._actions if action.dest == "command")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as raised:
        main([command, "--help"])
    assert raised.value.code == 0
    assert capsys.readouterr().out.startswith(f"usage: alqa {command} ")


def test_help_and_version_as_a_user_types_them():
    def printed(option):
        return subprocess.check_output([sys.executable, "-m", "alqa", option], cwd=ROOT, text=True)

    text = " ".join(printed("--help").split())
    assert all(command in text for command in COMMANDS) and "95% intervals" in text
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert printed("--version") == f"alqa {version}\n"
