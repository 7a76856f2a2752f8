"""The attribution that has to travel with rendered pictures."""

from collections.abc import Iterable

from attention_ros.sim.render.furniture import entry

_CC_BY = "[CC BY 3.0](https://creativecommons.org/licenses/by/3.0/)"
_CC0 = "[CC0](https://creativecommons.org/publicdomain/zero/1.0/)"
_TERMS = {
    "BlendSwap-CC-0": _CC0,
    "BlendSwap-CC-BY": f"© its creator, from Blend Swap, {_CC_BY}",
    "KatorLegaz": "© Andrew Kator & Jennifer Legaz, [CC BY 3.0 US](https://creativecommons.org/licenses/by/3.0/us/)",
    "Scopia": f"© Scopia Visual Interfaces Systems and Emmanuel Puybaret / eTeks, {_CC_BY}",
}
_HEADING = f"""# Credits

These pictures were rendered by the attention_ros simulator and show no real person.
The bodies are from Anny (© NAVER Corp., Apache-2.0), whose MakeHuman assets are {_CC0}.
The furniture is from [Sweet Home 3D](https://www.sweethome3d.com)'s libraries, resized and in some cases recoloured.

| model | creator | terms |
|---|---|---|
"""


def credits(meshes: Iterable[str]) -> str:
    """As Markdown."""
    entries = [(entry(name), _TERMS[name.split("/")[0]]) for name in set(meshes) if "/" in name]
    return _HEADING + "".join(sorted({f"| {one['name']} | {one['creator']} | {terms} |\n" for one, terms in entries}))
