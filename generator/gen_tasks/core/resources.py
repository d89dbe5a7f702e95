"""Where templates/ and schemas/ are: inside an installed wheel, or beside generator/ in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE if (_PACKAGE / "schemas").is_dir() else _PACKAGE.parents[1]

TEMPLATES = _ROOT / "templates"
SCHEMAS = _ROOT / "schemas"
