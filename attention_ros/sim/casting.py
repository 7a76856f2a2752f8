"""Draws what an episode is about, and has one or two people act it out."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.random import Generator

from attention_ros.sim import idling
from attention_ros.sim.actor import Actor
from attention_ros.sim.body import Body
from attention_ros.sim.chance import pick
from attention_ros.sim.director import Director
from attention_ros.sim.floor import Floor
from attention_ros.sim.item import Item
from attention_ros.sim.props import clutter
from attention_ros.sim.room import Room
from attention_ros.sim.space import length
from attention_ros.sim.stage import Stage
from attention_ros.sim.tasks import repertoire
from attention_ros.sim.walking import get_up, place_on, sit

Posture = Literal["standing", "seated", "wheelchair"]


@dataclass(frozen=True)
class Plot:
    """It is drawn before the room is, so that what is hard to stage is no rarer than the rest."""

    room: str
    tasks: tuple[str, ...]
    posture: Posture
    companion: bool = False

    @classmethod
    def draw(cls, rng: Generator, task: str | None = None) -> Plot:
        """A task that is asked for by name is done alone, and is the only one."""
        first = task or _draw_task(rng)
        room = pick(rng, repertoire().tasks[first].rooms)
        posture: Posture = "seated" if rng.random() < repertoire().tasks[first].seated else "standing"
        plot = cls(room, (first,), "wheelchair" if rng.random() < 0.1 else posture)
        if task:
            return plot
        if len(repertoire().tasks[first].steps) <= 3 and rng.random() < 0.7:
            plot = replace(plot, tasks=(first, _draw_task(rng, room, plot.posture == "seated")))
        return replace(plot, companion=rng.random() < 0.18)


def _draw_task(rng: Generator, room: str | None = None, seated: bool = False) -> str:
    tasks = repertoire().tasks
    weights = np.array([t.weight * (room in (None, *t.rooms)) * (t.seated if seated else 1) for t in tasks.values()])
    return str(rng.choice(list(tasks), p=weights / weights.sum()))


def act(rng: Generator, plot: Plot, room: Room) -> list[Actor]:
    """The main person comes first. A companion stays in one place, so that the other can plan a way around them."""
    stages, directors = [], []
    if plot.companion:
        stages.append(_enter(rng, room, pick(rng, ("seated", "seated", "standing")), []))
        if not stages[0].mobile:
            directors.append(Director(stages[0], _draw_task(rng, room.name, seated=True)))
    main = _enter(rng, room, plot.posture, [stage.actor for stage in stages])
    directors += [Director(main, task) for task in plot.tasks]
    clutter(main)

    for director in directors:
        if rng.random() < 0.35 and len(plot.tasks) > 1:
            idling.idle(director.stage)
        idling.wait(director.stage, rng.uniform(0.4, 1.2))
        director.perform()
    if rng.random() < 0.4:
        _change_posture(main)
    idling.wait(main, rng.uniform(0.6, 1.5))
    for stage in stages:
        while stage.actor.now_s < main.actor.now_s:
            pick(rng, (idling.wait, idling.gesture))(stage)
    return [stage.actor for stage in (main, *stages)]


def _enter(rng: Generator, room: Room, posture: Posture, others: list[Actor]) -> Stage:
    taken_xy = [other.ahead((forward_m, 0, 0))[:2] for other in others for forward_m in (0, 0.3)]
    floor = Floor(room, 0.44 if posture == "wheelchair" else 0.24, taken_xy)
    seat, xy = None, rng.choice(floor.places[floor.spare_m >= np.median(floor.spare_m)])
    if posture == "seated":
        seats = room.named("chair", "armchair") + 2 * room.named("couch")
        seat = pick(rng, [seat for seat in seats if all(seat is not other.seat for other in others)])
        xy = place_on(seat, rng.uniform(-1, 1))
    actor = Actor(rng, Body.draw(rng), xy, seat.yaw if seat else rng.uniform(-np.pi, np.pi))
    stage = Stage(room, floor, actor)
    if posture != "standing":
        sit(actor, seat or Item.draw(rng, "wheelchair"), xy, 0.1)
        if seat:
            idling.settle_hands(stage)
    idling.wait(stage, actor.begin_s)
    return stage


def _change_posture(stage: Stage) -> None:
    """Gets up and walks off, or goes and sits down, where a seat has free floor in front of it."""
    actor, floor = stage.actor, stage.floor
    if actor.wheeled:
        return
    if actor.seat:
        front = actor.ahead((0.41, 0, 0))[:2]
        if actor.seat.name != "chair" and length(floor.nearest(front) - front) < 0.25:
            stage.note("stand_up", "none")
            get_up(actor)
            idling.wander(stage)
        return
    for seat in stage.room.named("armchair"):
        xy = place_on(seat, 0)
        front = xy + 0.41 * np.array((np.cos(seat.yaw), np.sin(seat.yaw)))
        if length(floor.nearest(front) - front) < 0.15:
            stage.note("walk", "none")
            stage.walk(floor.route(actor.xy, front), seat.yaw)
            stage.note("sit_down", "none")
            sit(actor, seat, xy, actor.seconds(1.4, 2.0))
