"""Photographs as examples for the held head, model-labelled by DETR. Part of attention_recipe.py.

The clips show 35 groups of people, and a head fitted to them alone learns their rooms. Photographs add thousands of
hands. The folders are pictures of people from COCO, and Stanford 40's, whose names begin with their action.
"""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from attention_ros import geometry
from attention_ros.attention.classes import KINDS, kind_of
from attention_ros.perception.patches import Backbone
from attention_ros.perception.yolo import Yolo, strongest
from attention_ros.scene import Frame, Label, Objects, Observation, People
from attention_ros.settings import Settings
from attention_ros.training.held_examples import examples_from

HANDLED = ("vessel", "gadget", "food", "reading", "load", "sport", "appliance", "door")
NOT_IN_HAND = ("backpack", "surfboard", "skateboard", "snowboard")
# With these in view, hands are on poles, reins or handlebars, which DETR does not box.
STEERED = {"skis", "bicycle", "motorcycle", "horse", "kite", "boat"}
# The kinds that an action makes likely enough for a weaker detection to count. None is for empty hands.
ACTIONS = {
    **dict.fromkeys(("drinking", "pouring_liquid"), ("vessel",)),
    **dict.fromkeys(("phoning", "texting_message", "taking_photos", "brushing_teeth"), ("gadget",)),
    **dict.fromkeys(("cooking", "cutting_vegetables", "washing_dishes"), ("vessel", "gadget")),
    **dict.fromkeys(("reading", "writing_on_a_book", "using_a_computer"), ("reading",)),
    **dict.fromkeys(("applauding", "waving_hands", "running", "jumping"), None),
}
VIEWS = 2
TEACHER_TORSO_PX, TEACHER_SIDES_PX = 130, (384, 544)
MEAN, SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Photo(NamedTuple):
    path: Path
    people: People
    objects: Objects


def action_of(path):
    return path.stem.rpartition("_")[0]


def taught(folder):
    """The photographs in which someone is large enough and shows a hand, with what DETR finds in them."""
    import torch
    from transformers import DetrForObjectDetection

    detr = DetrForObjectDetection.from_pretrained("facebook/detr-resnet-50").eval()
    detr.to(memory_format=torch.channels_last)
    pose = Yolo("yolo11n-pose", "pose", Settings())
    for path in sorted(path for path in folder.rglob("*.jpg") if action_of(path) in ("", *ACTIONS)):
        bgr = cv2.imread(str(path))
        found = pose.whole(bgr, 0.6, 416)
        found = found.take(strongest(found.xyxy, found.scores, 0.6))
        clear = found.extras[:, geometry.WRISTS, 2].max(axis=1) > 0.7
        found = found.take(clear & (geometry.body_scale(found.extras, found.xyxy) > 45))
        if len(found.scores):
            torso_px = geometry.body_scale(found.extras, found.xyxy).min()
            zoom = np.clip(TEACHER_TORSO_PX / torso_px, *np.divide(TEACHER_SIDES_PX, max(bgr.shape)))
            rgb = (cv2.resize(bgr, None, fx=zoom, fy=zoom)[..., ::-1] / 255 - MEAN) / SPREAD
            with torch.inference_mode():
                output = detr(pixel_values=torch.tensor(rgb[None]).float().permute(0, 3, 1, 2))
            scores, classes = output.logits[0].softmax(dim=1)[:, :-1].max(dim=1)
            xywh = output.pred_boxes[0].numpy() * (bgr.shape[1::-1] * 2)
            names = tuple(detr.config.id2label[number] for number in classes.tolist())
            objects = Objects(("",) * len(names), names, geometry.boxes_around(xywh[:, :2], xywh[:, 2:] / 2), scores)
            people = People(("",) * len(found.scores), found.xyxy, found.scores, found.extras)
            yield Photo(path, people, objects[objects.scores > 0.2])


def labelled(photo):
    """Each person with a sure thing at a palm, or surely none near either, as the person and what they hold."""
    objects, action = photo.objects, action_of(photo.path)
    names = np.array(objects.labels)
    if STEERED & set(names[objects.scores > 0.7]):
        return
    kinds = np.array([(*KINDS, "")[kind_of(name)] for name in names])
    handled = np.isin(kinds, HANDLED)
    sure = handled & ~np.isin(names, NOT_IN_HAND)
    sure &= objects.scores > np.where(np.isin(kinds, ACTIONS.get(action) or ()), 0.5, 0.85)
    for row, keypoints in enumerate(photo.people.keypoints):
        torso_px, palms = geometry.body_scale(keypoints, photo.people.xyxy[row]), geometry.hands(keypoints)
        palms = palms[palms[:, 2] > 0.6, :2]
        gaps = geometry.gaps(objects.xyxy[:, None], palms).min(axis=1) / torso_px
        held = (
            sure
            & (gaps < np.where(kinds == "reading", 0.2, 0.07))
            & (geometry.areas(objects.xyxy) < 2.25 * torso_px**2)
        )
        off_centre = np.linalg.norm(geometry.centres(objects.xyxy[held])[:, None] - palms, axis=-1).min(axis=1)
        near = (handled | np.isin(names, ("dog", "cat"))) & (gaps < 0.45)
        if held.any() and ACTIONS.get(action, ()) is not None:
            yield photo.people[[row]], objects[held][np.argsort(off_centre)[:2]]
        elif len(palms) == 2 and not near.any() and ACTIONS.get(action) is None:
            yield photo.people[[row]], Objects.empty()


def as_footage(bgr, torso_px, rng):
    """As small and as compressed as a person is in a home video, but at the same size."""
    zoom = min(rng.uniform(40, 110) / torso_px, 1)
    small = cv2.resize(bgr, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    _, jpeg = cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 90))))
    return cv2.resize(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), bgr.shape[1::-1])


def examples_of(photos):
    """A list of examples for each labelled person."""
    backbone, rng = Backbone(Settings()), np.random.default_rng(0)
    for photo in photos:
        for person, held in labelled(photo):
            bgr, torso_px = cv2.imread(str(photo.path)), geometry.body_scale(person.keypoints, person.xyxy)[0]
            frames = [Frame(index, 0, as_footage(bgr, torso_px, rng)) for index in range(VIEWS)]
            seen = [(frame, Observation(frame.index, 0, frame.size, person)) for frame in frames]
            labels = [Label(index, person.xyxy[0], "use" if len(held) else "none", held) for index in range(VIEWS)]
            yield list(examples_from(seen, labels, backbone, 1, rng))
