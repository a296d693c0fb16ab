package dev.weir.lake.iceberg;

import dev.weir.core.origin.EntitySideTable;
import dev.weir.lake.catalog.TableKey;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells by its name which of the project's tables an Iceberg table belongs to. One that belongs to
 * none is another tool's.
 *
 * @param tables the names of all tables that Weir has published
 */
record TableOwnership(Set<String> tables) {
  private static final int LONGEST_NAME = 120;

  Optional<String> of(TableKey key) {
    return TableNamespace.named(key.namespace()).flatMap(kind -> of(kind, key.table()));
  }

  private Optional<String> of(TableNamespace kind, String name) {
    Stream<String> candidates =
        switch (kind) {
          case TABLES, QUARANTINE, WAITING, HISTORY, DELETED ->
              Stream.of(name).filter(tables::contains);
          case VIOLATIONS ->
              tables.stream().filter(table -> name.startsWith(table + "__") || isCut(name, table));
          case ENTITIES -> tables.stream().filter(table -> isSideTable(name, table));
        };
    return candidates.max(Comparator.comparingInt(String::length));
  }

  private static boolean isSideTable(String name, String table) {
    return Stream.of(EntitySideTable.values()).anyMatch(side -> side.of(table).equals(name));
  }

  /** The name of a long-named table's violations may be cut before the rule's name begins. */
  private static boolean isCut(String name, String table) {
    return name.codePointCount(0, name.length()) == LONGEST_NAME && (table + "__").startsWith(name);
  }
}
