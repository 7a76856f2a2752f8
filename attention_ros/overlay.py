"""Draws a result on its picture: any heat, skeletons, the stronger candidates, and what each person attends to."""

import cv2
import numpy as np

from attention_ros import geometry
from attention_ros.io.tracks import top_name
from attention_ros.scene import Array, Attention, Objects, Result

_MOST_CANDIDATES, _WEAKEST_CANDIDATE = 12, 0.1
_LONGEST_NAME = 40
_HEAT_OPACITY = 0.6
_PERSON, _CANDIDATE, _ATTENDED, _INK = (255, 200, 60), (220, 220, 220), (0, 200, 255), (0, 0, 0)

_Colour = tuple[int, int, int]


def draw(bgr: Array, result: Result) -> Array:
    """Returns a new picture; `bgr` is left as it is."""
    if (heat := heat_picture(result, (bgr.shape[1], bgr.shape[0]))) is not None:
        cover = heat * np.float32(_HEAT_OPACITY / 255)
        bgr = cv2.blendLinear(cv2.applyColorMap(heat, cv2.COLORMAP_TURBO), bgr, cover, 1 - cover)
    canvas = bgr.copy()
    scale = max(max(bgr.shape[:2]) / 640, 0.75)
    for box in stronger(result.candidates).xyxy:
        _box(canvas, box, _CANDIDATE, round(scale))
    cv2.addWeighted(canvas, 0.5, bgr, 0.5, 0, dst=canvas)
    people = result.observation.people
    for keypoints in people.keypoints:
        _skeleton(canvas, keypoints, scale)
    heads = geometry.head(people.keypoints, people.xyxy)
    for person_xyxy, head, attention in zip(people.xyxy, heads, result.attention, strict=True):
        _tag(canvas, f"person {attention.person_id[:_LONGEST_NAME]}", person_xyxy[:2], _PERSON, scale)
        _attended(canvas, head, attention, scale)
    return canvas


def heat_picture(result: Result, size: tuple[int, int]) -> Array | None:
    """Everyone's heat as one (H, W) uint8 picture, or None where there is none."""
    maps = [each.heat for each in result.attention if each.heat is not None]
    return cv2.resize((255 * np.max(maps, axis=0)).round().astype(np.uint8), size) if maps else None


def stronger(candidates: Objects) -> Objects:
    """The few candidates worth showing among dozens of weak ones."""
    rows = np.argsort(-candidates.scores, kind="stable")[:_MOST_CANDIDATES]
    return candidates[rows[candidates.scores[rows] >= _WEAKEST_CANDIDATE]]


def _skeleton(canvas: Array, keypoints: Array, scale: float) -> None:
    for start, end in geometry.bones(keypoints):
        cv2.line(canvas, _pixel(start), _pixel(end), _PERSON, round(2 * scale), cv2.LINE_AA)
    for point in keypoints[keypoints[:, 2] >= geometry.SEEN]:
        cv2.circle(canvas, _pixel(point), round(3 * scale), _PERSON, cv2.FILLED, cv2.LINE_AA)


def _attended(canvas: Array, head: Array, attention: Attention, scale: float) -> None:
    attended = attention.attended
    if not len(attended):
        return
    for box in attended.xyxy[1:]:
        _box(canvas, box, _ATTENDED, round(scale))
    top = attended.xyxy[0]
    _box(canvas, top, _ATTENDED, round(3 * scale))
    cv2.line(canvas, _pixel(head), _pixel(geometry.centres(top)), _ATTENDED, round(scale), cv2.LINE_AA)
    words = f"{attended.labels[0][:_LONGEST_NAME]} {attended.scores[0]:.2f} {top_name(attention.phase) or ''}"
    _tag(canvas, words.strip(), top[:2], _ATTENDED, scale)


def _box(canvas: Array, xyxy: Array, colour: _Colour, thickness: int) -> None:
    cv2.rectangle(canvas, _pixel(xyxy[:2]), _pixel(xyxy[2:]), colour, thickness)


def _tag(canvas: Array, text: str, corner: Array, colour: _Colour, scale: float) -> None:
    """Text on a filled strip above `corner`, moved inside the picture where it would stick out."""
    font, size, weight, pad = cv2.FONT_HERSHEY_SIMPLEX, 0.5 * scale, round(scale), round(4 * scale)
    (width, height), _ = cv2.getTextSize(text, font, size, weight)
    width, height = width + 2 * pad, height + 2 * pad
    x, y = _pixel(corner)
    x, y = max(min(x, canvas.shape[1] - width), 0), max(min(y, canvas.shape[0]), height)
    cv2.rectangle(canvas, (x, y - height), (x + width, y), colour, cv2.FILLED)
    cv2.putText(canvas, text, (x + pad, y - pad), font, size, _INK, weight, cv2.LINE_AA)


def _pixel(point: Array) -> tuple[int, int]:
    x, y = (round(min(max(value, -30_000), 30_000)) for value in point[:2].tolist())
    return x, y
