"""Calls the user's functions for Kiln. A request is a line of JSON, and a reply is a length and then JSON."""
import sys

del sys.path[0]  # The working folder must not hide a module.
sys.dont_write_bytecode = True

import ast
import inspect
import json
import linecache
import mmap
import os
import queue
import threading
import traceback
import types
from collections.abc import Callable
from typing import Any, BinaryIO

Json = dict[str, Any]
THREADED_BYTES = 1 << 24
NOT_THE_USERS = tuple({os.path.join(prefix, "lib", "") for prefix in (sys.prefix, sys.base_prefix)}) + (
    "/proc/", "/sys/", "/dev/")

modules: dict[str, types.ModuleType] = {}
files_read: set[str] = set()


class Refusal(Exception):
    """A mistake that Kiln finds, which needs no traceback."""


def is_users(path: str) -> bool:
    return not path.startswith(NOT_THE_USERS) and "-packages/" not in path and not path.endswith(".pyc")


def note_file(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and not isinstance(arguments[0], int) and arguments[2] & os.O_ACCMODE != os.O_WRONLY:
        files_read.add(os.path.abspath(os.fsdecode(arguments[0])))


def load(request: Json) -> Callable[..., Any]:
    path, text = request["path"], request["text"].encode("latin-1")
    os.chdir(request["folder"])
    if path not in modules:
        if os.path.dirname(path) not in sys.path:
            sys.path.insert(0, os.path.dirname(path))
        module = types.ModuleType(f"kiln_reference_{len(modules)}")
        module.__file__ = path
        sys.modules[module.__name__] = module
        # The editor's text may differ from the file's, and decorators such as Numba's read it.
        linecache.cache[path] = (len(text), None, text.decode(errors="replace").splitlines(True), path)
        exec(compile(text, path, "exec"), vars(module))
        modules[path] = module
    function = getattr(modules[path], request["function"], None)
    if not callable(function):
        known = [name for name, value in vars(modules[path]).items() if inspect.isfunction(value)]
        raise Refusal(f"The file has no such function. It has {', '.join(known) or 'none'}.")
    return function


def describe(function: Callable[..., Any]) -> Json:
    named = [entry for entry in inspect.signature(function).parameters.values()
             if entry.kind not in (entry.VAR_POSITIONAL, entry.VAR_KEYWORD)]
    return {"parameters": [{"name": entry.name, "optional": entry.default is not entry.empty} for entry in named]}


def mapped(form: Json, access: int) -> "np.ndarray":
    dtype = np.lib.format.descr_to_dtype(ast.literal_eval(form["dtype"]))
    shape = [*form["shape"][:-1], 4] if form["padded"] else form["shape"]
    if 0 in shape:
        return np.zeros(form["shape"], dtype)
    with open(form["memory"], "r+b") as file:
        array = np.frombuffer(mmap.mmap(file.fileno(), 0, access=access), dtype).reshape(shape)
    return array[..., :3] if form["padded"] else array


def is_bfloat16(array: "np.ndarray") -> bool:
    return array.dtype == np.dtype("V2")


def argument(form: Json) -> "np.ndarray":
    """Each array is a private mapping, so the function may change it. NumPy has no bfloat16, so that becomes float32."""
    array = mapped(form, mmap.ACCESS_COPY)
    return (array.view(np.uint16).astype(np.uint32) << 16).view(np.float32) if is_bfloat16(array) else array


def to_bfloat16(array: "np.ndarray") -> "np.ndarray":
    bits = array.astype(np.float32).view(np.uint32)
    return np.where(np.isnan(array), 0x7FFF, (bits + 0x7FFF + (bits >> 16 & 1)) >> 16)


def fitted(result: Any, out: "np.ndarray") -> "np.ndarray":
    """The result in the buffer's shape. It refuses a conversion that would do more than round."""
    if result is None:
        raise Refusal("It returns None. Return the buffer's contents.")
    array = np.asarray(result)
    if array.dtype.kind == "c":
        array = np.stack([array.real, array.imag], axis=-1)
    if array.dtype.kind not in ("V" if out.dtype.kind == "V" else "biuf") or array.dtype.names != out.dtype.names:
        raise Refusal(f"It returns {array.dtype}, and the buffer holds {out.dtype}.")
    given, wanted = array.squeeze().shape, out.squeeze().shape
    if array.size != out.size or (len(given) == len(wanted) and given != wanted):
        raise Refusal(f"It returns the shape {array.shape}, and the buffer has {out.shape}.")
    if out.dtype.kind in "iu" and not np.can_cast(array.dtype, out.dtype):
        with np.errstate(invalid="ignore"):
            changed = array.astype(out.dtype) != array
        if changed.any():
            raise Refusal(f"It returns {array[changed].flat[0]}, which {out.dtype} cannot hold. "
                          f"If it should wrap or be cut, end with .astype(np.{out.dtype}).")
    return array.reshape(out.shape)


def store(array: "np.ndarray", out: "np.ndarray") -> None:
    if out.nbytes < THREADED_BYTES:
        out[...] = array
        return
    from concurrent.futures import ThreadPoolExecutor  # It takes 10 ms to import.
    count, axis = len(os.sched_getaffinity(0)), int(np.argmax(np.minimum(out.shape, 64)))
    with ThreadPoolExecutor(count) as pool:
        list(pool.map(lambda to, part: np.copyto(to, part, "unsafe"),
                      np.array_split(out, count, axis), np.array_split(array, count, axis)))


def call(function: Callable[..., Any], request: Json) -> Json:
    values = {name: ast.literal_eval(text) for name, text in request["integers"].items()}
    values |= {name: float(text) for name, text in request["reals"].items()} | request["texts"]
    values |= {name: argument(form) for name, form in request["arrays"].items()}
    positional = [values.pop(entry.name, entry.default) for entry in inspect.signature(function).parameters.values()
                  if entry.kind == entry.POSITIONAL_ONLY]
    out = mapped(request["result"], mmap.ACCESS_WRITE)
    result = function(*positional, **values)
    if is_bfloat16(out):
        store(to_bfloat16(fitted(result, np.empty(out.shape, np.float32))), out.view(np.uint16))
    else:
        store(fitted(result, out), out)
    return {}


def failure(error: BaseException, path: str, function: Any) -> Json:
    """The error, at its innermost place in a file of the user's."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    code = getattr(function, "__code__", None)
    own = [place for place in places if place[0] == path or (os.path.isabs(place[0]) and is_users(place[0]))]
    file, line = own[-1] if own else (path, code.co_firstlineno if code and code.co_filename == path else 0)
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    return {"error": text if isinstance(error, Refusal) else f"{type(error).__name__}: {text}".removesuffix(": "),
            "file": file, "line": line or 0}


def answer(request: Json) -> Json:
    function = None
    try:
        function = load(request)
        reply = call(function, request) if "result" in request else describe(function)
    except BaseException as error:  # sys.exit() in the user's code is an error too.
        reply = failure(error, request["path"], function)
    imported = {getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())}
    paths = (files_read | imported) - modules.keys()
    return reply | {"files": [path for path in paths if isinstance(path, str) and is_users(path)]}


def listen(requests: BinaryIO, waiting: "queue.SimpleQueue[bytes]") -> None:
    for line in requests:
        waiting.put(line)
    os._exit(0)  # Kiln is gone, perhaps during an endless function.


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    waiting: "queue.SimpleQueue[bytes]" = queue.SimpleQueue()
    threading.Thread(target=listen, args=(requests, waiting), daemon=True).start()
    sys.addaudithook(note_file)
    while True:
        reply = json.dumps(answer(json.loads(waiting.get())), ensure_ascii=False).encode(errors="replace")
        sys.stdout.flush()
        replies.write(len(reply).to_bytes(8, sys.byteorder) + reply)
        replies.flush()


try:
    import numpy as np
except ImportError as missing:
    sys.exit(f"It cannot import NumPy ({missing})")
serve()
