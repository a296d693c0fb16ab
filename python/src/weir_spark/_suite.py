from __future__ import annotations

import os
from collections.abc import Mapping
from datetime import date
from typing import Any

from weir_spark._jvm import array, call, java_class


def _plain(value: Any) -> Any:
    """Times as text, because PySpark would move them to the machine's zone."""
    if isinstance(value, Mapping):
        return {key: _plain(member) for key, member in value.items()}
    if isinstance(value, (list, tuple, set)):
        return [_plain(item) for item in value]
    return value.isoformat() if isinstance(value, date) else value


def _strings(values: tuple[str, ...]) -> Any:
    return array("java.lang.String", values)


class Expect:
    """One check of a suite that is built in code. Each option returns a new check."""

    def __init__(self, java: Any) -> None:
        self._java = java

    @staticmethod
    def _class() -> Any:
        return java_class("dev.weir.api.Expect")

    @staticmethod
    def that(check: str, /, **parameters: Any) -> Expect:
        """Any check, with the name and the parameters that it has in a contract."""
        return Expect(Expect._class().that(check, _plain(parameters)))

    @staticmethod
    def not_null() -> Expect:
        return Expect(Expect._class().notNull())

    @staticmethod
    def unique(*columns: str) -> Expect:
        return Expect(Expect._class().unique(_strings(columns)))

    @staticmethod
    def between(min: Any = None, max: Any = None) -> Expect:
        return Expect(Expect._class().between(_plain(min), _plain(max)))

    @staticmethod
    def one_of(*values: Any) -> Expect:
        return Expect(Expect._class().oneOf(array("java.lang.Object", _plain(values))))

    @staticmethod
    def matches(regex: str) -> Expect:
        return Expect(Expect._class().matches(regex))

    @staticmethod
    def references(parent_key: str) -> Expect:
        return Expect(Expect._class().references(parent_key))

    @staticmethod
    def holds(condition: str) -> Expect:
        return Expect(Expect._class().holds(condition))

    @staticmethod
    def row_count(min: int | None = None, max: int | None = None) -> Expect:
        return Expect(Expect._class().rowCount(min, max))

    def named(self, name: str) -> Expect:
        return Expect(self._java.named(name))

    def where(self, condition: str) -> Expect:
        return Expect(self._java.where(condition))

    def by(self, *columns: str) -> Expect:
        return Expect(self._java.by(_strings(columns)))

    def mostly(self, share: float) -> Expect:
        return Expect(self._java.mostly(float(share)))

    def max_failures(self, rows: int) -> Expect:
        return Expect(self._java.maxFailures(rows))

    def warn(self) -> Expect:
        return Expect(self._java.warn())

    def warn_until(self, day: date) -> Expect:
        last = java_class("java.time.LocalDate").of(day.year, day.month, day.day)
        return Expect(self._java.warnUntil(last))

    def quarantine(self) -> Expect:
        return Expect(self._java.quarantine())


def _checks(expected: tuple[Expect, ...]) -> Any:
    return array("dev.weir.api.Expect", [one._java for one in expected])


class Suite:
    """What data must satisfy: a contract, a Great Expectations suite or an ODCS contract."""

    def __init__(self, java: Any) -> None:
        self._java = java

    @staticmethod
    def load(
        file: str | os.PathLike[str], table: str = "", parameters: Mapping[str, str] | None = None
    ) -> Suite:
        """Reads a file on the driver. `table` chooses among an ODCS contract's tables."""
        path = java_class("java.io.File")(os.path.abspath(file)).toPath()
        load = java_class("dev.weir.api.Suite").load
        return Suite(call(load, path, table, dict(parameters or {})))

    @staticmethod
    def parse(table: str, text: str) -> Suite:
        """Reads YAML or JSON. `table` is the name by which its SQL reads the frame."""
        return Suite(call(java_class("dev.weir.api.Suite").parse, table, text))

    @staticmethod
    def named(table: str) -> SuiteBuilder:
        """Starts a suite in code."""
        return SuiteBuilder(java_class("dev.weir.api.Suite").named(table))

    def notes(self) -> list[str]:
        """What an ODCS contract says in words only, and so gives no check."""
        return list(self._java.notes().toArray())


class SuiteBuilder:
    """Collects what a contract's file would say. Columns that it does not name are let through."""

    def __init__(self, java: Any) -> None:
        self._java = java

    def column(self, name: str, *expected: Expect, type: str | None = None) -> SuiteBuilder:
        typed = () if type is None else (type,)
        return SuiteBuilder(self._java.column(name, *typed, _checks(expected)))

    def sensitive(self, column: str) -> SuiteBuilder:
        return SuiteBuilder(self._java.sensitive(column))

    def check(self, *expected: Expect) -> SuiteBuilder:
        return SuiteBuilder(self._java.check(_checks(expected)))

    def set(self, key: str, value: Any) -> SuiteBuilder:
        return SuiteBuilder(self._java.set(key, _plain(value)))

    def build(self) -> Suite:
        return Suite(call(self._java.build))


class DiffOptions:
    """How to compare two frames. Each option returns new options."""

    def __init__(self, java: Any = None) -> None:
        self._java = java or java_class("dev.weir.core.diff.DiffOptions").DEFAULT

    def by_key(self, *columns: str) -> DiffOptions:
        return DiffOptions(self._java.byKey(_strings(columns)))

    def within(self, relative: float = 0, absolute: float = 0) -> DiffOptions:
        return DiffOptions(call(self._java.within, float(relative), float(absolute)))

    def in_order(self) -> DiffOptions:
        return DiffOptions(call(self._java.inOrder))

    def ignoring(self, *columns: str) -> DiffOptions:
        return DiffOptions(self._java.ignoring(_strings(columns)))
