"""Writes the RTL's constants, the C++ header and the documentation's table from registers.toml."""

import argparse
import json
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from marked_text import format_table, replace_section

ROOT = Path(__file__).resolve().parents[2]
NOTICE = "// Generated from fpga/registers.toml by `./run registers`. Do not edit."
ADDRESS_COUNT = 256
ACCESS_KINDS = ("read", "write", "read-write", "take")


@dataclass
class Field:
    name: str
    lsb: int
    width: int
    help: str

    @property
    def mask(self) -> int:
        return ((1 << self.width) - 1) << self.lsb

    @property
    def bits(self) -> str:
        return f"{self.lsb + self.width - 1}:{self.lsb}" if self.width > 1 else str(self.lsb)


@dataclass
class Register:
    name: str
    address: int
    access: str
    help: str
    fields: list[Field]
    reset: int | None = None


@dataclass
class RegisterMap:
    constants: dict[str, int | list[int]]
    codes: dict[str, dict[str, int]]
    registers: list[Register]


def validate_registers(registers: list[Register]) -> None:
    names_by_address: dict[int, str] = {}
    for register in registers:
        name = register.name
        if register.access not in ACCESS_KINDS:
            raise ValueError(f"{name}: access {register.access!r} is not one of {ACCESS_KINDS}")
        if not 0 <= register.address < ADDRESS_COUNT - 1:  # 0xFF is the AXI slave's UNMAPPED
            raise ValueError(
                f"{name}: address {register.address:#x} is outside [0, {ADDRESS_COUNT - 2:#x}]"
            )
        if names_by_address.setdefault(register.address, name) != name:
            raise ValueError(f"{name}: duplicate address of {names_by_address[register.address]}")
        used_bits = 0
        for field in register.fields:
            if field.mask & used_bits or field.mask >> 32:
                raise ValueError(f"{name}.{field.name}: overlaps another field or exceeds bit 31")
            used_bits |= field.mask


def load_register_map(path: Path) -> RegisterMap:
    document = tomllib.loads(path.read_text())
    registers = []
    for name, keys in document["registers"].items():
        fields = [Field(field, *parts) for field, parts in keys.pop("fields", {}).items()]
        registers.append(Register(name, fields=fields, **keys))
    validate_registers(registers)
    return RegisterMap(
        document["constants"], document["codes"], sorted(registers, key=lambda r: r.address)
    )


def generate_rtl_package(register_map: RegisterMap) -> str:
    lines = []
    for name, value in register_map.constants.items():
        if isinstance(value, list):
            words = ", ".join(f"16'd{item}" for item in reversed(value))
            msb = 16 * len(value) - 1
            lines.append(f"localparam logic [{msb}:0] {name.upper()} = {{{words}}};")
        else:
            lines.append(f"localparam int {name.upper()} = {value};")
    for group, codes in register_map.codes.items():
        for name, code in codes.items():
            lines.append(f"localparam logic [7:0] {group.upper()}_{name.upper()} = 8'h{code:02X};")
    for register in register_map.registers:
        prefix = register.name.upper()
        lines.append(f"localparam logic [7:0] {prefix} = 8'h{register.address:02X};")
        if register.reset is not None:
            lines.append(f"localparam logic [31:0] {prefix}_RESET = 32'h{register.reset:08X};")
        if register.fields:
            mask = sum(field.mask for field in register.fields)
            lines.append(f"localparam logic [31:0] {prefix}_MASK = 32'h{mask:08X};")
        for field in register.fields:
            lines.append(f"localparam int {prefix}_{field.name.upper()} = {field.lsb};")
    for name, kinds in (
        ("READABLE", ("read", "read-write", "take")),
        ("WRITABLE", ("write", "read-write")),
    ):
        mask = sum(1 << r.address for r in register_map.registers if r.access in kinds)
        lines.append(
            f"localparam logic [{ADDRESS_COUNT - 1}:0] {name} = {ADDRESS_COUNT}'h{mask:X};"
        )
    body = "".join(f"    {line}\n" for line in lines)
    return (
        f"{NOTICE}\n// A field's constant is the index of its least significant bit.\n"
        f"// verilator lint_off UNUSEDPARAM\npackage regs;\n{body}endpackage\n"
        "// verilator lint_on UNUSEDPARAM\n"
    )


def to_pascal_case(name: str) -> str:
    return name.replace("-", "_").title().replace("_", "")


def to_camel_case(name: str) -> str:
    return name[0] + to_pascal_case(name)[1:]


def generate_cpp_header(register_map: RegisterMap) -> str:
    lines = [NOTICE, "// clang-format off", "#pragma once", ""]
    lines += ['#include "hw/protocol/register_types.h"', "", "#include <array>", ""]
    lines += ["namespace oscilab::reg {", ""]
    for name, value in register_map.constants.items():
        if isinstance(value, list):
            words = ", ".join(map(str, value))
            cpp_type = f"std::array<Word, {len(value)}>"
            lines.append(f"inline constexpr {cpp_type} {to_camel_case(name)}{{{words}}};")
        else:
            lines.append(f"inline constexpr int {to_camel_case(name)} = {value};")
    lines.append("")
    for group, codes in register_map.codes.items():
        members = ", ".join(f"{to_pascal_case(name)} = {code:#04x}" for name, code in codes.items())
        lines.append(f"enum class {to_pascal_case(group)} : std::uint8_t {{ {members} }};")
    lines.append("")
    for register in register_map.registers:
        lines.append(
            f"inline constexpr Address {to_camel_case(register.name)} = {register.address:#04x};"
        )
        for field in register.fields:
            name = to_camel_case(f"{register.name}_{field.name}")
            lines.append(f"inline constexpr Field {name}{{{field.lsb}, {field.width}}};")
    lines += [
        "", f"inline constexpr std::array<RegisterInfo, {len(register_map.registers)}> all{{{{"
    ]
    for r in register_map.registers:
        reset = "std::nullopt" if r.reset is None else f"{r.reset:#x}"
        lines.append(
            f'    {{"{r.name.upper()}", {to_camel_case(r.name)}, '
            f"Access::{to_pascal_case(r.access)}, {reset}, {json.dumps(r.help)}}},"
        )
    return "\n".join([*lines, "}};", "", "} // namespace oscilab::reg", ""])


def generate_doc_table(register_map: RegisterMap) -> str:
    def format_row(r: Register) -> list[str]:
        fields = [f"{field.bits} `{field.name}`: {field.help}" for field in r.fields]
        reset = "" if r.reset is None else f"0x{r.reset:X}" if r.reset > 255 else str(r.reset)
        description = "<br>".join([r.help, *fields])
        return [f"0x{r.address:02X}", f"`{r.name.upper()}`", r.access, reset, description]

    return format_table(
        ["Address", "Name", "Access", "Reset", "Meaning"], map(format_row, register_map.registers)
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run registers", description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="write nothing; fail if a file is stale"
    )
    arguments = parser.parse_args()
    try:
        register_map = load_register_map(ROOT / "fpga/registers.toml")
    except (TypeError, ValueError) as error:
        sys.exit(f"fpga/registers.toml: {error}")

    doc_path = ROOT / "docs/registers.md"
    for path, text in {
        ROOT / "fpga/bus/regs.sv": generate_rtl_package(register_map),
        ROOT / "hw/protocol/registers.h": generate_cpp_header(register_map),
        doc_path: replace_section(
            doc_path.read_text(), "registers", generate_doc_table(register_map)
        ),
    }.items():
        if path.exists() and path.read_text() == text:
            continue
        if arguments.check:
            sys.exit(f"{path.relative_to(ROOT)} is out of date. Run ./run registers.")
        path.write_text(text)
        print(f"Wrote {path.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
