"""The passwords for Basic authentication, as at a Knox gateway.

They are in a file on the server, each under the whole address that it is for. So none is in the database or a backup,
and nothing that is typed on a page can send one elsewhere.
"""

import tomllib
from pathlib import Path

from queueconf.core.protocols.live import RequestDeclined


def password_for(address: str, file: Path) -> str:
    if not address.startswith("https://"):
        raise RequestDeclined(f"{address} would get the password unencrypted. Use https.")
    where = f"{file.name} in the server's data folder"
    missing = f"There is no password for {address}. Add this line to {where}: \"{address}\" = 'PASSWORD'"
    try:
        entries = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        raise RequestDeclined(missing) from None
    except OSError as error:
        raise RequestDeclined(f"{where} cannot be read: {error.strerror}.") from None
    except ValueError:
        # The parser's own message may quote a part of a password.
        raise RequestDeclined(f"{where} is not TOML in UTF-8. Write each line as \"ADDRESS\" = 'PASSWORD'") from None
    password = {key.rstrip("/"): value for key, value in entries.items()}.get(address)
    if not password or not isinstance(password, str):
        raise RequestDeclined(missing)
    return password
