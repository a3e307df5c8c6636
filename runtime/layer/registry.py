"""Reads vk.xml. Only what vulkan_core.h declares is kept."""

from __future__ import annotations

from typing import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


def is_vulkan(node: Element, attribute: str = "api") -> bool:
    return "vulkan" in node.get(attribute, "vulkan").split(",")


def declared_names(registry: Element) -> set[str]:
    extensions = [one for one in registry.iterfind("extensions/extension")
                  if is_vulkan(one, "supported") and not one.get("platform")
                  # The header hides these behind a macro, as it does a platform's.
                  and one.find("require/enum[@extends='VkStructureType'][@protect]") is None]
    return {item.get("name", "")
            for part in [*filter(is_vulkan, registry.iterfind("feature")), *extensions]
            for needed in filter(is_vulkan, part.iterfind("require")) for item in needed}


def text_of(node: Element, child: str) -> str:
    return node.findtext(child) or ""


def is_input_pointer(node: Element) -> bool:
    return "const" in (node.text or "") and "*" in (node.findall("type")[0].tail or "")


def tags_in(registry: Element) -> Iterator[tuple[str, int]]:
    """The values of VkStructureType. Each extension has a thousand of its own."""
    for one in registry.iterfind("enums[@name='VkStructureType']/enum[@value]"):
        yield one.get("name", ""), int(one.get("value", ""))
    for part in [*registry.iterfind("feature"), *registry.iterfind("extensions/extension")]:
        for one in part.iterfind("require/enum[@extends='VkStructureType'][@offset]"):
            number = int(one.get("extnumber", part.get("number", "")))
            yield one.get("name", ""), 10**9 + (number - 1) * 1000 + int(one.get("offset", ""))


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
        self.aliases = {one.get("name", ""): one.get("alias", "")
                        for one in root.iterfind("commands/command[@alias]")}
        commands |= {alias: commands[own] for alias, own in self.aliases.items()}
        self.tags = dict(tags_in(root))
        self.commands = {name: given for name, given in commands.items() if name in declared}

    def target_of(self, node: Element) -> str:
        """The structure that `node` is or points to, as the table spells it."""
        name, stars = text_of(node, "type"), (node.findall("type")[0].tail or "").count("*")
        return name if name in self.structures and stars < 2 else "None"
