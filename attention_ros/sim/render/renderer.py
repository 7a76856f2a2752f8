"""Draws an episode with OpenGL, without a display."""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from attention_ros.errors import UserError
from attention_ros.scene import Array, Frame
from attention_ros.sim.camera import NEAR_M, SIZE, TO_OPTICAL, Camera
from attention_ros.sim.episode import Episode
from attention_ros.sim.item import Item
from attention_ros.sim.render import furniture
from attention_ros.sim.render.cache import Arrays, library
from attention_ros.sim.render.figure import Figure
from attention_ros.sim.render.sensor import Sensor
from attention_ros.sim.render.shell import shell
from attention_ros.sim.space import affine, rotation

_FAR_M = 12.0
_SHADOW_PX = 1024
_LAMP_ABOVE_CEILING_M = 1.2


def frames(episode: Episode, numbers: Iterable[int] | None = None) -> Iterator[Frame]:
    """The frames as an RGB-D camera would give them."""
    sensor = Sensor(episode.seed)
    with closing(Renderer(episode)) as renderer:
        for number in range(len(episode)) if numbers is None else numbers:
            bgr, depth_m = sensor.capture(number, *renderer.draw(number))
            yield Frame(number, episode.stamp_ns(number), bgr, "camera", depth_m, episode.camera.intrinsics)


def open_context() -> Any:
    moderngl = library("moderngl")
    # Torch loads triton when it pleases, and the process crashes if Mesa's copy of LLVM was loaded first.
    with suppress(ImportError):
        importlib.import_module("triton")
    try:
        return moderngl.create_context(standalone=True, backend="egl")
    except Exception as error:  # glcontext raises nothing more specific
        remedy = "run `sudo apt install libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri`"
        raise UserError(f"rendering needs OpenGL through EGL ({error}); {remedy}") from None


def _to_clip(position: Array, axes: Array, zoom: tuple[float, float]) -> Array:
    """Clip space has y down, so that rows are read back from the top."""
    projection = np.diag((*zoom, (_FAR_M + NEAR_M) / (_FAR_M - NEAR_M), 0))
    projection[2, 3], projection[3, 2] = -2 * _FAR_M * NEAR_M / (_FAR_M - NEAR_M), 1
    return projection @ np.linalg.inv(affine(position, axes))


class _Drawable:
    def __init__(self, gl: Any, program: Any, mesh: Arrays) -> None:
        self.buffer = gl.buffer(mesh["vertices"])
        layout = [(self.buffer, "3f 3f 2f 3f", "position", "normal", "uv", "colour")]
        self._array = gl.vertex_array(program, layout, gl.buffer(mesh["faces"]))
        self._ends = 3 * mesh["ends"]
        self._textures = [gl.texture(picture.shape[:2], 3, picture.tobytes()) for picture in mesh["textures"][1:]]
        for texture in self._textures:
            texture.build_mipmaps()
            texture.filter = gl.LINEAR_MIPMAP_NEAREST, gl.LINEAR
        self._textures.insert(0, gl.texture((1, 1), 3, b"\xff\xff\xff"))
        self._textures[0].filter = gl.NEAREST, gl.NEAREST

    def draw(self) -> None:
        for texture, first, end in zip(self._textures, (0, *self._ends), self._ends, strict=False):
            if end > first:
                texture.use(0)
                self._array.render(vertices=int(end - first), first=int(first))


class Renderer:
    """With a still camera, everything that stays put is drawn once and copied under each frame."""

    def __init__(self, episode: Episode) -> None:
        self._episode = episode
        meshes = {item.model.mesh: furniture.mesh(item.model.mesh) for item in episode.paths}
        rng = np.random.default_rng(episode.seed)
        self._figures = [Figure(rng, pose) for pose in episode.poses]

        gl = self._gl = open_context()
        gl.enable(gl.DEPTH_TEST)
        program = self._program = gl.program(
            *(Path(__file__).with_name(f"{stage}.glsl").read_text() for stage in ("vertex", "fragment"))
        )
        self._meshes = {name: _Drawable(gl, program, mesh) for name, mesh in meshes.items()}
        self._skins = [_Drawable(gl, program, figure.mesh) for figure in self._figures]
        self._shell = _Drawable(gl, program, shell(np.random.default_rng(episode.room.layout), episode.room.size_m))
        self._moving = [item for item, path in episode.paths.items() if len(path.position) > 1]
        self._still = [item for item in episode.paths if item not in self._moving]
        self._canvas, self._background = (gl.simple_framebuffer(SIZE) for _ in range(2))
        self._cast_shadows(episode.room.size_m * (*rng.uniform(0.35, 0.65, 2), 1) + (0, 0, _LAMP_ABOVE_CEILING_M))
        if episode.camera.still:
            self._draw_room(self._background, episode.camera)

    def close(self) -> None:
        self._gl.release()

    def draw(self, frame: int) -> tuple[Array, Array]:
        """Exact BGR (H, W, 3) and depth in metres (H, W)."""
        camera = self._episode.camera.at(slice(frame, frame + 1))
        if self._episode.camera.still:
            self._gl.copy_framebuffer(self._canvas, self._background)
            self._canvas.use()
        else:
            self._draw_room(self._canvas, camera)
        for item in self._moving:
            self._draw_item(item, frame)
        self._place(np.eye(4), np.ones(3))
        for figure, skin in zip(self._figures, self._skins, strict=True):
            skin.buffer.write(figure.vertices(frame))
            skin.draw()
        rgba = np.frombuffer(self._canvas.read(components=4), np.uint8).reshape(*SIZE[::-1], 4)
        z = np.frombuffer(self._canvas.read(components=1, attachment=-1, dtype="f4"), "f4").reshape(SIZE[::-1])
        return cv2.cvtColor(rgba, cv2.COLOR_RGBA2BGR), _FAR_M * NEAR_M / (_FAR_M - z * (_FAR_M - NEAR_M))

    def _set(self, **uniforms: Array) -> None:
        for name, value in uniforms.items():
            self._program[name].write(value.T.astype("f4").tobytes())

    def _place(self, to_world: Array, tint: Array) -> None:
        self._set(to_world=to_world, normal_to_world=np.linalg.inv(to_world[:3, :3]).T, tint=tint)

    def _draw_item(self, item: Item, frame: int = 0) -> None:
        path = self._episode.paths[item]
        self._place(affine(path.position[frame], path.axes[frame] * item.size), item.colour)
        self._meshes[item.model.mesh].draw()

    def _cast_shadows(self, lamp: Array) -> None:
        to_lamp = _to_clip(lamp, rotation(0, np.pi / 2) @ TO_OPTICAL, (0.5, 0.5))
        self._set(lamp=lamp, to_lamp=to_lamp, to_clip=to_lamp)
        shadows = self._gl.depth_texture((_SHADOW_PX, _SHADOW_PX))
        shadows.repeat_x = shadows.repeat_y = False
        target = self._gl.framebuffer(depth_attachment=shadows)
        target.use()
        target.clear()
        for item in self._still:
            self._draw_item(item)
        shadows.use(1)
        self._program["shadows"] = 1

    def _draw_room(self, target: Any, camera: Camera) -> None:
        zoom = 2 * camera.focal_px / SIZE[0], 2 * camera.focal_px / SIZE[1]
        self._set(to_clip=_to_clip(camera.position[0], camera.axes[0], zoom), eye=camera.position[0])
        target.use()
        target.clear()
        for item in self._still:
            middle = camera.optical(item.point(item.middle)[None, None])
            if (middle[0, 0] @ camera.frustum.T > -np.linalg.norm(item.size) / 2).all():
                self._draw_item(item)
        self._place(np.eye(4), np.ones(3))
        self._shell.draw()
