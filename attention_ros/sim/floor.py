"""Where a person can stand, and the way from one place to another."""

import numpy as np
from scipy.ndimage import distance_transform_edt, gaussian_filter1d, label
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from attention_ros.scene import Array
from attention_ros.sim.chance import DeadEndError
from attention_ros.sim.room import Room
from attention_ros.sim.space import length

_CELL_M = 0.07
_PERSON_M = 0.45
_ELBOW_ROOM_M = 0.1


class Floor:
    """A grid of the places that a body of this radius can get to, keeping clear of the people at `others_xy`."""

    def __init__(self, room: Room, radius_m: float, others_xy: list[Array]) -> None:
        self._xy = np.stack(np.meshgrid(*(np.arange(0, side, _CELL_M) for side in room.size_m[:2]), indexing="ij"), -1)
        clearance = room.clearance_m(self._xy)
        for item in room.furniture:
            if item.position[2] == 0 and item.top_m > 1.2:
                clearance = np.minimum(clearance, item.distance_m(self._xy) - _ELBOW_ROOM_M)
        for xy in others_xy:
            clearance = np.minimum(clearance, length(self._xy - xy) - _PERSON_M)
        regions, count = label(clearance > radius_m)
        if not count:
            raise DeadEndError("no free floor")
        self._free = regions == 1 + np.bincount(regions.ravel())[1:].argmax()
        self._nearest = distance_transform_edt(~self._free, return_distances=False, return_indices=True)
        self.places = self._xy[self._free]
        self.spare_m = clearance[self._free] - radius_m
        self._numbers = np.full(self._free.shape, -1)
        self._numbers[self._free] = np.arange(len(self.places))
        self._graph = self._link_neighbours()

    def _link_neighbours(self) -> csr_array:
        starts = np.arange(len(self.places))
        steps = np.array([(0, 1), (1, 0), (1, 1), (1, -1), (2, 1), (1, 2), (2, -1), (1, -2)])
        i, j = (np.argwhere(self._free)[:, None] + steps).transpose(2, 0, 1)
        ends = np.pad(self._numbers, 2, constant_values=-1)[i + 2, j + 2]
        costs = length(steps) * (1 + 2 * np.exp(-self.spare_m / 0.12))[:, None]
        linked = ends >= 0
        return csr_array((costs[linked], (np.nonzero(linked)[0], ends[linked])), shape=(len(starts),) * 2)

    def _cell(self, xy: Array) -> tuple[Array, Array]:
        cell = np.clip(np.rint(xy / _CELL_M).astype(int), 0, np.array(self._free.shape) - 1)
        return cell[..., 0], cell[..., 1]

    def nearest(self, xy: Array) -> Array:
        """The free place closest to each of (..., 2)."""
        return self._xy[tuple(self._nearest[(slice(None), *self._cell(xy))])]

    def route(self, start_xy: Array, end_xy: Array) -> Array:
        """A smooth line (N, 2) that gives furniture a berth where there is room to."""
        first, last = (int(self._numbers[self._cell(self.nearest(xy))]) for xy in (start_xy, end_xy))
        _, towards = dijkstra(self._graph, directed=False, indices=last, return_predecessors=True)
        cells = [first]
        while cells[-1] != last:
            cells.append(towards[cells[-1]])
        line = np.array([*[start_xy] * 5, *self.places[cells[1:-1]], *[end_xy] * 5])
        return gaussian_filter1d(line, 1.3, axis=0, mode="nearest", truncate=3)
