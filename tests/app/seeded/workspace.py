"""Writes kernels as one Kiln workspace, with one source file."""

import json


def launch_step(kernel):
    arguments = [{"local": a.count} if a.space == "local" else a.name for a in kernel.arguments]
    step = {"launch": kernel.name, "global": kernel.launch.size, "local": kernel.launch.local, "args": [0, *arguments]}
    if kernel.launch.offset:
        step["offset"] = kernel.launch.offset
    return step


def buffers(kernel):
    return {a.name: {"type": a.type, "shape": [a.count]} | ({"init": {"values": a.values}} if a.values else {})
            for a in kernel.arguments if a.space != "local"}


def write(kernels, folder):
    """Returns the workspace's path, and for each kernel's name, the number of source lines before its own."""
    stem = kernels[0].name if len(kernels) == 1 else f"seeds_{kernels[0].seed}_to_{kernels[-1].seed}"
    source, starts = "", {}
    for kernel in kernels:
        starts[kernel.name] = source.count("\n")
        source += kernel.source + "\n"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{stem}.cl").write_text(source)
    path = folder / f"{stem}.kiln"
    path.write_text(json.dumps({
        "format": 1,
        "programs": {"main": {"sources": [f"{stem}.cl"]}},
        "buffers": {name: buffer for kernel in kernels for name, buffer in buffers(kernel).items()},
        "steps": [launch_step(kernel) for kernel in kernels]}) + "\n")
    return path, starts
