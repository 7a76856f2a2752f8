from setuptools import find_packages, setup

setup(
    name="attention_ros",
    version="0.1.0",
    packages=find_packages(include=["attention_ros*"]),
    entry_points={"console_scripts": ["attention-ros = attention_ros.cli:main"]},
)
