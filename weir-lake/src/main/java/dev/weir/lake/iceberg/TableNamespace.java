package dev.weir.lake.iceberg;

import dev.weir.core.Names;
import dev.weir.core.engine.TableName;
import dev.weir.lake.catalog.TableKey;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists the kinds of Iceberg table in a lake. Each release is a tag on all tables of all kinds. */
public enum TableNamespace {
  TABLES,
  QUARANTINE,
  /** These hold typed rows that wait for their parents. */
  WAITING,
  /** These hold superseded versions of rows for as long as an aligned product may read them. */
  HISTORY,
  /** These hold the keys that a merge has deleted, so that no older version brings one back. */
  DELETED,
  VIOLATIONS,
  /** See {@link dev.weir.core.origin.EntitySideTable}. */
  ENTITIES;

  static Optional<TableNamespace> named(String name) {
    return Stream.of(values()).filter(kind -> Names.of(kind).equals(name)).findFirst();
  }

  static TableKey keyOf(TableName name) {
    return name.namespace().isEmpty()
        ? TABLES.key(name.name())
        : new TableKey(name.namespace(), name.name());
  }

  static TableName nameOf(TableKey key) {
    return named(key.namespace()).orElseThrow().of(key.table());
  }

  /** Tells whether every published table has one of this kind. */
  static boolean isAlwaysWritten(TableKey key) {
    return key.equals(TABLES.key(key.table())) || key.equals(QUARANTINE.key(key.table()));
  }

  TableKey key(String table) {
    return new TableKey(Names.of(this), table);
  }

  public TableName of(String table) {
    return new TableName(this == TABLES ? "" : Names.of(this), table);
  }
}
