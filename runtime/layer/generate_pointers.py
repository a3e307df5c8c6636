"""Lists the pointers in Vulkan's structures, for the layer:  generate_pointers.py XML OUTPUT"""

from __future__ import annotations

import sys
from typing import Iterator

from registry import Registry, is_input_pointer, text_of

DISPATCHED_BY_DEVICE = ("VkDevice", "VkQueue", "VkCommandBuffer")


class Rows(Registry):
    def rows_of_structure(self, name: str) -> Iterator[str]:
        members = self.structures[name]
        names = [text_of(member, "name") for member in members]
        tag = members[0].get("values")
        yield f"TAGGED({name}, {tag})" if tag else f"UNTAGGED({name})"
        yield from (f"EXTENDS({name}, {head})" for head in self.heads[name]
                    if head in self.structures)
        for field, member in zip(names, members):
            count, target = member.get("len", "").split(",")[0], self.target_of(member)
            ignored = member.get("noautovalidity", "false")
            if field == "pNext":
                yield f"CHAIN({name})"
            elif is_input_pointer(member) and count in names:
                yield f"ARRAY({name}, {field}, {target}, {ignored}, {count})"
            elif is_input_pointer(member):
                yield f"POINTER({name}, {field}, {target}, {ignored})"
            elif target != "None" and "*" not in "".join(member.itertext()):
                yield f"NESTED({name}, {field}, {target})"

    def rows_of_command(self, name: str) -> Iterator[str]:
        parameters = self.commands[name]
        names = [text_of(parameter, "name") for parameter in parameters]
        inputs = [(index, one) for index, one in enumerate(parameters)
                  if is_input_pointer(one) and self.target_of(one) != "None"]
        if inputs and text_of(parameters[0], "type") in DISPATCHED_BY_DEVICE:
            yield f"DEVICE_COMMAND({name})"
        for index, one in inputs:
            count = names.index(one.get("len", "")) if one.get("len") in names else -1
            yield f"PARAMETER({name}, {index}, {names[index]}, {self.target_of(one)}, {count})"


def main() -> None:
    registry = Rows(sys.argv[1])
    macros = ("TAGGED", "UNTAGGED", "EXTENDS", "CHAIN", "ARRAY", "POINTER", "NESTED",
              "DEVICE_COMMAND", "PARAMETER")
    with open(sys.argv[2], "w", encoding="utf-8") as out:
        for macro in macros:
            print(f"#ifndef {macro}\n#define {macro}(...)\n#endif", file=out)
        for name in registry.structures:
            print(*registry.rows_of_structure(name), sep="\n", file=out)
        for name in registry.commands:
            out.writelines(row + "\n" for row in registry.rows_of_command(name))
        for macro in macros:
            print(f"#undef {macro}", file=out)


main()
