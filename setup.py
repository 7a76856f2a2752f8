from pathlib import Path

from setuptools import find_namespace_packages, setup

NAME = "attention_ros"
ROOT = Path(__file__).resolve().parent
DATA_SUFFIXES = ("glsl", "gz", "html", "j2", "json", "md", "mp4", "msg", "npz", "onnx", "xml", "yaml")
ROS_MESSAGES = ("diagnostic", "geometry", "sensor", "std", "visualization")


def shared(folder: str) -> tuple[str, list[str]]:
    return f"share/{NAME}/{folder}", sorted(f"{folder}/{file.name}" for file in (ROOT / folder).glob("*.*"))


setup(
    name=NAME,
    version="0.1.0",
    description="Tells a care robot which object a person is walking to, reaching for or using",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_namespace_packages(include=[NAME, f"{NAME}.*"], exclude=["*.__pycache__"]),
    package_data={"": [f"*.{suffix}" for suffix in DATA_SUFFIXES]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        *map(shared, ("launch", "config", "examples")),
    ],
    install_requires=(ROOT / "requirements.txt").read_text("utf-8").splitlines(),
    extras_require={
        # Only where ROS is not installed; on a robot it comes from the system.
        "ros": ["ros-rclpy~=9.1.2", "ros-rmw-fastrtps-cpp", *(f"ros-{kind}-msgs~=5.5.1" for kind in ROS_MESSAGES)],
        "sim": ["anny~=0.6.2", "moderngl", "trimesh"],
        "dev": ["hypothesis", "mypy", "psutil", "pytest", "pytest-xdist", "ruff", "types-PyYAML"],
    },
    entry_points={
        "console_scripts": [
            f"attention-ros = {NAME}.cli:main",
            f"attention-ros-plan = {NAME}.nodes.launch_plan:main",
            f"attention-ros-node = {NAME}.nodes.main:main",
        ]
    },
)
