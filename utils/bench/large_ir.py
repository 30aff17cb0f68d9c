"""LLVM IR that is large in one way, for each way that could make lowering slow."""

from collections.abc import Callable, Iterator


def blocks(count: int) -> Iterator[str]:
    yield "define i32 @f(i32 %v0, ptr %p) {\n  br label %b0"
    for index in range(count):
        yield (f"b{index}:\n  %v{index + 1} = add i32 %v{index}, {index}\n"
               f"  store volatile i32 %v{index + 1}, ptr %p\n"
               f"  %c{index} = icmp ult i32 %v{index + 1}, 77\n"
               f"  br i1 %c{index}, label %out, label %b{index + 1}")
    yield f"b{count}:\n  ret i32 %v{count}\nout:\n  ret i32 0\n}}"


def phis(count: int) -> Iterator[str]:
    yield "define i64 @f(i16 %a, i1 %c) {\nentry:\n  br label %loop\nloop:"
    for index in range(count):
        yield f"  %p{index} = phi i16 [{index % 99}, %entry], [%n{(index + 1) % count}, %loop]"
    for index in range(count):
        yield f"  %n{index} = xor i16 %p{index}, %a"
    yield "  br i1 %c, label %loop, label %out\nout:\n  %r = zext i16 %n0 to i64\n  ret i64 %r\n}"


def cases(count: int) -> Iterator[str]:
    """Half are dense, and half sparse."""
    yield "define i32 @f(i64 %a) {\nentry:\n  switch i64 %a, label %out ["
    for index in range(count):
        yield f"    i64 {index * index if index % 2 else -index - 1}, label %b{index}"
    yield "  ]"
    for index in range(count):
        yield f"b{index}:\n  br label %out"
    yield "out:\n  %r = phi i32 [0, %entry]"
    for index in range(count):
        yield f"    , [{7 * index + 1}, %b{index}]"
    yield "  ret i32 %r\n}"


def arguments(count: int) -> Iterator[str]:
    listed = ", ".join(f"{'i32' if index % 2 else 'double'} %a{index}" for index in range(count))
    yield f"declare void @g({listed})\ndefine void @f({listed}) {{"
    yield f"  call void @g({listed})\n  ret void\n}}"


def instructions(count: int) -> Iterator[str]:
    yield "define i32 @f(i32 %v0, ptr %p) {"
    for index in range(count):
        operation = ["add", "mul", "xor", "sdiv", "lshr"][index % 5]
        yield (f"  %q{index} = getelementptr i32, ptr %p, i64 {index}\n"
               f"  %l{index} = load i32, ptr %q{index}\n"
               f"  %t{index} = {operation} i32 %v{index}, 7\n"
               f"  %v{index + 1} = add i32 %t{index}, %l{index}\n"
               f"  store i32 %v{index + 1}, ptr %q{index}")
    yield f"  ret i32 %v{count}\n}}"


SHAPES: dict[str, Callable[[int], Iterator[str]]] = {
    each.__name__: each for each in (blocks, phis, cases, arguments, instructions)}
