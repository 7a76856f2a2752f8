"""How far DDS reaches, and the Fast DDS profile that our nodes use unless the user has one."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_PROFILE, _OLD_PROFILE = "FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE"
_SHUT_OUT_OTHERS = "ATTENTION_ROS_LOCAL_ONLY"


def keep_local() -> None:
    """Keeps every ROS node that this process starts from now on to this machine."""
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    os.environ[_SHUT_OUT_OTHERS] = "1"
    for name in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER"):
        os.environ.pop(name, None)
    if os.environ.get("ROS_DISTRO") == "humble":
        os.environ["ROS_LOCALHOST_ONLY"] = "1"


def _stays_local() -> bool:
    by_range = os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE") in ("LOCALHOST", "OFF")
    return os.environ.get("ROS_LOCALHOST_ONLY") == "1" or (by_range and os.environ.get("ROS_DISTRO") != "humble")


def _user_has_chosen() -> bool:
    if any(os.environ.get(name) for name in (_PROFILE, _OLD_PROFILE, "FASTDDS_BUILTIN_TRANSPORTS")):
        return True
    return any(Path(f"DEFAULT_{name}_PROFILES.xml").exists() for name in ("FASTDDS", "FASTRTPS"))


@contextmanager
def our_profile(sends_pictures: bool) -> Iterator[None]:
    """Applies to a node that is created inside it."""
    if _user_has_chosen():
        yield
        return
    # Told to stay on this machine, ROS adds a UDP transport that does; one of ours could reach further.
    transports = ("memory",) if _stays_local() else ("memory", "network")
    template = Path(__file__).with_name("fastdds_profile.xml").read_text("utf-8")
    profile = template.format(
        # Fast DDS's own segment is 512 KB, less than one picture, so it loses most of them.
        segment_bytes=(32 if sends_pictures else 2) << 20,
        transports="".join(f"<transport_id>{name}</transport_id>" for name in transports),
        # The discovery range alone lets in any machine that names this one as a static peer.
        ignored="FILTER_DIFFERENT_HOST" if os.environ.get(_SHUT_OUT_OTHERS) else "NO_FILTER",
    )
    variable = _OLD_PROFILE if os.environ.get("ROS_DISTRO") in ("humble", "iron", "jazzy") else _PROFILE
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".xml") as file:
        print(profile, file=file, flush=True)
        os.environ[variable] = file.name
        try:
            yield
        finally:
            del os.environ[variable]
