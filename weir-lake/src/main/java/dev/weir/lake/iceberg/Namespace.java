package dev.weir.lake.iceberg;

import dev.weir.core.Names;
import dev.weir.core.engine.TableName;
import dev.weir.lake.catalog.Pointers;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds of Iceberg table in a lake. Each release is a tag on all tables of all kinds. */
public enum Namespace {
  TABLES,
  QUARANTINE,
  /** Typed rows that wait for their parents. */
  WAITING,
  /** Superseded versions of rows, for as long as an aligned product may read them. */
  HISTORY,
  VIOLATIONS,
  /** See {@link dev.weir.core.origin.EntitySideTable}. */
  ENTITIES;

  static Optional<Namespace> named(String name) {
    return Stream.of(values()).filter(kind -> Names.of(kind).equals(name)).findFirst();
  }

  static Pointers.Key keyOf(TableName name) {
    return name.namespace().isEmpty()
        ? TABLES.key(name.name())
        : new Pointers.Key(name.namespace(), name.name());
  }

  static TableName nameOf(Pointers.Key key) {
    return named(key.namespace()).orElseThrow().of(key.table());
  }

  /** Whether every published table has one of this kind. */
  static boolean isAlwaysWritten(Pointers.Key key) {
    return key.equals(TABLES.key(key.table())) || key.equals(QUARANTINE.key(key.table()));
  }

  Pointers.Key key(String table) {
    return new Pointers.Key(Names.of(this), table);
  }

  public TableName of(String table) {
    return new TableName(this == TABLES ? "" : Names.of(this), table);
  }
}
