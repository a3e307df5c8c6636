"""Lists the pointers in Vulkan's structures, for the layer:  generate_pointers.py XML OUTPUT

Only what vulkan_core.h declares is listed.
"""

from __future__ import annotations

import sys
from typing import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

DISPATCHED_BY_DEVICE = ("VkDevice", "VkQueue", "VkCommandBuffer")


def is_vulkan(node: Element, attribute: str = "api") -> bool:
    return "vulkan" in node.get(attribute, "vulkan").split(",")


def declared_names(registry: Element) -> set[str]:
    extensions = [one for one in registry.iterfind("extensions/extension")
                  if is_vulkan(one, "supported") and not one.get("platform")]
    return {item.get("name", "")
            for part in [*filter(is_vulkan, registry.iterfind("feature")), *extensions]
            for needed in filter(is_vulkan, part.iterfind("require")) for item in needed}


def text_of(node: Element, child: str) -> str:
    return node.findtext(child) or ""


def is_input_pointer(node: Element) -> bool:
    return "const" in (node.text or "") and "*" in (node.findall("type")[0].tail or "")


class Registry:
    def __init__(self, path: str) -> None:
        root = ElementTree.parse(path).getroot()
        declared = declared_names(root)
        self.structures = {
            one.get("name", ""): [*filter(is_vulkan, one.iterfind("member"))]
            for one in root.iterfind("types/type[@category='struct']")
            if one.get("name") in declared and not one.get("alias")}
        self.heads = {one.get("name", ""): one.get("structextends", "").split(",")
                      for one in root.iterfind("types/type[@category='struct']")}
        commands = {text_of(one, "proto/name"): [*filter(is_vulkan, one.iterfind("param"))]
                    for one in filter(is_vulkan, root.iterfind("commands/command"))}
        for alias in root.iterfind("commands/command[@alias]"):
            commands[alias.get("name", "")] = commands[alias.get("alias", "")]
        self.commands = {name: given for name, given in commands.items() if name in declared}

    def target_of(self, node: Element) -> str:
        """The structure that `node` is or points to, as the table spells it."""
        name, stars = text_of(node, "type"), (node.findall("type")[0].tail or "").count("*")
        return name if name in self.structures and stars < 2 else "None"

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
    registry = Registry(sys.argv[1])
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
