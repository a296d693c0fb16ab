package dev.weir.formats.typed;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import dev.weir.core.sql.Position;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Refuses a file's schema if no table could have it. */
public final class SchemaLimits {
  private static final int MOST_DEPTH = 64;
  private static final int MOST_FIELDS = 10_000;

  private final DataFile file;
  private int fields;

  public SchemaLimits(DataFile file) {
    this.file = file;
  }

  public void enter(int depth) {
    if (depth > MOST_DEPTH) {
      throw refusal("a type that holds itself, or nests over " + MOST_DEPTH + " deep. Flatten it.");
    }
  }

  /** Refuses a record type with too many fields, or with a repeated or reserved name. */
  public void admit(List<String> names) {
    fields += names.size();
    if (fields > MOST_FIELDS) {
      throw refusal("over " + Plural.number(MOST_FIELDS) + " fields. Split the table.");
    }
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (name.isEmpty() || Position.isReserved(name) || !seen.add(name.toLowerCase(Locale.ROOT))) {
        throw refusal("the field '" + name + "' twice, or under a reserved name. Rename it.");
      }
    }
  }

  private WeirException refusal(String what) {
    return WeirException.badData(file.name() + " has " + what);
  }
}
