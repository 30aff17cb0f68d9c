"""Runs OpenCL C on the host, by Oclgrind, which shares nothing with Tessel.

It also finds wild accesses and data races, so a run that it passes has one right result.
"""

from __future__ import annotations

import ctypes
import os
import tempfile
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint, c_ulong, c_void_p
from dataclasses import dataclass, replace

from kernels import Failure

LIBRARY = "/usr/lib/oclgrind/liboclgrind-rt.so"
# OpenCL's numbers.
ALL_DEVICES, READ_WRITE_FROM_HOST, BUILD_LOG = 0xffffffff, 0x21, 0x1183
KERNEL_NAMES, NUM_ARGUMENTS, ADDRESS_SPACE, TYPE_NAME, NAME = 0x1168, 0x1191, 0x1196, 0x1198, 0x119a
KINDS = {0x119b: "buffer", 0x119c: "local", 0x119d: "buffer", 0x119e: "value"}
QUIET = '#pragma clang diagnostic ignored "-Weverything"\n'


@dataclass(frozen=True)
class Argument:
    kind: str  # buffer, local or value
    data: bytes


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    kind: str


@dataclass(frozen=True)
class Launch:
    """Kernels that run one after another, on the same arguments."""

    kernels: tuple[str, ...]
    items: tuple[int, ...]
    group: tuple[int, ...]
    arguments: tuple[Argument, ...]


class Undefined(Failure):
    """The kernel has no one right result for these arguments."""


class Program:
    def __init__(self, source: str, flags: str = "") -> None:
        self.log = tempfile.NamedTemporaryFile(prefix="oclgrind")
        os.environ.update(OCLGRIND_LOG=self.log.name, OCLGRIND_DATA_RACES="1",
                          OCLGRIND_MAX_ERRORS=str(1 << 30),
                          OCLGRIND_NUM_THREADS="1", OCLGRIND_LOCAL_MEM_SIZE=str(1 << 20))
        self.cl = ctypes.CDLL(LIBRARY)
        platform, self.device = c_void_p(), c_void_p()
        self.call("clGetPlatformIDs", 1, byref(platform), None)
        self.call("clGetDeviceIDs", platform, c_ulong(ALL_DEVICES), 1, byref(self.device), None)
        self.context = self.create("clCreateContext", None, 1, byref(self.device), None, None)
        self.queue = self.create("clCreateCommandQueue", self.context, self.device, c_ulong(0))
        self.program = self.create("clCreateProgramWithSource", self.context, 1,
                                   byref(c_char_p((QUIET + source).encode())), None)
        # It cannot run all that its own optimizer makes.
        if self.cl.clBuildProgram(self.program, 0, None, f"-cl-opt-disable {flags}".encode(), None,
                                  None):
            said = self.ask("clGetProgramBuildInfo", self.program, self.device, BUILD_LOG)
            raise Failure("Oclgrind cannot build it:\n" + said.decode()[:2000])

    def call(self, name: str, *arguments: object) -> None:
        if status := getattr(self.cl, name)(*arguments):
            raise Failure(f"{name} gives {status}")

    def create(self, name: str, *arguments: object) -> c_void_p:
        function, status = getattr(self.cl, name), c_int()
        function.restype = c_void_p
        made = c_void_p(function(*arguments, byref(status)))
        if status.value:
            raise Failure(f"{name} gives {status.value}")
        return made

    def ask(self, name: str, *arguments: object) -> bytes:
        answer, size = ctypes.create_string_buffer(1 << 20), c_size_t()
        self.call(name, *arguments, c_size_t(len(answer)), answer, byref(size))
        return answer.raw[:size.value].rstrip(b"\0")

    def list_kernels(self) -> list[str]:
        return self.ask("clGetProgramInfo", self.program, KERNEL_NAMES).decode().split(";")

    def list_parameters(self, name: str) -> list[Parameter]:
        kernel = self.create("clCreateKernel", self.program, name.encode())
        count = int.from_bytes(self.ask("clGetKernelInfo", kernel, NUM_ARGUMENTS), "little")
        asked = [[self.ask("clGetKernelArgInfo", kernel, index, what)
                  for what in (NAME, TYPE_NAME, ADDRESS_SPACE)] for index in range(count)]
        return [Parameter(own.decode(), type_.decode(), KINDS[int.from_bytes(space, "little")])
                for own, type_, space in asked]

    def start(self, name: str, launch: Launch, buffers: dict[int, c_void_p]) -> None:
        kernel = self.create("clCreateKernel", self.program, name.encode())
        for index, each in enumerate(launch.arguments):
            value = byref(buffers[index]) if index in buffers else each.data
            self.call("clSetKernelArg", kernel, index,
                      c_size_t(ctypes.sizeof(c_void_p) if index in buffers else len(each.data)),
                      None if each.kind == "local" else value)
        sizes = c_size_t * len(launch.items)
        self.call("clEnqueueNDRangeKernel", self.queue, kernel, c_uint(len(launch.items)), None,
                  sizes(*launch.items), sizes(*launch.group), 0, None, None)

    def run(self, launch: Launch) -> list[Argument]:
        """The arguments as the kernels leave them."""
        buffers = {index: self.create("clCreateBuffer", self.context, c_ulong(READ_WRITE_FROM_HOST),
                                      c_size_t(len(each.data)), each.data)
                   for index, each in enumerate(launch.arguments) if each.kind == "buffer"}
        for name in launch.kernels:
            self.start(name, launch, buffers)
        results = list(launch.arguments)
        for index, buffer in buffers.items():
            data = ctypes.create_string_buffer(len(results[index].data))
            self.call("clEnqueueReadBuffer", self.queue, buffer, 1, c_size_t(0),
                      c_size_t(len(data)),
                      data, 0, None, None)
            self.call("clReleaseMemObject", buffer)
            results[index] = replace(results[index], data=data.raw)
        if said := self.log.read().decode(errors="replace").strip():
            raise Undefined(said[:1000])
        return results
